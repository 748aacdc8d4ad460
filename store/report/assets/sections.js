// Property distributions, trained models, conflicts and rejects.

const body = (section) => byId(section).lastElementChild;
const axis = (text, extra) => ({ title: { text }, zeroline: false, gridcolor: "#eceff3", automargin: true, ...extra });
const FEATURE_LABELS = {
  counts: "fingerprint counts", morgan: "Morgan bits", fused: "fused vector", fused_structure: "fused vector, no text",
  smiles_vec: "SMILES", graph_vec: "graph", geometry_vec: "geometry", fingerprint_vec: "fingerprint", text_vec: "text",
};

// Plots are drawn once they scroll into view, so that a store with many properties opens at once.
const undrawn = new Map();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    watcher.unobserve(target);
    Plotly.newPlot(target, ...undrawn.get(target), PLOT_CONFIG);
    undrawn.delete(target);
  }
}, { rootMargin: "1200px" });

function plot(height, traces, extra) {
  const node = element("div");
  node.style.height = `${height}px`;
  undrawn.set(node, [traces, layout({ margin: { l: 50, r: 12, t: 8, b: 44 }, ...extra })]);
  watcher.observe(node);
  return node;
}

function histogram({ name, log, n, median, counts, edges }) {
  const { label, shown, text } = view(name);
  const middles = counts.map((_, bin) => (edges[bin] + edges[bin + 1]) / 2);
  const bars = { type: "bar", x: log ? middles : middles.map(shown), y: counts, marker: { color: ACCENT },
                 hovertemplate: "%{y} near %{x:.4g}<extra></extra>" };
  return element("div", "", element("h3", "", name), note(`${count(n)} polymers, median ${text(median)}`),
    plot(220, [bars], { xaxis: axis(label), yaxis: axis("polymers"), bargap: 0.06 }));
}

function parityPlot({ property, parity }) {
  const { label, scaled } = view(property);
  const [x, y] = [parity.measured.map(scaled), parity.value.map(scaled)];
  const ends = [Math.min(...x, ...y), Math.max(...x, ...y)];
  const dots = (inDomain, name, color, symbol) => {
    const pick = (values) => values.filter((_, index) => parity.in_domain[index] === inDomain);
    return { mode: "markers", name, x: pick(x), y: pick(y), text: pick(parity.labels).map(plain),
             marker: { color, symbol, size: x.length > 500 ? 4 : 7, opacity: 0.75 },
             hovertemplate: "%{text}<br>measured %{x:.4g}, predicted %{y:.4g}<extra></extra>" };
  };
  const diagonal = { mode: "lines", x: ends, y: ends, line: { color: "#98a2ad", width: 1 }, hoverinfo: "skip",
                     showlegend: false };
  const traces = [diagonal, dots(true, "in domain", ACCENT, "circle"),
                  dots(false, "out of domain", "#d55e00", "triangle-up")];
  return plot(340, traces, { xaxis: axis(`measured ${label}`), yaxis: axis(`predicted ${label}`), showlegend: true,
                             legend: { x: 0.02, y: 0.98, bgcolor: "rgba(255,255,255,0.7)" } });
}

function weightsPlot({ weights }) {
  const shares = Object.values(weights);
  const bars = { type: "bar", orientation: "h", x: shares, marker: { color: ACCENT }, hoverinfo: "skip",
                 y: Object.keys(weights).map((name) => FEATURE_LABELS[name] ?? name),
                 texttemplate: "%{x:.0%}", textposition: "outside", cliponaxis: false };
  return plot(84 + 24 * shares.length, [bars], {
    margin: { l: 50, r: 12, t: 28, b: 44 },
    xaxis: axis("weight of each input", { range: [0, Math.max(...shares) * 1.15], tickformat: ".0%" }),
    yaxis: axis("", { autorange: "reversed", ticksuffix: " " }),
  });
}

function scoreNotes(head) {
  if (!head.n) return [note("Trained without scoring.")];
  const r2 = head.r2 === null ? "" : `R² ${head.r2.toFixed(3)}, `;
  const error = `MAE ${Number(head.mae.toPrecision(3))} ${head.unit ?? ""}`.trim();
  return [note(`${r2}${error}`), note(`${count(head.n)} polymers, ${head.split} split`)];
}

function headCard(head) {
  const node = element("div", "", element("h3", "", `${head.property}: ${head.head}`), ...scoreNotes(head));
  if (head.stale) node.append(note(`Stale: ${head.stale} after it was trained.`));
  if (!head.parity) return node;
  if (head.parity.value.length < head.n) node.append(note(`A sample of ${count(head.parity.value.length)} is plotted.`));
  node.append(parityPlot(head), weightsPlot(head));
  return node;
}

function drawPlots() {
  document.querySelectorAll(".plots .js-plotly-plot").forEach((node) => Plotly.purge(node));
  const fill = (section, cards, about, otherwise) => body(section).replaceChildren(
    note(cards.length ? about : otherwise), element("div", "plots", ...cards));
  fill("properties", report.properties.map(histogram), "Each polymer counts once, with the median of its measurements.",
    "The store holds no measurements.");
  const measured = report.heads.filter((head) => report.properties.some(({ name }) => name === head.property));
  fill("heads", measured.map(headCard),
    "Each point was predicted while held out of training. An input's weight is its share of how far predictions move "
    + "when each input in turn is shuffled between polymers.",
    "No model is trained yet. Run: unipoly-store train --property NAME");
}

function drawTable(section, { columns, rows, total }, about, otherwise) {
  if (!total) return body(section).append(note(otherwise));
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const table = element("table", "", row("th", columns), ...rows.map((cells) => row("td", cells)));
  const cut = total > rows.length ? ` The first ${count(rows.length)} are listed.` : "";
  return body(section).append(note(`${count(total)} in all${about}.${cut}`), element("div", "scroll", table));
}

async function start() {
  const { polymers: total, model, model_id: modelId, celsius } = report.summary;
  byId("summary").textContent = `Polymers: ${count(total)} · Properties: ${report.properties.length} · `
    + `Trained models: ${report.heads.length} · Embedded with ${model} (${modelId})`;
  byId("celsius").checked = celsius;
  byId("celsius").addEventListener("change", drawPlots);
  drawPlots();
  const causes = report.rejects.causes.map(([cause, size]) => `${count(size)} ${cause}`).join(", ");
  drawTable("conflicts", report.conflicts, "", "No conflicts were found.");
  drawTable("rejects", report.rejects, `: ${causes}`, "Nothing was rejected.");
  await startMap();
  document.body.dataset.ready = "true";
}

start();
