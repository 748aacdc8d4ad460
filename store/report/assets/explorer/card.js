// The card of the selected polymer.

const MOST_UNFOLDED = 6;

function identityPart({ row, formula }) {
  const names = polymers.names[row];
  const fromLibrary = !names.length && polymers.title[row] !== polymers.smiles[row];
  return [
    structure(row),
    factList([
      ["also called", names.slice(1).join("; ")],
      ["name from", fromLibrary && "the model-compiled library"],
      ["class", polymers.classes[row].join(", ")],
      ["kind", polymers.kind[row]],
      ["formula", formula],
      ["SMILES", element("code", polymers.smiles[row])],
      ["id", element("code", polymers.id[row])],
    ]),
  ];
}

const captionPart = ({ caption, caption_source: source }) =>
  caption && [element("h3", "Caption ", element("small", source)), element("p.caption", caption)];

function measuredPart({ row, measurements }) {
  const names = new Set(measurements.map(({ property }) => property));
  const folds = [...properties.values()]
    .filter(({ name }) => names.has(name))
    .map((property) => {
      const own = measurements.filter((each) => each.property === property.name);
      const value = own.length > 1 && hasValue(property, row) ? medianText(property, row) : valueText(own[0]);
      const summary = [
        element("span", property.name),
        element("span.value", value, own.length > 1 && element("small", ` n\u00a0=\u00a0${own.length}`)),
      ];
      return fold(summary, () => measurementList(own), measurements.length <= MOST_UNFOLDED);
    });
  const rest = folds.length > MOST_UNFOLDED + 2 ? folds.splice(MOST_UNFOLDED) : [];
  return [
    element("h3", "Measured"),
    folds.length ? element("div.measured", folds) : note("Nothing is measured."),
    rest.length > 0 && fold(`${rest.length} more properties`, () => element("div.measured", rest)),
  ];
}

function predictedPart({ row }) {
  const item = (column) =>
    element(
      "li",
      element("div.pair", element("span", column.property), element("span.value", column.text(column.values[row]))),
      element(
        "span.place",
        `90% within ${column.range(column.lower[row], column.upper[row])} · ${column.head}`,
        column.conditions.length > 0 && ` · at ${conditionsText(column.conditions)}`,
      ),
      " ",
      column.outside.has(row) && badge("out of domain", "caution"),
      headBadges(column),
    );
  const own = predictions.filter((column) => hasValue(column, row));
  const silent = report.heads.filter((head) => head.default && !own.some(({ property }) => property === head.property));
  const withheld = silent.filter(({ stale }) => stale);
  const needy = silent.filter(({ stale, needs }) => !stale && needs.length);
  if (!own.length && !withheld.length && !needy.length) return null;
  return [
    element("h3", "Predicted"),
    element("ul.predicted", own.map(item)),
    own.some(({ property }) => hasValue(properties.get(property), row)) &&
      note("Where it is measured too, the head may have learned that value."),
    withheld.length > 0 &&
      note(`Left out, as the head is stale: ${withheld.map(({ property }) => property).join(", ")}.`),
    needy.map(({ property, needs }) =>
      note(`${property} depends on the ${needs.join(" and ")}. For it, run predict with --at.`),
    ),
  ];
}

function seriesPart({ row }) {
  const own = seriesWith(polymers.id[row]);
  const links = () =>
    element(
      "ul.links",
      own.map((series) =>
        element(
          "li",
          button("button.link", seriesName(series), () => openSeries(series)),
        ),
      ),
    );
  if (!own.length) return null;
  return [element("h3", "Series"), own.length > MOST_UNFOLDED ? fold(`It is in ${own.length} series`, links) : links()];
}

function neighboursPart({ neighbours, similarities }) {
  const neighbour = (row, rank) =>
    button(
      "button.neighbour",
      [
        structure(row),
        element(
          "span",
          element("span.name", polymers.title[row]),
          element("span.place", `similarity ${similarities[rank].toFixed(3)}`),
        ),
      ],
      () => select(row),
    );
  return (
    neighbours.length > 0 && [
      element(
        "div.pair",
        element("h3", isSample ? "Nearest in the sample" : "Nearest neighbours"),
        button("button.link", "Zoom to them", zoomToSelection),
      ),
      neighbours.map(neighbour),
    ]
  );
}

function showCard() {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  document.body.classList.toggle("carded", Boolean(selection));
  if (!selection)
    return fill(
      panel,
      element(
        "p.hint",
        "Click a point, or find a polymer, to see its card: structure, measurements, predictions and neighbours.",
      ),
    );
  fill(
    panel,
    element(
      "div.title",
      element("h2.name", polymers.title[selection.row]),
      button("button.close", "×", () => select(null), "Close the card"),
    ),
    !isKept(selection.row) && note("The filters leave this polymer out."),
    [identityPart, measuredPart, predictedPart, seriesPart, neighboursPart, captionPart].map((part) => part(selection)),
  );
  if (hadFocus) panel.focus({ preventScroll: true });
}

function startCard() {
  on("selection units filters", showCard);
  on("selection", () => {
    byId("panel").scrollTop = 0;
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && select(null));
  showCard();
}
