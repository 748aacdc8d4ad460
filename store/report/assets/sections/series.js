// A property along a composition or a condition, with its head's curve and band.

const LINES_AT_FIRST = 6;
const pointsIn = (series) => [...series.lines.flatMap(({ points }) => points), ...series.others];
const seriesWith = (id) =>
  report.series.filter((series) => (series.ids ??= new Set(pointsIn(series).map((point) => point.id))).has(id));
const seriesGroup = ({ property, condition }) => `${property} against ${condition ?? "composition"}`;
const seriesName = (series) => seriesGroup(series) + (series.condition ? "" : `: ${series.title}`);
const shownSeries = () => report.series[byId("series-choice").value];

let seriesChart = null;
let hiddenLines = new Set();

function seriesTooltip({ source, held }) {
  const series = shownSeries();
  const [along, property] = [new Quantity(series.axis), properties.get(series.property)];
  const others = [...held, ...source.conditions].filter(({ name }) => name !== series.condition);
  const title = rowOf.has(source.id) ? polymers.title[rowOf.get(source.id)] : series.title;
  return [
    element("div.name", title),
    factList([
      [property.name, property.text(source.value) + (source.n > 1 ? ` (median of ${source.n})` : "")],
      [series.condition ?? "share", along.text(source.x)],
      ["at", conditionsText(others)],
    ]),
  ];
}

// The band, then the curve in pieces: dashed where the head is outside its domain.
function curveLayers(curve, colour, place, alpha) {
  const along = (name) => curve.x.map((x, step) => place(x, curve[name][step]));
  const centre = along("value");
  const runs = [];
  centre.slice(1).forEach((point, step) => {
    const dashed = !(curve.in_domain[step] && curve.in_domain[step + 1]);
    if (runs.at(-1)?.dashed !== dashed) runs.push({ dashed, points: [centre[step]] });
    runs.at(-1).points.push(point);
  });
  return [
    area([...along("lower"), ...along("upper").reverse()], colour, alpha),
    runs.map(({ points, dashed }) => line(points, colour, { dashed })),
  ];
}

// Each line with its colour and a name, which leaves out the conditions that all lines share.
function seriesGroups(series) {
  const words = series.lines.map(({ held }) => held.map(conditionText));
  const shared = words[0].filter((text) => words.every((own) => own.includes(text)));
  const name = (own) =>
    own.filter((text) => !shared.includes(text)).join(", ") || (words.length > 1 ? "no other condition" : "measured");
  const groups = series.lines.map((each, rank) => ({ ...each, colour: PALETTE[rank], name: name(words[rank]) }));
  if (series.others.length)
    groups.push({ held: [], points: series.others, colour: NO_VALUE, name: "other conditions" });
  return { groups, shared };
}

function drawSeries(reframe) {
  const series = shownSeries();
  const [along, property] = [new Quantity(series.axis), properties.get(series.property)];
  const place = (x, value) => ({ x: along.shown(x), y: property.shown(value) });
  const { groups } = seriesGroups(series);
  const shown = groups.filter((_, rank) => !hiddenLines.has(rank));
  const points = shown.flatMap(({ points: own, colour, held }) =>
    own.map((source) => ({ ...place(source.x, source.value), colour, source, held })),
  );
  const curved = shown.filter(({ curve }) => curve);
  if (reframe) {
    const all = [
      ...points,
      ...curved.flatMap(({ curve }) =>
        curve.x.flatMap((x, step) => [place(x, curve.lower[step]), place(x, curve.upper[step])]),
      ),
    ];
    seriesChart.frame(
      `${seriesGroup(series)} for ${series.title}`,
      { title: along.label, log: along.log, values: all.map(({ x }) => x), margin: 0.03 },
      { title: property.label, log: property.log, values: all.map(({ y }) => y) },
    );
  }
  const chosen =
    selection && !series.condition ? points.filter(({ source }) => source.id === polymers.id[selection.row]) : [];
  seriesChart.show([
    curved.map(({ curve, colour }) => curveLayers(curve, colour, place, 0.16 / Math.sqrt(curved.length))),
    rings(chosen, 10, 1.5),
    dots(points, 4.4, { pick: true, outline: true }),
  ]);
}

function explainSeries() {
  const series = shownSeries();
  const { groups, shared } = seriesGroups(series);
  const key = ({ colour, name }, rank) => {
    const node = button("button.key", [swatch(colour), name], () => {
      node.ariaPressed = hiddenLines.delete(rank) || !hiddenLines.add(rank);
      drawSeries(true);
    });
    return Object.assign(node, { ariaPressed: !hiddenLines.has(rank) });
  };
  fill(byId("series-legend"), groups.length > 1 && groups.map(key));
  const curves = series.lines.flatMap(({ curve }) => curve ?? []);
  const typical = [...new Set(curves.flatMap((curve) => curve.typical.map(conditionText)))];
  const head = report.heads.find((each) => each.default && each.property === series.property);
  fill(
    byId("series-note"),
    note(
      "Dots are measured",
      shared.length > 0 && `, at ${shared.join(", ")}`,
      ". ",
      curves.length > 0 && [
        `The curve is the head ${head.head}, with its 90% band, and is dashed outside its domain. `,
        "The head may have learned these dots, so their agreement is no test of it. ",
        typical.length > 0 && `Where the dots state none, it takes ${typical.join(", ")}. `,
        headBadges(head),
      ],
    ),
    series.no_curve && note(curves.length ? "Some lines have no curve. " : "There is no curve. ", series.no_curve),
  );
}

function showSeries() {
  const { lines } = shownSeries();
  const longest = [...lines.keys()].sort((a, b) => lines[b].points.length - lines[a].points.length);
  hiddenLines = new Set([...longest.slice(LINES_AT_FIRST), ...(lines.length > 1 ? [lines.length] : [])]);
  drawSeries(true);
  explainSeries();
}

function offerSeries() {
  const offered = [...report.series.entries()]
    .filter(([, series]) => seriesGroup(series) === byId("series-group").value)
    .map(([place, series]) => [place, series.title, pointsIn(series).length])
    .sort((a, b) => b[2] - a[2] || compareText(a[1], b[1]));
  offer(
    byId("series-choice"),
    offered.map(([place, title, size]) => [place, `${title}, ${size} points`]),
  );
}

function openSeries(series) {
  byId("series-group").value = seriesGroup(series);
  offerSeries();
  byId("series-choice").value = report.series.indexOf(series);
  showSeries();
  byId("series").scrollIntoView();
  byId("series-choice").focus({ preventScroll: true });
}

function startSeries() {
  if (!report.series.length) {
    return fill(
      byId("series-body"),
      note(
        "There is no series: no property is measured at three compositions of a pair of units, or at three values of a condition.",
      ),
    );
  }
  seriesChart = new Chart(byId("series-chart"), {
    describe: seriesTooltip,
    onPick: ({ source }) => selectId(source.id),
  });
  const groups = tally(report.series.map(seriesGroup));
  byId("series-limit").textContent = groups.some(([, size]) => size >= report.most_subjects)
    ? `For each property, the ${report.most_subjects} pairs of units and the ${report.most_subjects} polymers with the most points are here.`
    : "";
  offer(
    byId("series-group"),
    groups.map(([name, size]) => [name, `${name} (${size})`]),
  );
  byId("series-group").onchange = () => [offerSeries, showSeries].forEach((step) => step());
  byId("series-choice").onchange = showSeries;
  on("selection", () => drawSeries(false));
  on("units", () => [drawSeries(true), explainSeries()]);
  byId("series-group").onchange();
}
