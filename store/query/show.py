"""Everything about one polymer."""

import pyarrow as pa

from unipoly.chem.identity import canonical_smiles
from unipoly.errors import UnipolyError
from unipoly_store.query.connection import connect
from unipoly_store.storage.database import Database
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State

_QUERY = """
SELECT *,
    coalesce((SELECT list(s ORDER BY s.property) FROM (
        SELECT property, median, unit, n, std, min, max, conflict FROM property_stats) AS s), []) AS properties,
    coalesce((SELECT list(m ORDER BY m.property, m.source, m.source_row) FROM (
        SELECT property, qualifier, value, unit, raw, conditions, source, source_row FROM measurements) AS m), [])
        AS measurements,
    coalesce((SELECT list(p ORDER BY p.property) FROM (
        SELECT property, value, lower, upper, unit, in_domain FROM predictions) AS p), []) AS predictions
FROM polymers
"""


def show(store: Database, polymer: str) -> pa.Table:
    """One stored polymer, by SMILES, id or name, as one row.

    It has the columns of the ``polymers`` view, and the lists ``properties`` (each median with its count and spread),
    ``measurements`` and ``predictions``.
    """
    state = store.read()
    views = ("polymers", "property_stats", "measurements", "predictions")
    with connect(state, *views, ids=[find_polymer(state, polymer)]) as connection:
        return connection.sql(_QUERY).to_arrow_table()


def find_polymer(state: State, text: str) -> str:
    """The id of the one stored polymer with this structure, id or name."""
    if "*" in text:
        found = list(find_ids(state, [canonical_smiles(text)]).values())
        if not found:
            raise UnipolyError(f"'{text}' is not in the store. 'search --smiles' finds the nearest polymers.")
        return found[0]
    if state.table("polymers", ["polymer_id"], ids=[text]).num_rows:
        return text
    with connect(state, "entries") as connection:
        named = connection.execute(
            """SELECT polymer_id, min(spelling) FROM entries
               WHERE list_contains([lower(name) FOR name IN names], lower(?)) GROUP BY 1 ORDER BY 2""",
            [text.strip()],
        ).fetchall()
    if not named:
        raise UnipolyError(f"No stored polymer is called '{text}'. 'search --name' finds near matches.")
    if len(named) > 1:
        options = ", ".join(f"{spelling} ({polymer_id})" for polymer_id, spelling in named[:5])
        raise UnipolyError(f"{len(named)} structures are called '{text}': {options}. Give the SMILES or the id.")
    return named[0][0]
