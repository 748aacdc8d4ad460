// The polymers that pass the filters, as a CSV file.

// A spreadsheet would run text that starts so as a formula.
const FORMULA_START = /^(?:[\t\r\n]|[\s\x00-\x1f\u200b\ufeff]*[-+=@－＋＝＠﹣﹢﹦﹫])/;

function csvCell(value) {
  if (typeof value === "number") return Number.isNaN(value) ? "" : String(value);
  return `"${(FORMULA_START.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

// Each field is a header with a function of the row.
function fieldsOf(column) {
  const name = column.head ? `predicted_${column.property}` : column.name;
  const number = (suffix, values) => [
    name + suffix + (column.unit && ` (${column.unit})`),
    (row) => column.shown(values[row]),
  ];
  const text = (suffix, read) => [name + suffix, (row) => (hasValue(column, row) ? read(row) : "")];
  if (!column.head) {
    const varies = keptRows.some((row) => column.varies[row]);
    return [
      number("", column.values),
      ...(varies ? [text("_varies_with", (row) => column.varies[row]?.join("; ") ?? "")] : []),
    ];
  }
  return [
    number("", column.values),
    number("_lower", column.lower),
    number("_upper", column.upper),
    text("_in_domain", (row) => String(!column.outside.has(row))),
    ...(column.unskilled ? [text("_skill", () => "no skill")] : []),
    ...(column.conditions.length ? [text("_conditions", () => conditionsText(column.conditions))] : []),
  ];
}

function keptAsCsv() {
  const fields = [
    ["polymer_id", (row) => polymers.id[row]],
    ["smiles", (row) => polymers.smiles[row]],
    ["name", (row) => polymers.names[row][0] ?? ""],
    ["polymer_class", (row) => polymers.classes[row].join("; ")],
    ["kind", (row) => polymers.kind[row]],
    ...columns.filter((column) => keptRows.some((row) => hasValue(column, row))).flatMap(fieldsOf),
  ];
  const lines = [fields.map(([header]) => header), ...keptRows.map((row) => fields.map(([, read]) => read(row)))];
  return lines.map((cells) => `${cells.map(csvCell).join()}\r\n`).join("");
}

function startDownload() {
  byId("download").onclick = () => {
    const href = URL.createObjectURL(new Blob(["\ufeff", keptAsCsv()], { type: "text/csv" })); // The mark tells Excel of UTF-8.
    Object.assign(element("a"), { href, download: "polymers.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}
