// The filters that the map, the plot of two properties and the download share.

// The limits of a range are in the stored unit, and null where they are open. `picked` has a set of rows, and its name.
const filters = { classes: new Set(), kind: "", ranges: new Map(), picked: null };
let keptRows = allRows;

function isKept(row) {
  if (filters.kind && polymers.kind[row] !== filters.kind) return false;
  if (filters.classes.size && !polymers.classes[row].some((name) => filters.classes.has(name))) return false;
  if (filters.picked && !filters.picked.rows.has(row)) return false;
  for (const [column, { least, most }] of filters.ranges) {
    if (!(column.values[row] >= (least ?? -Infinity) && column.values[row] <= (most ?? Infinity))) return false;
  }
  return true;
}

function applyFilters() {
  keptRows = allRows.filter(isKept);
  const part = keptRows.length < allRows.length ? `${count(keptRows.length)} of ` : "";
  byId("kept").textContent = part + counted(allRows.length, isSample ? "sampled polymer" : "polymer");
  byId("download").disabled = !keptRows.length;
  announce("filters");
}

// Each name with the number of times that it occurs, the commonest first.
function tally(names) {
  const sizes = new Map();
  for (const name of names) sizes.set(name, (sizes.get(name) ?? 0) + 1);
  return [...sizes].sort((one, other) => other[1] - one[1]);
}

function changeFilters(change) {
  change();
  showChips();
  applyFilters();
}

const toggleClass = (name) => changeFilters(() => filters.classes.delete(name) || filters.classes.add(name));
const keepOnly = (items, name) =>
  changeFilters(() => {
    filters.picked = { rows: new Set(items.map(({ row }) => row)), name };
  });

function limitInput(column, side, word) {
  const range = filters.ranges.get(column);
  const input = Object.assign(element("input"), { type: "number", step: "any", placeholder: word });
  input.ariaLabel = `${word} ${column.label}`;
  input.value = range[side] === null ? "" : column.shown(range[side]);
  input.oninput = () => {
    range[side] = input.value === "" ? null : column.stored(input.valueAsNumber);
    applyFilters();
  };
  return input;
}

function showChips() {
  const chip = (name, content, remove) =>
    element(
      "span.chip",
      content,
      button(
        "button",
        "×",
        () => {
          changeFilters(remove);
          byId("class").focus({ preventScroll: true });
        },
        `Remove the filter on ${name}`,
      ),
    );
  const limits = (column) => [
    column.name,
    limitInput(column, "least", "min"),
    "to",
    limitInput(column, "most", "max"),
    column.unit,
  ];
  fill(
    byId("chips"),
    [...filters.classes].map((name) => chip(name, name, () => filters.classes.delete(name))),
    filters.picked &&
      chip(filters.picked.name, filters.picked.name, () => {
        filters.picked = null;
      }),
    [...filters.ranges.keys()].map((column) => chip(column.name, limits(column), () => filters.ranges.delete(column))),
  );
}

function startFilters() {
  const sized = (names) => tally(names).map(([name, size]) => [name, `${name} (${count(size)})`]);
  offer(byId("class"), [["", "+ Class"], ...sized(polymers.classes.flat())]);
  offer(byId("kind"), [["", "All kinds"], ...sized(polymers.kind)]);
  offer(byId("range"), [["", "+ Range"], ...columnOptions()]);
  const onChoice = (id, add) =>
    byId(id).addEventListener("change", ({ target }) => {
      if (target.value) changeFilters(() => add(target.value));
      target.value = "";
    });
  onChoice("class", (name) => filters.classes.add(name));
  onChoice(
    "range",
    (place) => filters.ranges.has(columns[place]) || filters.ranges.set(columns[place], { least: null, most: null }),
  );
  byId("kind").onchange = () =>
    changeFilters(() => {
      filters.kind = byId("kind").value;
    });
  on("units", showChips);
  applyFilters();
}
