// An axis: the range that is in view, and its ticks. `low` and `high` are places, which are log10 on a log axis.

class Axis {
  // `values` are all that should be in view at first. Without a `title`, the axis is not drawn.
  constructor({ title, log = false, values, margin = 0.05, whole = false }) {
    Object.assign(this, { title, log, whole });
    let [low, high] = [Infinity, -Infinity];
    for (const value of values) {
      const place = this.place(value);
      if (Number.isFinite(place)) [low, high] = [Math.min(low, place), Math.max(high, place)];
    }
    if (low > high) [low, high] = [0, 1];
    const room = high - low > 1e-9 * Math.abs(high) ? (high - low) * margin : Math.abs(high) / 20 || 1;
    this.home = [low - room, high + room];
    [this.low, this.high] = this.home;
  }

  get span() {
    return this.high - this.low;
  }
  place(value) {
    return this.log ? Math.log10(value) : value;
  }

  // `start` and `end` are the pixels of `low` and `high`.
  pixel(value) {
    return this.start + ((this.place(value) - this.low) / this.span) * (this.end - this.start);
  }
  placeAt(pixel) {
    return this.low + ((pixel - this.start) / (this.end - this.start)) * this.span;
  }

  pan(pixels) {
    const step = (pixels / (this.end - this.start)) * this.span;
    [this.low, this.high] = [this.low - step, this.high - step];
  }

  zoom(factor, pixel) {
    const whole = this.home[1] - this.home[0];
    const scale = Math.min(Math.max(this.span / factor, whole / 1e4), whole * 20) / this.span;
    const fixed = this.placeAt(pixel);
    [this.low, this.high] = [fixed + (this.low - fixed) * scale, fixed + (this.high - fixed) * scale];
  }

  // About `most` round values, each with its text.
  ticks(most) {
    const values = this.log ? logTicks(this.low, this.high, most) : linearTicks(this.low, this.high, most, this.whole);
    const digits = Math.max(4, Math.ceil(Math.log10(Math.abs(this.high) / this.span)) + 2);
    return values.map((value) => [
      value,
      this.log && this.span > 1 ? powerText(value, this.span < 5) : tickText(value, digits),
    ]);
  }
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.max(0, Math.floor(high / step) - first + 1) }, (_, place) => (first + place) * step);
}

function linearTicks(low, high, most, whole = false) {
  const least = Math.max((high - low) / most, whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(least));
  return multiples(power * [1, 2, 5, 10].find((factor) => factor * power >= least), low, high);
}

function logTicks(low, high, most) {
  if (high - low < 1) return linearTicks(10 ** low, 10 ** high, most);
  if ((high - low) * 3 > most && high - low >= 2) return linearTicks(low, high, most, true).map((power) => 10 ** power);
  const factors = (high - low) * 3 > most ? [1, 3] : [1, 2, 5];
  return multiples(1, low - 1, high)
    .flatMap((power) => factors.map((factor) => factor * 10 ** power))
    .filter((value) => value >= 10 ** low && value <= 10 ** high);
}

function tickText(value, digits) {
  const rounded = Number(value.toPrecision(digits));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return (plain ? String(rounded) : rounded.toExponential().replace("+", "")).replaceAll("-", "−");
}

function powerText(value, isShort) {
  if (isShort && value >= 0.0099 && value < 9999) return tickText(value, 2);
  const [factor, power] = value.toExponential(0).replace("+", "").split("e");
  return `${factor === "1" ? "" : `${factor}×`}10${[...power].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("")}`;
}
