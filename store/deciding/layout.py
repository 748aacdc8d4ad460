"""Reading a result of ``screen`` or ``suggest`` back, to show it to people."""

import json
from typing import Any

import pyarrow as pa

from unipoly_store.learning.wide import predicted_names

SUMMARY = b"unipoly.summary"
"""The key, in a result's metadata, of JSON that says what was asked and how many candidates were looked at."""

OUT_OF_DOMAIN = "out of domain"


def summary_of(table: pa.Table) -> dict[str, Any]:
    return json.loads(table.schema.metadata[SUMMARY])


def unit_of(table: pa.Table, column: str) -> str:
    return (table.field(column).metadata or {}).get(b"unit", b"").decode()


def telling_inputs(table: pa.Table) -> list[str]:
    """The input columns that say something that ``smiles`` does not."""
    names = table.column_names[: summary_of(table)["inputs"]]
    cells = {name: [str(cell) for cell in table[name].slice(0, 100).drop_null().to_pylist()] for name in names}
    return [name for name in names if not all("*" in cell for cell in cells[name]) and name != "polymer_id"]


def telling_results(table: pa.Table) -> list[str]:
    """The columns after the predictions, but for a probability of no want and the Pareto rank of no trade-off."""
    summary = summary_of(table)
    has_wants = any(summary["limits"].get(predicted_names(name)["value"]) for name in summary["heads"])
    idle = ["pareto"] * (len(summary["directions"]) < 2) + ["probability"] * (not has_wants)
    return [
        name for name in table.column_names[summary["inputs"] + 1 + 4 * len(summary["heads"]) :] if name not in idle
    ]


def percent(share: float) -> str:
    """Nothing that a model says is certain."""
    return "under 1%" if share < 0.005 else "over 99%" if share >= 0.995 else f"{share:.0%}"


def in_words(row: dict[str, Any], name: str) -> str:
    """A prediction with its interval, all to the precision that the interval allows: "212 (181 to 243)"."""
    value, lower, upper = (row[predicted_names(name)[part]] for part in ("value", "lower", "upper"))
    if not 1e-3 <= max(abs(lower), abs(upper)) < 1e6 or 0 < 30 * lower < upper:
        return f"{value:.3g} ({lower:.2g} to {upper:.2g})"
    places = next((places for places in range(6) if (upper - lower) * 10**places >= 10), 6)
    return f"{value:z.{places}f} ({lower:z.{places}f} to {upper:z.{places}f})"
