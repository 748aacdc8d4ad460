"""The report's counts, histograms and tables. Unlike the map, these cover every polymer."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.inspection.check import check
from unipoly_store.schemas.differences import is_difference
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect

_MOST_ROWS = 500
_MOST_CHARACTERS = 300


def summary(state: State) -> dict[str, Any]:
    return {"polymers": state.count("polymers"), "model": state.space.model_name, "model_id": state.space.model_id}


def medians(state: State) -> pa.Table:
    """``polymer_id``, ``property``, ``median`` and ``varies_with``, with the built-in properties first."""
    with connect(state, "property_stats") as connection:
        query = """SELECT polymer_id, property, median, varies_with FROM property_stats
                   ORDER BY list_position(?, property)"""
        return connection.sql(query, params=[list(state.catalog.properties)]).to_arrow_table()


def distributions(state: State, values: pa.Table) -> list[dict[str, Any]]:
    """For each property with values, a histogram of the polymers' medians, of their log10 if it is logarithmic."""
    histograms = []
    for name in values["property"].unique().to_pylist():
        entry = state.catalog.properties[name]
        measured = values.filter(pc.field("property") == name)["median"].to_numpy()
        bins = int(np.clip(1.5 * np.sqrt(len(measured)), 5, 60))
        counts, edges = np.histogram(np.log10(measured) if entry.log else measured, bins)
        histogram = {"counts": counts.tolist(), "edges": edges.tolist(), "median": float(np.median(measured))}
        scale = {"unit": entry.unit, "log": entry.log, "difference": is_difference(name)}
        histograms.append({"name": name, **scale, "n": len(measured), **histogram})
    return histograms


def _listing(table: pa.Table, total: int) -> dict[str, Any]:
    """The first rows of a table as text, and how many there are in all."""
    rows = [["" if cell is None else str(cell) for cell in row.values()] for row in table[:_MOST_ROWS].to_pylist()]
    short = [[cell if len(cell) <= _MOST_CHARACTERS else f"{cell[:_MOST_CHARACTERS]}…" for cell in row] for row in rows]
    return {"columns": table.column_names, "rows": short, "total": total}


def conflicts(store: Database) -> dict[str, Any]:
    found = check(store).select(["issue", "name", "smiles", "detail"])
    return _listing(found, found.num_rows)


def rejects(state: State) -> dict[str, Any]:
    """The first rejects, and a count of all of them by cause."""
    with connect(state, "rejects") as connection:
        first = connection.sql(
            f"SELECT source, source_row AS row, raw, reason FROM rejects ORDER BY ALL LIMIT {_MOST_ROWS}"
        ).to_arrow_table()
        causes = connection.sql("SELECT cause, count(*) AS n FROM rejects GROUP BY 1 ORDER BY 2 DESC, 1").fetchall()
    return _listing(first, state.count("rejects")) | {"causes": causes}
