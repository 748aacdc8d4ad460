// Measurements and conditions in words.

function conditionText(condition) {
  const value = "number" in condition ? new Quantity(condition).text(condition.number) : condition.text;
  return `${condition.name.replaceAll("_", " ")} ${value}${condition.typical ? " (typical)" : ""}`;
}

const conditionsText = (conditions = []) => conditions.map(conditionText).join(", ");
const placeText = ({ source, sheet, row }) =>
  [source, sheet && `sheet ${sheet}`, row && `row ${row}`].filter(Boolean).join(", ");

function valueText({ property, qualifier, value, error }) {
  const quantity = properties.get(property);
  const spread = error ? ` ± ${formatNumber(error, 3)}` : "";
  return quantity.withUnit(`${qualifier ? `${qualifier} ` : ""}${quantity.number(value)}${spread}`);
}

// Each value with its conditions, file and row. Pointing at the file shows the cell as it was written.
function measurementList(measurements, named = false) {
  return element(
    "ul.measurements",
    measurements.map((each) => {
      const copies = each.copies ? ` (also in ${each.copies.join(", ")})` : "";
      const place = element("span.place", [placeText(each) + copies, ...(each.notes ?? [])].join(" · "));
      place.title = `Written as: ${each.raw ?? ""} ${each.raw_unit ?? ""}`.trim();
      const conditions = each.conditions && element("span.conditions", conditionsText(each.conditions), " ");
      return element("li", element("b", named && `${each.property} `, valueText(each)), " ", conditions, place);
    }),
  );
}

function slipText({ property, unit, title, value, places, expected }) {
  const quantity = new Quantity({ name: property, unit, difference: properties.get(property)?.difference });
  const about = quantity.withUnit(formatNumber(quantity.shown(expected), 2));
  return `${property} of ${title} is ${quantity.text(value)} (${places}), where the other labels suggest about ${about}`;
}

// A polymer's median, and the conditions that it is taken over.
function medianText(property, row) {
  const varies = property.varies?.[row];
  return property.text(property.values[row]) + (varies ? ` (varies with ${varies.join(", ")})` : "");
}

const factList = (facts) =>
  element(
    "dl",
    facts.filter(([, text]) => text).map(([name, text]) => [element("dt", name), element("dd", text)]),
  );
