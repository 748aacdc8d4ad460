// The map, and the plot of two properties. Both draw the same polymers in the same colours, under the same filters.

const dotRadius = (size) => (size > 5000 ? 1.9 : size > 1500 ? 2.4 : size > 300 ? 3.1 : 4.2);

function polymerTooltip({ row }, first) {
  const listed = [...new Set([...first, colouredColumn(), ...columns])].filter(
    (column) => column && hasValue(column, row),
  );
  const values = listed.slice(0, 5).map((column) => [column.name, medianText(column, row)]);
  return [
    element("div.name", polymers.title[row]),
    structure(row),
    factList([["class", polymers.classes[row].join(", ")], ...values]),
  ];
}

// `placeOf` gives a row's {x, y}, or null. Rings go under the dots of the selection and its neighbours, never over them.
function cloudLayers(placeOf) {
  const pointsOf = (rows, colour) =>
    rows.flatMap((row) => {
      const place = placeOf(row);
      return place ? [{ x: place.x, y: place.y, row, colour: colour ?? colourOfRow[row] }] : [];
    });
  const kept = pointsOf(keptRows);
  const radius = dotRadius(kept.length);
  const [plain, coloured] = [true, false].map((grey) => kept.filter(({ colour }) => (colour === NO_VALUE) === grey));
  const dropped =
    keptRows.length < allRows.length
      ? pointsOf(
          allRows.filter((row) => !isKept(row)),
          FILTERED_OUT,
        )
      : [];
  const [chosen, near] = selection ? [pointsOf([selection.row]), pointsOf(selection.neighbours)] : [[], []];
  return [
    dots(dropped, dotRadius(kept.length + dropped.length)),
    dots(plain, radius * 0.85, { pick: true, alpha: 0.65 }),
    dots(coloured, colouredColumn() ? dotRadius(coloured.length) : radius, { pick: true, alpha: 0.85 }),
    chosen.map((from) => near.map((to) => line([from, to], INK, { width: 0.7, alpha: 0.4 }))),
    rings(chosen, 11, 1.8),
    rings(near, 5.8, 0.9),
    dots([...near, ...chosen], 3.6, { pick: true, outline: true }),
  ];
}

function cloud(id, placeOf, plotted, eager) {
  const describe = (point) => polymerTooltip(point, plotted());
  const chart = new Chart(byId(id), {
    eager,
    describe,
    onPick: ({ row }) => select(row),
    onBox: (points) => keepOnly(points, "selected area"),
  });
  chart.update = () => chart.show(cloudLayers(placeOf));
  on("filters colours selection", chart.update);
  return chart;
}

let mapChart = null;

function startMap() {
  mapChart = cloud(
    "map",
    (row) => ({ x: polymers.x[row], y: polymers.y[row] }),
    () => [],
    true,
  );
  mapChart.frame("Map of the polymers", { values: polymers.x }, { values: polymers.y });
  mapChart.update();
  on("selection", () => {
    if (!selection || !mapChart.moved) return;
    const [left, top] = [mapChart.x.pixel(polymers.x[selection.row]), mapChart.y.pixel(polymers.y[selection.row])];
    const inView = left > 0 && left < mapChart.x.end && top > 0 && top < mapChart.y.start;
    if (!inView) mapChart.pan(mapChart.middle.x - left, mapChart.middle.y - top);
  });
}

// Put the selection in the middle of the map, and zoom until its neighbours fill it.
function zoomToSelection() {
  const { x, y } = mapChart;
  mapChart.reset();
  const pixel = (row) => [x.pixel(polymers.x[row]), y.pixel(polymers.y[row])];
  const [left, top] = pixel(selection.row);
  const reach = Math.max(
    2,
    ...selection.neighbours.map(pixel).map(([across, down]) => Math.hypot(across - left, down - top)),
  );
  mapChart.pan(mapChart.middle.x - left, mapChart.middle.y - top);
  mapChart.zoom(Math.max(1, (0.4 * Math.min(x.end, y.start)) / reach));
  byId("map").scrollIntoView({ block: "nearest" });
}

function startComparison() {
  if (!columns.length)
    return fill(byId("comparison"), element("h2", "Two properties"), note("No polymer here has a value to plot."));
  const plotted = () => ["x", "y"].map((axis) => columns[byId(`${axis}-property`).value]);
  let [across, up, logX, logY] = [];
  const placeOf = (row) => {
    const [x, y] = [across.shown(across.values[row]), up.shown(up.values[row])];
    return (logX ? x > 0 : !Number.isNaN(x)) && (logY ? y > 0 : !Number.isNaN(y)) ? { x, y } : null;
  };
  const chart = cloud("pairs", placeOf, plotted, false);
  const tell = () => {
    const both = keptRows.filter((row) => hasValue(across, row) && hasValue(up, row));
    const unplaced = both.filter((row) => !placeOf(row)).length;
    byId("pairs-note").textContent =
      `${counted(both.length, "polymer")} with both values.` +
      (unplaced ? ` ${count(unplaced)} at or below zero cannot be put on a log scale.` : "");
  };
  const reframe = () => {
    [across, up, logX, logY] = [...plotted(), byId("x-log").checked, byId("y-log").checked];
    const places = allRows.map(placeOf).filter(Boolean);
    chart.frame(
      `${up.label} against ${across.label}`,
      { title: across.label, log: logX, values: places.map(({ x }) => x) },
      { title: up.label, log: logY, values: places.map(({ y }) => y) },
    );
    chart.update();
    tell();
  };
  firstPair().forEach((place, side) => {
    const [choice, log] = ["property", "log"].map((part) => byId(`${"xy"[side]}-${part}`));
    offer(choice, columnOptions());
    [choice.value, log.checked, log.onchange] = [place, columns[place].log, reframe];
    choice.onchange = () => {
      log.checked = columns[choice.value].log;
      reframe();
    };
  });
  on("filters", tell);
  on("units", reframe);
  reframe();
}

// The commonest measured property, and the one that is most often measured with it.
function firstPair() {
  const best = (score) => columns.map(score).reduce((top, each, place, all) => (each > all[top] ? place : top), 0);
  const first = best((column) => (column.head ? 0.5 : column.size));
  const shared = (column) => allRows.filter((row) => hasValue(column, row) && hasValue(columns[first], row)).length;
  return [first, best((column, place) => (place === first ? -1 : column.head ? 0.5 : shared(column)))];
}
