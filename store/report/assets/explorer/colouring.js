// The colour of each polymer, and the legend that explains it.

let colourOfRow = [];
const colouredColumn = () => columns[byId("colour").value];

// `groupOf` gives a row's group. The largest get a colour each, and those with `toggle` can be filtered by.
function colourByGroup(groupOf, toggle) {
  const groups = allRows.map(groupOf);
  const sizes = tally(groups.filter(Boolean));
  const colours = new Map(sizes.slice(0, PALETTE.length).map(([name], rank) => [name, PALETTE[rank]]));
  colourOfRow = groups.map((name) => colours.get(name) ?? NO_VALUE);
  const key = ([name, colour]) => {
    const content = [swatch(colour), shorten(name, 36)];
    return toggle
      ? button("button.key", content, () => toggle(name), `Filter by ${name}`)
      : element("span.key", content);
  };
  return [[...colours].map(key), colourOfRow.includes(NO_VALUE) && element("span.key", swatch(NO_VALUE), "other")];
}

// The scale leaves out the outer 2% at each end, so that one wild value does not flatten it.
function colourByValue(column, log) {
  const placeOf = (value) => (log ? Math.log10(Math.max(column.shown(value), 0)) : column.shown(value));
  const places = column.values.map(placeOf).filter(Number.isFinite).sort();
  const cut = Math.floor(places.length / 50);
  const [low = 0, high = 0] = [places[cut], places.at(-1 - cut)];
  const share = (place) => (high > low ? (place - low) / (high - low) : 0.5);
  colourOfRow = allRows.map((row) =>
    hasValue(column, row) ? rampColour(share(placeOf(column.values[row]))) : NO_VALUE,
  );
  const bar = element("div.ramp");
  bar.style.background = `linear-gradient(to right, ${RAMP.map((colour) => `rgb(${colour})`)})`;
  const text = (place) => formatNumber(log ? 10 ** place : place, 3);
  const beyond = (test) => column.values.some((value) => test(placeOf(value)));
  const ends = [
    (beyond((place) => place < low) ? "≤ " : "") + text(low),
    text((low + high) / 2),
    (beyond((place) => place > high) ? "≥ " : "") + text(high),
  ];
  return [
    element("span.key", column.label, log && ", log scale"),
    element(
      "div.scale",
      bar,
      element(
        "div.ends",
        ends.map((end) => element("span", end)),
      ),
    ),
    column.size < allRows.length && element("span.key", swatch(NO_VALUE), "no value"),
  ];
}

function recolour() {
  const column = colouredColumn();
  byId("colour-log").parentElement.hidden = !column;
  fill(
    byId("legend"),
    column
      ? colourByValue(column, byId("colour-log").checked)
      : byId("colour").value === "kind"
        ? colourByGroup((row) => polymers.kind[row])
        : colourByGroup((row) => polymers.classes[row][0], toggleClass),
  );
  announce("colours");
}

function colourBy(choice) {
  byId("colour").value = choice;
  byId("colour-log").checked = Boolean(colouredColumn()?.log);
  recolour();
}

function startColouring() {
  offer(byId("colour"), [["class", "class"], ["kind", "kind"], ...columnOptions()]);
  byId("colour").onchange = () => colourBy(byId("colour").value);
  byId("colour-log").onchange = recolour;
  on("units", recolour);
  recolour();
}
