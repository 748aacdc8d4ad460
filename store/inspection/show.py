"""Everything about one polymer."""

import pyarrow as pa

from unipoly_store.storage.database import Database
from unipoly_store.views.connection import connect
from unipoly_store.views.finding import find_polymer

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
