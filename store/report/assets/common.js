// What every part of the report shares. The user's text reaches the page only through element() and plain().
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const ACCENT = "#1f6fb2";
const PLOT_CONFIG = { responsive: true, displayModeBar: false };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const note = (text) => element("p", "note", text);
const count = (number) => number.toLocaleString("en");

// Plotly reads tags and entities in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function layout(extra) {
  return { font: { family: "system-ui, Arial, sans-serif", size: 12, color: "#1c2530" }, showlegend: false, ...extra };
}

function formatNumber(value) {
  const size = Math.abs(value);
  if (size !== 0 && (size >= 1e5 || size < 1e-3)) return value.toExponential(2);
  return String(Number(value.toPrecision(4)));
}

// A property as the reader has chosen to see it. scaled() gives a value's place on an axis.
function view(name) {
  const { unit, log, difference } = report.properties.find((property) => property.name === name);
  const celsius = byId("celsius").checked && unit === "K" && !log && !difference;
  const shownUnit = celsius ? "°C" : unit;
  const shown = (value) => (celsius ? value - 273.15 : value);
  return {
    label: plain((log ? "log₁₀ " : "") + name + (shownUnit ? ` (${shownUnit})` : "")),
    shown,
    scaled: (value) => (log ? Math.log10(value) : shown(value)),
    text: (value) => `${formatNumber(shown(value))} ${shownUnit ?? ""}`.trim(),
  };
}
