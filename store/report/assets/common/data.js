// The report's data, and the events that keep its parts in step. A polymer is its row in the columns of `polymers`.

const report = JSON.parse(byId("data").textContent);
const polymers = report.polymers;
const allRows = polymers.id.map((_, row) => row);
const rowOf = new Map(polymers.id.map((id, row) => [id, row]));
const isSample = report.total > allRows.length;

// "units", "filters", "colours" and "selection".
const events = new EventTarget();
const announce = (name) => events.dispatchEvent(new Event(name));
const on = (names, listener) => names.split(" ").forEach((name) => events.addEventListener(name, () => listener()));

const packs = new Map();

async function unpack(number) {
  const text = atob(document.querySelectorAll("script.pack")[number].textContent);
  const bytes = new Blob([Uint8Array.from(text, (character) => character.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A polymer's picture, caption, measurements and neighbours.
async function detailsOf(row) {
  const number = Math.floor(row / report.pack_size);
  if (!packs.has(number)) packs.set(number, unpack(number));
  return (await packs.get(number))[row % report.pack_size];
}

function structure(row) {
  const node = Object.assign(element("div.structure"), {
    role: "img",
    ariaLabel: `Structure of ${polymers.title[row]}`,
  });
  detailsOf(row).then(({ svg }) => {
    node.innerHTML = svg;
  }); // Drawn from atoms and bonds: it holds no user's text.
  return node;
}

// The polymer whose card is open, with its details, or null.
let selection = null;
let lastAsked = null;

async function select(row) {
  lastAsked = row;
  const details = row === null ? null : await detailsOf(row);
  if (lastAsked !== row) return;
  selection = details && { row, ...details };
  hideTooltip();
  announce("selection");
}

const selectId = (id) => rowOf.has(id) && select(rowOf.get(id));

// A polymer's title, which opens its card if it is on the map.
const polymerLink = (id, title) => (rowOf.has(id) ? button("button.link", title, () => selectId(id)) : title);
