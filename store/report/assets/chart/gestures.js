// Moving a chart and picking from it, by mouse, touch and keyboard.

const TAP_PIXELS = 5;
const KEY_STEP = 30;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_HELP = "Arrow keys pan, + and − zoom, 0 resets, and Enter opens the point nearest the middle.";

function pixelOf(chart, event) {
  const { left, top } = chart.canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

function listenToHover(chart) {
  chart.canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || event.buttons) return;
    const point = chart.nearest(pixelOf(chart, event), 12);
    chart.canvas.classList.toggle("pointing", Boolean(point && chart.onPick));
    if (point) showTooltip(chart.describe(point), event.clientX, event.clientY);
    else hideTooltip();
  });
  chart.canvas.addEventListener("pointerleave", hideTooltip);
}

// One pointer pans, or draws a box. Two pan and zoom. One that hardly moves picks a point.
function listenToPointers(chart) {
  const { canvas } = chart;
  const pointers = new Map();
  let start = null;
  let moved = false;
  let boxing = false;
  const grip = () => {
    const [one, other = one] = pointers.values();
    return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, gap: Math.hypot(one.x - other.x, one.y - other.y) };
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    start = pixelOf(chart, event);
    pointers.set(event.pointerId, start);
    moved = pointers.size > 1;
    boxing = Boolean(chart.onBox) && !moved && (event.shiftKey || chart.boxing);
    hideTooltip();
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const [before, here] = [grip(), pixelOf(chart, event)];
    moved ||= Math.hypot(here.x - start.x, here.y - start.y) > TAP_PIXELS;
    if (!moved) return;
    pointers.set(event.pointerId, here);
    if (boxing) return chart.showBox([start, here]);
    const after = grip();
    chart.pan(after.x - before.x, after.y - before.y);
    if (before.gap && after.gap) chart.zoom(after.gap / before.gap, after);
  });
  const release = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const here = pixelOf(chart, event);
    chart.showBox(null);
    if (event.type === "pointercancel") return;
    if (!moved) chart.pick(here, event.pointerType === "touch" ? 24 : 12);
    else if (boxing) chart.pickBox(start, here);
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("dblclick", () => chart.reset());
}

// The wheel scrolls the page past a chart, until the chart is clicked. An `eager` one always zooms.
function listenToWheel(chart) {
  chart.canvas.addEventListener(
    "wheel",
    (event) => {
      if (!(chart.eager || event.ctrlKey || document.activeElement === chart.canvas)) return;
      event.preventDefault();
      hideTooltip();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      chart.zoom(Math.exp(-Math.max(-150, Math.min(150, pixels)) / 400), pixelOf(chart, event));
    },
    { passive: false },
  );
}

function listenToKeys(chart) {
  chart.canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (Object.hasOwn(ARROWS, event.key)) chart.pan(...ARROWS[event.key].map((sign) => sign * KEY_STEP));
    else if (event.key === "+" || event.key === "=") chart.zoom(1.5);
    else if (event.key === "-") chart.zoom(1 / 1.5);
    else if (event.key === "0") chart.reset();
    else if (event.key === "Enter") chart.pick(chart.middle, Infinity);
    else return;
    event.preventDefault();
  });
  for (const name of ["focus", "blur"]) chart.canvas.addEventListener(name, () => chart.redraw());
}
