"""The store's conflicts, each with the values behind it, and its rejects."""

from collections import Counter, defaultdict

from unipoly_store.inspection.check import data_findings, found_slips
from unipoly_store.report.measurements import Item, measurements_of
from unipoly_store.report.polymers import describe
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect

_MOST_ROWS = 500
_MOST_CHARACTERS = 300
_FIELDS = ("source", "sheet", "row", "raw", "reason")


def conflicts(state: State) -> Item:
    """The first findings of ``check`` of each issue. One about values has those, and the page words it from them."""
    found = data_findings(state).to_pylist()
    totals: Counter[str] = Counter()
    listed = []
    for finding in found:
        totals[finding["issue"]] += 1
        if totals[finding["issue"]] <= _MOST_ROWS:
            listed.append(finding)
    ids = list({finding["polymer_id"] for finding in listed} - {None})
    polymers, measurements = describe(state, ids), measurements_of(state, ids)
    slips = {slip.in_words(): slip._asdict() for slip in found_slips(state)}
    rows = []
    for finding in listed:
        polymer_id = finding["polymer_id"]
        values = _values_behind(finding, measurements.get(polymer_id, []))
        rows.append(
            {
                "issue": finding["issue"],
                "id": polymer_id,
                "title": polymers[polymer_id]["title"] if polymer_id in polymers else polymer_id,
                "detail": None if values else _short(finding["detail"]),
                "values": values,
                "slip": slips.get(finding["detail"]),
            }
        )
    return {"rows": rows, "totals": list(totals.items())}


def _values_behind(finding: Item, measurements: list[Item]) -> list[Item]:
    """Samples disagree only under equal conditions. So those stand together, the widest ratio first."""
    if finding["issue"] == "Tg above Tm":
        return [each for each in measurements if each["property"] in ("tg", "tm")]
    if finding["issue"] != "samples disagree":
        return []
    replicates = defaultdict(list)
    for each in sorted(measurements, key=lambda each: each["value"]):
        if finding["detail"].startswith(f"{each['property']}: "):
            replicates[repr(each.get("conditions"))].append(each)
    groups = sorted((group for group in replicates.values() if len(group) > 1), key=_spread, reverse=True)
    return [each for group in groups for each in group]


def _spread(group: list[Item]) -> float:
    low, high = group[0]["value"], group[-1]["value"]
    return (high - low) / (min(abs(low), abs(high)) or 1e-300)


def rejects(state: State) -> Item:
    """The first rejects as text, and a count of all of them by cause."""
    with connect(state, "rejects") as connection:
        first = f"SELECT source, sheet, source_row, raw, reason FROM rejects ORDER BY ALL LIMIT {_MOST_ROWS}"
        rows = [dict(zip(_FIELDS, map(_short, row), strict=True)) for row in connection.sql(first).fetchall()]
        causes = connection.sql("SELECT cause, count(*) AS n FROM rejects GROUP BY 1 ORDER BY 2 DESC, 1").fetchall()
    return {"rows": rows, "totals": causes}


def _short(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"
