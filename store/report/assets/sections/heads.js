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
  const sentences = [
    head.default && !isAlone && `It is the default, since ${head.default}.`,
    kind !== head.head && `Its kind is ${kind}.`,
    conditions.length > 0 && `It reads the conditions ${conditions.join(", ")}.`,
    where && ["It learned only from measurements where ", element("code", where), "."],
    head.log &&
      `It learned on a log scale${shift ? `, of the value plus ${formatNumber(shift, 3)}` : ""}, so its ` +
        "errors are factors: ×2 is twice or half the measured value.",
    !head.scores.length && "It was trained without scoring.",
    head.scores.length > 0 && !head.scores.some(({ split }) => split === "cluster") && "It has no cluster score.",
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
