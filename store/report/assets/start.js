// Starting each part of the page.

function startHeader() {
  const measured = [...properties.values()].filter((property) => property.histogram).length;
  const parts = [
    counted(report.total, "polymer"),
    measured === 1 ? "1 property" : `${measured} properties`,
    counted(report.heads.length, "trained head"),
  ];
  byId("summary").textContent = `${parts.join(" · ")} · embedded with ${report.model}`;
  byId("celsius").checked = report.celsius;
  byId("celsius").onchange = () => announce("units");
  if (!isSample) return;
  byId("explore").prepend(
    warning(
      `The map shows a sample of ${count(allRows.length)} of ${count(report.total)} polymers, those with ` +
        "measurements first. The finder, filters, neighbours and download cover that sample. The sections below cover the whole store.",
    ),
  );
}

for (const start of [
  startHeader,
  startFilters,
  startColouring,
  startMap,
  startComparison,
  startFinder,
  startDownload,
  startCard,
  startSeries,
  startProperties,
  startHeads,
  startFindings,
])
  start();

// The charts in sight are painted in the frame after they are first seen.
const afterFrames = (frames, then) => (frames ? requestAnimationFrame(() => afterFrames(frames - 1, then)) : then());
afterFrames(3, () => {
  document.body.dataset.ready = "true";
});
