// Numbers with units. All data is in the stored unit, and becomes °C only here.

const ZERO_CELSIUS = 273.15;
const inCelsius = () => byId("celsius").checked;

function formatNumber(value, digits = 4) {
  const size = Math.abs(value);
  const text =
    size !== 0 && (size >= 1e6 || size < 1e-3)
      ? value.toExponential(Math.min(digits, 3) - 1).replace(/\.?0*e\+?/, "e")
      : String(Number(value.toPrecision(Math.max(digits, size >= 1e4 ? 6 : 1))));
  return text.replaceAll("-", "−");
}

// A property or a condition. A difference of temperatures is the same number in °C as in K.
class Quantity {
  constructor({ name, unit, log = false, difference = false }) {
    Object.assign(this, { name, storedUnit: unit ?? "", spansDecades: log, difference });
  }

  get unit() {
    return this.storedUnit === "K" && inCelsius() ? "°C" : this.storedUnit;
  }
  get offset() {
    return this.storedUnit === "K" && inCelsius() && !this.difference ? ZERO_CELSIUS : 0;
  }
  get log() {
    return this.spansDecades && !this.offset;
  }
  get label() {
    return this.unit ? `${this.name} (${this.unit})` : this.name;
  }

  shown(value) {
    return this.offset ? Number((value - this.offset).toFixed(9)) : value;
  }
  stored(value) {
    return this.offset ? Number((value + this.offset).toFixed(9)) : value;
  }
  withUnit(text) {
    return this.unit ? `${text}\u00a0${this.unit}` : text;
  }
  number(value) {
    return formatNumber(this.offset ? Number(this.shown(value).toFixed(2)) : value);
  }
  text(value) {
    return this.withUnit(this.number(value));
  }
  range(lower, upper) {
    return this.withUnit(`${this.number(lower)} to ${this.number(upper)}`);
  }
  differenceText(size) {
    return this.withUnit(formatNumber(size, 3));
  }
}

function byRow(rows, values) {
  const column = new Float64Array(allRows.length).fill(NaN);
  rows.forEach((row, place) => {
    column[row] = values[place];
  });
  return column;
}

// Quantities whose `values` has a number for each polymer on the map, or NaN.
const properties = new Map(
  report.properties.map((each) => {
    const { rows, values, varies, histogram } = each;
    return [
      each.name,
      Object.assign(new Quantity(each), { values: byRow(rows, values), size: rows.length, varies, histogram }),
    ];
  }),
);

const predictions = report.predictions.map(({ property, head, conditions, rows, value, lower, upper, outside }) => {
  const { storedUnit: unit, spansDecades: log, difference } = properties.get(property);
  const unskilled = report.heads.some((each) => each.property === property && each.head === head && !each.has_skill);
  const name = `predicted ${property}${unskilled ? ", no skill" : ""}`;
  return Object.assign(new Quantity({ name, unit, log, difference }), {
    property,
    head,
    unskilled,
    conditions,
    size: rows.length,
    outside: new Set(outside),
    values: byRow(rows, value),
    lower: byRow(rows, lower),
    upper: byRow(rows, upper),
  });
});

// What the reader can colour by, plot, filter on and download.
const columns = [...properties.values(), ...predictions].filter((column) => column.size);
const columnOptions = () => columns.map((column, place) => [place, `${column.name} (${count(column.size)})`]);
const hasValue = (column, row) => !Number.isNaN(column.values[row]);
