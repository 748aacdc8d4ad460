// A histogram of each property.

function histogram(property) {
  const { n, median, counts, edges } = property.histogram;
  const describe = ({ bin, y }) => `${counted(y, "polymer")} from ${property.range(edges[bin], edges[bin + 1])}`;
  const [chart, summary] = [new Chart(element("div.histogram"), { describe }), note()];
  const draw = () => {
    const ends = edges.map((edge) => property.shown(edge));
    const middle = (from, to) => (property.log ? Math.sqrt(from * to) : (from + to) / 2);
    const points = counts.map((y, bin) => ({
      bin,
      y,
      from: ends[bin],
      to: ends[bin + 1],
      x: middle(ends[bin], ends[bin + 1]),
    }));
    chart.frame(
      `Histogram of ${property.label}`,
      { title: property.label, log: property.log, values: ends, margin: 0.02 },
      { title: "polymers", values: [0, Math.max(...counts) * 1.05], margin: 0, whole: true },
    );
    chart.show([bars(points, ACCENT)]);
    const zeros = n - counts.reduce((sum, each) => sum + each);
    summary.textContent = `${counted(n, "polymer")}, median ${property.text(median)}${zeros ? `; ${count(zeros)} at zero` : ""}`;
  };
  on("units", draw);
  draw();
  const toMap = () => {
    colourBy(columns.indexOf(property));
    byId("explore").scrollIntoView();
  };
  const link = property.size > 0 && button("button.link", "On the map", toMap, `Colour the map by ${property.name}`);
  return element("div", element("div.pair", element("h3", property.name), link), summary, chart.node);
}

function startProperties() {
  const measured = [...properties.values()].filter((property) => property.histogram);
  const [first, rest] = measured.length > 12 ? [measured.slice(0, 6), measured.slice(6)] : [measured, []];
  byId("properties").append(
    note(
      measured.length
        ? "Each polymer in the store counts once, with the median of its measurements."
        : "The store holds no measurements.",
    ),
    element("div.plots", first.map(histogram)),
    rest.length
      ? fold(`${rest.length} more: ${shorten(rest.map(({ name }) => name).join(", "), 160)}`, () =>
          element("div.plots", rest.map(histogram)),
        )
      : "",
  );
}
