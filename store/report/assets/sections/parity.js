// A head's held-out predictions against the measurements.

function parityPlot(head) {
  const [property, held] = [properties.get(head.property), head.points];
  const describe = ({ place }) => [
    element("div.name", held.title[place]),
    factList([
      ["measured", property.text(held.measured[place])],
      ["predicted", property.text(held.value[place])],
      ["90% within", property.range(held.lower[place], held.upper[place])],
    ]),
  ];
  const chart = new Chart(element("div.parity"), { describe, onPick: ({ place }) => selectId(held.polymer_id[place]) });
  const zeros = element("span.key");
  const draw = (reframe) => {
    const points = held.in_domain.map((inside, place) => ({
      place,
      x: property.shown(held.measured[place]),
      y: property.shown(held.value[place]),
      colour: inside ? ACCENT : OUTSIDE,
      hollow: !inside,
    }));
    const log = !property.offset && (head.log || property.log);
    const unplaced = log ? points.filter(({ x, y }) => !(x > 0 && y > 0)).length : 0;
    zeros.textContent = unplaced ? `${count(unplaced)} at or below zero are not drawn` : "";
    const values = points.flatMap(({ x, y }) => [x, y]);
    if (reframe) {
      chart.frame(
        `Held-out predictions of ${property.name} against measurements`,
        { title: `measured ${property.label}`, log, values },
        { title: `predicted ${property.label}`, log, values },
      );
    }
    const diagonal = chart.x.home.map((end) => (log ? 10 ** end : end)).map((end) => ({ x: end, y: end }));
    const chosen = selection ? points.filter(({ place }) => held.polymer_id[place] === polymers.id[selection.row]) : [];
    chart.show([
      line(diagonal, FAINT_INK, { width: 1 }),
      dots(points, dotRadius(points.length), { pick: true, alpha: 0.7 }),
      rings(chosen, 8, 1.3),
    ]);
  };
  on("units", () => draw(true));
  on("selection", () => draw(false));
  draw(true);
  const hollow = Object.assign(swatch("none"), { className: "swatch hollow" });
  const sampled =
    held.value.length < head.scores[0].n && element("span.key", `a sample of ${count(held.value.length)}`);
  return [
    chart.node,
    element(
      "div.legend",
      element("span.key", swatch(ACCENT), "in domain"),
      element("span.key", hollow, "out of domain"),
      sampled,
      zeros,
    ),
  ];
}
