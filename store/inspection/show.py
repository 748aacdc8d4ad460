"""Everything about one polymer."""

import pyarrow as pa

from unipoly_store.overview.finding import find_polymer
from unipoly_store.overview.session import session
from unipoly_store.storage.database import Database

_QUERY = """
SELECT *,
    coalesce((SELECT list(s ORDER BY s.property) FROM (
        SELECT property, median, unit, n, std, min, max, conflict, varies_with FROM property_stats) AS s), [])
        AS properties,
    coalesce((SELECT list(m ORDER BY m.property, m.source, m.source_row) FROM (
        SELECT property, qualifier, value, unit, raw, conditions, source, source_row FROM measurements) AS m), [])
        AS measurements,
    coalesce((SELECT list(p ORDER BY p.property) FROM (
        SELECT property, value, lower, upper, unit, in_domain, conditions FROM predictions) AS p), [])
        AS predictions,
    coalesce((SELECT list(c ORDER BY c.mass_fraction DESC, c.smiles) FROM (
        SELECT smiles, mole_fraction, mass_fraction FROM components) AS c), []) AS components
FROM polymers
"""


def show(store: Database, polymer: str) -> pa.Table:
    """One stored polymer, by SMILES, id or name, as one row.

    It has the columns of the ``polymers`` view, and the lists ``properties`` (each median with its count and spread),
    ``measurements``, ``predictions`` and ``components``.
    """
    state = store.read()
    views = ("polymers", "property_stats", "measurements", "predictions", "components")
    with session(state, *views, ids=[find_polymer(state, polymer)]) as connection:
        return connection.sql(_QUERY).to_arrow_table()
