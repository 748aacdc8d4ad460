"""The polymers on the report's map, and what they are called."""

from collections.abc import Sequence
from functools import cache, lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.library.polymers import KnownPolymer, all_polymers, known_polymer
from unipoly.records import has_several_units
from unipoly_store.report.measurements import Item
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect

_QUERY = """
SELECT polymer_id AS id, smiles, names, list_filter(spellings, lambda each: each != smiles) AS spellings,
       polymer_classes AS classes, kind, formula, caption, caption_source, key
FROM polymers JOIN (SELECT polymer_id, key FROM stored_polymers) USING (polymer_id)
"""


def choose_ids(state: State, most: int) -> list[str]:
    """Polymers with measurements first. An id is a hash, so taking the lowest is a fair and repeatable sample."""
    ids = state.table("polymers", ["polymer_id"])
    measured = state.table("reports", ["polymer_id"])[0].unique().cast(pa.string())
    ids = ids.append_column("measured", pc.is_in(ids[0], measured))
    return ids.sort_by([("measured", "descending"), ("polymer_id", "ascending")])[0][:most].to_pylist()


def describe(state: State, ids: Sequence[str]) -> dict[str, Item]:
    """By id, in this order, each polymer that is still stored. ``library`` lists the library's names for it."""
    with connect(state, "polymers", ids=set(ids)) as connection:
        rows = {row["id"]: row for row in connection.sql(_QUERY).to_arrow_table().to_pylist()}
    for row in rows.values():
        known = _library().get(row.pop("key"))
        row["library"] = [*known.names, *known.abbreviations] if known else []
        own = [*row["names"], *row["library"]]
        row["title"] = (
            own[0] if own else line_name(row["smiles"]) if has_several_units(row["smiles"]) else row["smiles"]
        )
    return {polymer_id: rows[polymer_id] for polymer_id in ids if polymer_id in rows}


@cache
def _library() -> dict[str, KnownPolymer]:
    """By key. Stored keys are canonical already, so this spares thousands of calls to RDKit."""
    return {polymer.key: polymer for polymer in reversed(all_polymers())}


@lru_cache(maxsize=4096)
def line_name(line: str) -> str:
    """A SMILES, or a line of several units, with each unit that the library knows replaced by its name."""
    if has_several_units(line):
        return " ".join(line_name(word) if "*" in word else word for word in line.split(" "))
    known = known_polymer(line)
    return known.name if known else line
