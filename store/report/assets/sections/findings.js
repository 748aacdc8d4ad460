// Conflicts in the data, and what was rejected.

const totalsText = (totals) => totals.map(([name, size]) => `${name} (${count(size)})`).join(", ");

function listingNote({ rows, totals }) {
  const total = totals.reduce((sum, [, size]) => sum + size, 0);
  return note(
    `${count(total)} in all: ${totalsText(totals)}.`,
    total > rows.length && ` ${count(rows.length)} are listed.`,
  );
}

// The range of each property's values, which unfolds to each one with its conditions, file and row.
function conflictDetail({ detail, values, slip }) {
  if (slip) return slipText(slip);
  if (!values.length) return detail;
  const summary = tally(values.map(({ property }) => property))
    .sort()
    .map(([name, size]) => {
      const own = values
        .filter(({ property }) => property === name)
        .map(({ value }) => value)
        .sort((a, b) => a - b);
      const property = properties.get(name);
      return size > 1
        ? `${name}: ${size} values from ${property.range(own[0], own.at(-1))}`
        : `${name} ${property.text(own[0])}`;
    });
  return fold(summary.join("; "), () => measurementList(values, true), values.length <= 4);
}

function showConflicts() {
  const { rows } = report.conflicts;
  const cells = (each) => [each.issue, polymerLink(each.id, each.title), conflictDetail(each)];
  const chosen = rows.filter(({ issue }) => [issue, ""].includes(byId("issue").value));
  fill(byId("conflict-list"), table(["Issue", "Polymer", "Values"], chosen.map(cells)));
}

function startFindings() {
  const { conflicts, rejects } = report;
  if (conflicts.rows.length) {
    byId("conflict-body").prepend(listingNote(conflicts));
    offer(byId("issue"), [["", "All"], ...conflicts.totals.map(([name]) => [name, name])]);
    byId("issue").onchange = showConflicts;
    on("units", showConflicts);
    showConflicts();
  } else fill(byId("conflict-body"), note("No conflicts were found."));
  const cells = (each) => [placeText(each), element("code", each.raw), each.reason];
  byId("rejects").append(
    rejects.rows.length
      ? element("div.listing", listingNote(rejects), table(["Where", "Text", "Reason"], rejects.rows.map(cells)))
      : note("Nothing was rejected."),
  );
}
