// A chart on a canvas: two axes and some layers. It is painted only while it is on the screen.

const chartOf = new WeakMap();
const sizeWatcher = new ResizeObserver((entries) => entries.forEach(({ target }) => chartOf.get(target).redraw()));
const sightWatcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries)
      Object.assign(chartOf.get(target), { inSight: isIntersecting }).redraw();
  },
  { rootMargin: "600px" },
);

class Chart {
  // describe(point) gives a tooltip. A chart with onPick(point) can be moved, and one with onBox(points) selected from.
  constructor(node, options) {
    Object.assign(this, { node, canvas: element("canvas"), layers: [], ...options });
    this.canvas.role = "img";
    node.classList.add("chart");
    node.append(this.canvas);
    chartOf.set(node, this);
    sizeWatcher.observe(node);
    sightWatcher.observe(node);
    listenToHover(this);
    if (!this.onPick) return;
    Object.assign(this.canvas, { tabIndex: 0, role: "application" });
    [listenToPointers, listenToWheel, listenToKeys].forEach((listen) => listen(this));
    node.append(this.tools());
  }

  tools() {
    this.boxButton =
      this.onBox && button("button", "Select", () => this.setBoxing(!this.boxing), "Select an area by dragging");
    this.setBoxing(false);
    return element(
      "div.tools",
      this.boxButton,
      button("button", "+", () => this.zoom(1.5), "Zoom in"),
      button("button", "−", () => this.zoom(1 / 1.5), "Zoom out"),
      button("button", "Reset", () => this.reset(), "Reset the view"),
    );
  }

  setBoxing(boxing) {
    this.boxing = boxing;
    this.canvas.classList.toggle("boxing", boxing);
    if (this.boxButton) this.boxButton.ariaPressed = boxing;
  }

  // New axes, and so a new view. `label` is what a screen reader says.
  frame(label, x, y) {
    [this.x, this.y, this.moved] = [new Axis(x), new Axis(y), false];
    this.canvas.ariaLabel = this.onPick ? `${label}. ${KEY_HELP}` : label;
  }

  show(layers) {
    this.layers = layers.flat(Infinity).filter(Boolean);
    this.redraw();
  }

  get middle() {
    return { x: (this.x.start + this.x.end) / 2, y: (this.y.start + this.y.end) / 2 };
  }

  pan(right, down) {
    this.x.pan(right);
    this.y.pan(down);
    this.moved = true;
    this.redraw();
  }

  zoom(factor, about = this.middle) {
    this.x.zoom(factor, about.x);
    this.y.zoom(factor, about.y);
    this.moved = true;
    this.redraw();
  }

  reset() {
    this.moved = false;
    this.measure();
    this.redraw();
  }

  // The points that can be picked, each with its pixel.
  *pixels() {
    for (const layer of this.layers)
      for (const point of layer.points ?? []) yield [point, this.x.pixel(point.x), this.y.pixel(point.y)];
  }

  nearest(pixel, reach) {
    let found = null;
    for (const [point, x, y] of this.pixels()) {
      const distance = Math.hypot(x - pixel.x, "from" in point ? 0 : y - pixel.y);
      if (distance <= reach) [found, reach] = [point, distance];
    }
    return found;
  }

  pick(pixel, reach) {
    const point = this.nearest(pixel, reach);
    if (point) this.onPick(point);
  }

  showBox(corners) {
    this.box = corners;
    this.redraw();
  }

  pickBox(one, other) {
    const within = ([, x, y]) => (x - one.x) * (x - other.x) <= 0 && (y - one.y) * (y - other.y) <= 0;
    this.setBoxing(false);
    this.onBox([...this.pixels()].filter(within).map(([point]) => point));
  }

  redraw() {
    if (this.due || !this.inSight || !this.x) return;
    this.due = requestAnimationFrame(() => {
      this.due = null;
      this.paint();
    });
  }

  // Fit the axes to the node. Axes without titles are a map's, and share one scale.
  measure() {
    const {
      x,
      y,
      node: { clientWidth: width, clientHeight: height },
    } = this;
    [x.start, x.end, y.start, y.end] = x.title ? [72, width - 14, height - 44, 10] : [0, width, height, 0];
    if (!this.moved) for (const axis of [x, y]) [axis.low, axis.high] = axis.home;
    if (x.title || !width) return;
    const scale = Math.max(x.span / width, y.span / height);
    for (const [axis, pixels] of [
      [x, width],
      [y, height],
    ]) {
      const middle = (axis.low + axis.high) / 2;
      [axis.low, axis.high] = [middle - (scale * pixels) / 2, middle + (scale * pixels) / 2];
    }
  }

  paint() {
    const {
      x,
      y,
      canvas,
      node: { clientWidth: width, clientHeight: height },
    } = this;
    if (!width) return;
    this.measure();
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    if (x.title) paintAxes(pen, x, y, height);
    pen.beginPath();
    pen.rect(x.start, y.end, x.end - x.start, y.start - y.end);
    pen.clip();
    for (const layer of this.layers) {
      pen.save();
      layer.paint(pen, x, y);
      pen.restore();
    }
    pen.strokeStyle = pen.fillStyle = INK;
    if (this.box)
      pen.strokeRect(this.box[0].x, this.box[0].y, this.box[1].x - this.box[0].x, this.box[1].y - this.box[0].y);
    if (!canvas.matches(":focus-visible")) return;
    pen.fillRect(this.middle.x - 9, this.middle.y - 0.5, 18, 1);
    pen.fillRect(this.middle.x - 0.5, this.middle.y - 9, 1, 18);
  }
}
