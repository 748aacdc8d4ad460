// The map of the embedding space, with its tooltip and its panel of neighbours.

const polymers = report.polymers;
const PALETTE = ["#1f6fb2", "#e8801a", "#2a9d4f", "#d23b3b", "#8a5fc0", "#8c564b", "#e06fb8", "#a6a818", "#17aebf",
                 "#1b2f5e", "#f2c230", "#7fd1a0"];
const GREY = "#c6ccd3";
const VALUES_SHOWN = 6;
const pointSize = (total) => (total > 3000 ? 4 : total > 500 ? 6 : 9);
let structures = [];
let selected = null;

async function unpackStructures() {
  const bytes = Uint8Array.from(atob(report.structures), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  structures = await new Response(stream).json();
}

function structure(index) {
  const node = element("div", "structure");
  node.innerHTML = structures[index]; // Drawn from the structure alone: it holds none of the user's text.
  return node;
}

const title = (polymer) => element("div", "name", polymer.name ?? polymer.polymer_id);

const factList = (facts) =>
  element("dl", "", ...facts.flatMap(([name, text]) => [element("dt", "", name), element("dd", "", text)]));

// The property that colours the map comes first. Beyond a few, the values are folded away.
function card(index) {
  const polymer = polymers[index];
  const coloured = byId("colour").value;
  const names = Object.keys(polymer.values).sort((a, b) => (b === coloured) - (a === coloured));
  const spread = (name) => (Object.hasOwn(polymer.varies, name) ? ` (varies with ${polymer.varies[name].join(", ")})` : "");
  const values = names.map((name) => [name, view(name).text(polymer.values[name]) + spread(name)]);
  const folded = values.splice(VALUES_SHOWN);
  const parts = [title(polymer), structure(index), factList([["class", polymer.polymer_class ?? "unknown"], ...values])];
  if (folded.length) parts.push(element("details", "", element("summary", "", `${folded.length} more`), factList(folded)));
  return parts;
}

function points(indices, extra) {
  return {
    type: polymers.length > 2000 ? "scattergl" : "scatter", mode: "markers", hoverinfo: "none", customdata: indices,
    x: indices.map((index) => polymers[index].x), y: indices.map((index) => polymers[index].y), ...extra,
  };
}

const group = (indices, name, color) =>
  points(indices, { name, marker: { color, size: pointSize(polymers.length), opacity: 0.85 } });
const indicesWhere = (test) => polymers.flatMap((polymer, index) => (test(polymer) ? [index] : []));

function tracesByClass() {
  const sizes = new Map();
  for (const { polymer_class: name } of polymers) if (name) sizes.set(name, (sizes.get(name) ?? 0) + 1);
  const largest = [...sizes.keys()].sort((a, b) => sizes.get(b) - sizes.get(a)).slice(0, PALETTE.length);
  const others = group(indicesWhere((polymer) => !largest.includes(polymer.polymer_class)), "other classes", GREY);
  const label = (name) => plain(name.length > 30 ? `${name.slice(0, 29)}…` : name);
  const classes = largest.map((name, rank) =>
    group(indicesWhere((polymer) => polymer.polymer_class === name), label(name), PALETTE[rank]));
  return [{ ...others, legendrank: 2000 }, ...classes];
}

function tracesByProperty(name) {
  const { label, scaled } = view(name);
  const hasValue = (polymer) => Object.hasOwn(polymer.values, name);
  const measured = indicesWhere(hasValue);
  const marker = {
    color: measured.map((index) => scaled(polymers[index].values[name])), colorscale: "Viridis",
    size: pointSize(measured.length),
    colorbar: { title: { text: label, side: "right" }, thickness: 14, len: 0.7, outlinewidth: 0 },
  };
  return [group(indicesWhere((polymer) => !hasValue(polymer)), "no value", GREY),
          points(measured, { marker, showlegend: false })];
}

// Shapes, unlike traces, can change without redrawing every point.
function highlights() {
  if (selected === null) return [];
  const ring = (index, radius, width) => ({
    type: "circle", xsizemode: "pixel", ysizemode: "pixel", xanchor: polymers[index].x, yanchor: polymers[index].y,
    x0: -radius, x1: radius, y0: -radius, y1: radius, line: { color: "#111", width },
  });
  return [ring(selected, 10, 2.5), ...polymers[selected].neighbours.map(([index]) => ring(index, 7, 1))];
}

function drawMap() {
  const property = byId("colour").value;
  const axis = { visible: false };
  return Plotly.react("map", property ? tracesByProperty(property) : tracesByClass(), layout({
    showlegend: true, legend: { itemsizing: "constant", y: 0.98 }, margin: { l: 8, r: 8, t: 28, b: 8 },
    xaxis: { ...axis }, yaxis: { ...axis }, dragmode: "pan", hovermode: "closest", uirevision: "keep",
    shapes: highlights(),
  }), {
    ...PLOT_CONFIG, scrollZoom: true, displayModeBar: true, displaylogo: false,
    modeBarButtons: [["zoomIn2d", "zoomOut2d", "autoScale2d", "toImage"]],
  });
}

function neighbourButton([index, similarity]) {
  const text = element("div", "", title(polymers[index]), note(`similarity ${similarity.toFixed(3)}`));
  const button = element("button", "neighbour", structure(index), text);
  button.onclick = () => select(index);
  return button;
}

function select(index) {
  selected = index;
  byId("tooltip").hidden = true;
  const { smiles, neighbours } = polymers[index];
  byId("panel").replaceChildren(...card(index), element("div", "smiles", smiles),
    element("h3", "", "Nearest neighbours"), ...neighbours.map(neighbourButton));
  byId("panel").scrollTop = 0;
  Plotly.relayout("map", { shapes: highlights() });
}

function showTooltip({ points: [point], event }) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(...card(point.customdata));
  tooltip.hidden = false;
  const fitsRight = event.clientX + tooltip.offsetWidth + 32 < innerWidth;
  tooltip.style.left = `${Math.max(0, event.clientX + (fitsRight ? 16 : -tooltip.offsetWidth - 16))}px`;
  tooltip.style.top = `${Math.max(0, Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight - 8))}px`;
}

function find(typed) {
  const query = typed.trim().toLowerCase();
  if (!query) return;
  const labels = (polymer) => [...polymer.names, polymer.polymer_id, polymer.smiles].map((text) => text.toLowerCase());
  let index = polymers.findIndex((polymer) => labels(polymer).includes(query));
  if (index < 0) index = polymers.findIndex((polymer) => labels(polymer).some((text) => text.includes(query)));
  if (index >= 0) select(index);
  else byId("panel").replaceChildren(note(`Nothing on the map matches “${typed}”.`));
}

async function startMap() {
  const { polymers: total } = report.summary;
  const sampled = total > polymers.length
    ? `The map shows a sample of ${count(polymers.length)} of ${count(total)} polymers, those with measurements first, `
      + "and finds neighbours within that sample. "
    : "";
  byId("map-note").textContent = `${sampled}Nearby points are similar polymers; long distances mean little. `
    + "Scroll to zoom, drag to pan, double-click to reset.";
  byId("colour").append(new Option("class", ""), ...report.properties.map(({ name }) => new Option(name, name)));
  await unpackStructures();
  const map = await drawMap();
  map.on("plotly_hover", showTooltip);
  map.on("plotly_unhover", () => { byId("tooltip").hidden = true; });
  map.on("plotly_click", ({ points: [point] }) => select(point.customdata));
  byId("colour").onchange = drawMap;
  byId("find").oninput = (event) => find(event.target.value);
  byId("celsius").addEventListener("change", () => drawMap().then(() => selected === null || select(selected)));
}
