// What a chart can draw. Each function gives a layer, whose paint() takes the canvas and both axes.

const INK = "#1c2530";
const FAINT_INK = "#55606d";
const GRID = "#e9edf1";

// Points are {x, y, colour}, and may be `hollow`. With `pick`, they can be pointed at. Small ones grow with the zoom.
function dots(points, size, { pick = false, alpha = 1, outline = false } = {}) {
  const paint = (pen, x, y) => {
    const zoom = (x.home[1] - x.home[0]) / x.span;
    const radius = Math.max(size, Math.min(3.6, size * Math.sqrt(zoom)));
    pen.globalAlpha = alpha;
    for (const point of points) {
      const [left, top] = [x.pixel(point.x), y.pixel(point.y)];
      if (!(left > -9 && left < x.end + 9 && top > -9 && top < y.start + 9)) continue;
      pen.beginPath();
      pen.arc(left, top, point.hollow ? radius - 0.3 : radius, 0, 2 * Math.PI);
      pen.fillStyle = point.colour;
      if (!point.hollow) pen.fill();
      if (!point.hollow && !outline) continue;
      [pen.strokeStyle, pen.lineWidth] = point.hollow ? [point.colour, 1.3] : ["#fff", 0.8];
      pen.stroke();
    }
  };
  return { paint, points: pick ? points : [] };
}

// Thin and open, so that what lies in and beside them stays in view.
function rings(points, radius, width) {
  const paint = (pen, x, y) => {
    [pen.strokeStyle, pen.lineWidth] = [INK, width];
    for (const point of points) {
      pen.beginPath();
      pen.arc(x.pixel(point.x), y.pixel(point.y), radius, 0, 2 * Math.PI);
      pen.stroke();
    }
  };
  return { paint };
}

function trace(pen, x, y, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(x.pixel(point.x), y.pixel(point.y));
}

function line(points, colour, { width = 2, dashed = false, alpha = 1 } = {}) {
  const paint = (pen, x, y) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
    pen.setLineDash(dashed ? [5, 4] : []);
    trace(pen, x, y, points);
    pen.stroke();
  };
  return { paint };
}

function area(outline, colour, alpha) {
  const paint = (pen, x, y) => {
    Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
    trace(pen, x, y, outline);
    pen.fill();
  };
  return { paint };
}

// Each bar is {from, to, y}, with the `x` at which it is pointed at.
function bars(points, colour) {
  const paint = (pen, x, y) => {
    pen.fillStyle = colour;
    for (const bar of points) {
      const [left, top] = [x.pixel(bar.from), y.pixel(bar.y)];
      pen.fillRect(left + 0.5, top, Math.max(1, x.pixel(bar.to) - left - 1), y.pixel(0) - top);
    }
  };
  return { paint, points };
}

// The grid, tick labels and titles.
function paintAxes(pen, x, y, height) {
  Object.assign(pen, {
    strokeStyle: GRID,
    fillStyle: FAINT_INK,
    lineWidth: 1,
    textBaseline: "middle",
    textAlign: "center",
  });
  pen.beginPath();
  for (const [value, text] of x.ticks(Math.max(3, (x.end - x.start) / 52))) {
    const left = Math.round(x.pixel(value)) + 0.5;
    pen.moveTo(left, y.start);
    pen.lineTo(left, y.end);
    pen.fillText(text, left, y.start + 12);
  }
  pen.textAlign = "right";
  for (const [value, text] of y.ticks(Math.max(3, (y.start - y.end) / 34))) {
    const top = Math.round(y.pixel(value)) + 0.5;
    pen.moveTo(x.start, top);
    pen.lineTo(x.end, top);
    pen.fillText(text, x.start - 6, top, x.start - 24);
  }
  pen.stroke();
  Object.assign(pen, { fillStyle: INK, textAlign: "center" });
  pen.fillText(fitted(pen, x.title, x.end), (x.start + x.end) / 2, height - 11, x.end - x.start + 20);
  pen.rotate(-Math.PI / 2);
  pen.fillText(fitted(pen, y.title, y.start), -(y.start + y.end) / 2, 11, y.start - y.end);
  pen.rotate(Math.PI / 2);
}

// A title that is too long loses its middle, and so keeps its unit.
function fitted(pen, text, width) {
  const half = Math.floor((text.length * width) / pen.measureText(text).width / 2) - 1;
  return 2 * half + 2 >= text.length ? text : `${text.slice(0, half)}…${text.slice(-half)}`;
}
