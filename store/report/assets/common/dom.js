// Building the page. Users' text reaches it only as text nodes and attribute values, through element().

const byId = (id) => document.getElementById(id);

// `kind` is a tag with any classes, as in "p.note". Children that are null or false are left out.
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

function button(kind, content, onclick, label) {
  const node = Object.assign(element(kind, content), { type: "button", onclick });
  if (label) node.ariaLabel = node.title = label;
  return node;
}

const fill = (node, ...children) => node.replaceChildren(...element("div", children).childNodes);
const note = (...text) => element("p.note", text);
const warning = (...text) => element("p.warning", text);
const badge = (text, kind = "plain") => element(`span.badge.${kind}`, text);
const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const compareText = new Intl.Collator("en", { numeric: true }).compare;

// A table that scrolls sideways on its own. Columns from `firstNumber` on are aligned as numbers.
function table(headers, rows, firstNumber = Infinity) {
  const row = (tag, cells) =>
    element(
      "tr",
      cells.map((cell, place) => element(place < firstNumber ? tag : `${tag}.number`, cell)),
    );
  const content = element(
    "table",
    element("thead", row("th", headers)),
    element(
      "tbody",
      rows.map((each) => row("td", each)),
    ),
  );
  return Object.assign(element("div.scroll", content), { tabIndex: 0 });
}

// A fold whose content is built when it is first opened.
function fold(summary, build, open = false) {
  const node = element("details", element("summary", summary));
  const complete = () => node.childElementCount > 1 || node.append(element("div.folded", build()));
  node.ontoggle = complete;
  node.open = open;
  if (open) complete();
  return node;
}

// Options as [value, text]. The choice stays if it is still offered.
function offer(select, options) {
  const chosen = select.value;
  fill(
    select,
    options.map(([value, text]) => new Option(shorten(text, 140), value)),
  );
  if (options.some(([value]) => String(value) === chosen)) select.value = chosen;
}

function swatch(colour) {
  const node = element("span.swatch");
  node.style.background = colour;
  return node;
}

function showTooltip(content, x, y) {
  const tooltip = byId("tooltip");
  fill(tooltip, content);
  tooltip.hidden = false;
  const fitsRight = x + tooltip.offsetWidth + 32 < innerWidth;
  tooltip.style.left = `${Math.max(0, x + (fitsRight ? 16 : -tooltip.offsetWidth - 16))}px`;
  tooltip.style.top = `${Math.max(0, Math.min(y + 16, innerHeight - tooltip.offsetHeight - 8))}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}
