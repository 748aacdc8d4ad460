// Each trained head: its scores, its held-out predictions, its worst misses and the weight of its inputs.

const FEATURE_LABELS = new Map(
  Object.entries({
    counts: "fingerprint counts",
    morgan: "Morgan bits",
    fused: "fused vector",
    fused_structure: "fused vector, no text",
    smiles_vec: "SMILES",
    graph_vec: "graph",
    geometry_vec: "geometry",
    fingerprint_vec: "fingerprint",
    text_vec: "text",
  }),
);
const SPLIT_LABELS = new Map(
  Object.entries({
    random: "random polymers",
    cluster: "whole clusters",
    components: "whole sets of units",
    conditions: "conditions of known polymers",
  }),
);

// Warnings that go wherever a head's predictions do.
function headBadges({ property, head }) {
  const found = report.heads.find((each) => each.property === property && each.head === head);
  return [found?.stale && badge("stale", "caution"), found?.has_skill === false && badge("no skill", "caution")];
}

// An error is a difference, so it is the same number in °C. On a log scale it is a factor.
function errorText(head, size) {
  if (!head.log) return properties.get(head.property).differenceText(size);
  return [`×${formatNumber(10 ** size, 3)}`, element("span.place", `${formatNumber(size, 3)} log₁₀`)];
}

function scoreTable(head) {
  const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);
  const first = head.scores[0];
  const heldOut = (score) =>
    score.head === "baseline"
      ? element("div.indented", "Morgan baseline")
      : [
          SPLIT_LABELS.get(score.split) ?? score.split,
          score.inputs !== first.inputs && ` (${score.inputs})`,
          " ",
          score.skill === "no skill" && badge("no skill", "caution"),
        ];
  const cells = (score) => [
    heldOut(score),
    count(score.n),
    score.r2?.toFixed(3).replace("-", "−"),
    errorText(head, score.mae),
    errorText(head, score.rmse),
    percent(score.coverage),
  ];
  return table(["Held out", "n", "R²", "MAE", "RMSE", "Coverage"], head.scores.map(cells), 1);
}

function missTable(head) {
  const property = properties.get(head.property);
  const cells = (miss) => [
    [polymerLink(miss.polymer_id, miss.title), " ", !miss.in_domain && badge("out of domain", "caution")],
    property.number(miss.measured),
    [
      property.number(miss.value),
      element("span.place", `${property.number(miss.lower)} to ${property.number(miss.upper)}`),
    ],
  ];
  return [
    element("h4", "Worst misses", property.unit && ` (${property.unit})`),
    table(["Polymer", "Measured", "Predicted"], head.misses.map(cells), 1),
  ];
}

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

function weightBars({ weights }) {
  const rows = Object.entries(weights).map(([name, share]) => {
    const bar = element("span.bar");
    bar.style.width = `${75 * share}%`;
    return [FEATURE_LABELS.get(name) ?? name, [bar, `${Math.round(100 * share)}%`]];
  });
  return rows.length > 1 && [element("h4", "Weight of each input"), factList(rows)];
}

// A part that is built again when the units change.
function following(build) {
  const node = element("div", build());
  on("units", () => fill(node, build()));
  return node;
}

function aboutHead(head) {
  const { kind, conditions, where, shift, slips } = head;
  const isAlone = report.heads.filter(({ property }) => property === head.property).length === 1;
  const why = inCelsius() ? head.default?.replace(/(\d) K against /, "$1\u00a0°C against ") : head.default;
  const sentences = [
    why && !isAlone && `It is the default, since ${why}.`,
    kind !== head.head && `Its kind is ${kind}.`,
    conditions.length > 0 && `It reads the conditions ${conditions.join(", ")}.`,
    where && ["It learned only from measurements where ", element("code", where), "."],
    head.log &&
      `It learned on a log scale${shift ? `, of the value plus ${formatNumber(shift, 3)}` : ""}, so its ` +
        "errors are factors: ×2 is twice or half the measured value.",
    !head.scores.length && "It was trained without scoring.",
  ];
  const list = () =>
    element(
      "ul.measurements",
      slips.map((slip) => element("li", slipText(slip))),
    );
  return [
    note(sentences.filter(Boolean).map((sentence) => [sentence, " "])),
    slips.length > 0 &&
      fold(`Left out of training and scores: ${counted(slips.length, "likely slip")}`, list, slips.length < 4),
  ];
}

function headCard(head) {
  const known = properties.has(head.property);
  return element(
    "article.head",
    element("h3", `${head.property}: ${head.head} `, head.default && badge("default"), headBadges(head)),
    head.stale &&
      warning(
        `Stale: ${head.stale} after it was trained. Its scores are of the earlier data, and this page shows none of its predictions. Train it again.`,
      ),
    !head.has_skill && warning("No skill: on held-out polymers it is no better than the mean. Do not rank by it."),
    head.damage && warning(head.damage),
    following(() => aboutHead(head)),
    known &&
      head.scores.length > 0 &&
      element(
        "div.columns",
        element(
          "div",
          following(() => scoreTable(head)),
          head.points && parityPlot(head),
        ),
        head.points &&
          element(
            "div",
            following(() => missTable(head)),
            weightBars(head),
          ),
      ),
  );
}

function startHeads() {
  byId("heads").append(
    note(
      report.heads.length
        ? "Every score and point is of polymers that were held out of training. Whole clusters tell how a head does on new " +
            "chemistry. Coverage is the share of measurements within the 90% interval."
        : "No head is trained yet. Run: unipoly-store train --property NAME",
    ),
    ...report.heads.map(headCard),
  );
}
