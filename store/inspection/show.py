"""Everything about one polymer."""

import pyarrow as pa

from unipoly.library.polymers import UNITS, KnownPolymer, known_polymer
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

_TEXT = pa.string()
_VALUE = pa.struct([("property", _TEXT), ("value", pa.float64()), ("unit", _TEXT), ("origin", _TEXT)])
_LIBRARY = pa.schema(
    [
        ("library_origin", _TEXT),
        ("library_name", _TEXT),
        ("library_other_names", pa.list_(_TEXT)),
        ("library_uses", pa.list_(_TEXT)),
        ("library_character", _TEXT),
        ("library_values", pa.list_(_VALUE)),
    ]
)


def show(store: Database, polymer: str) -> pa.Table:
    """One stored polymer, by SMILES, name, library name, id or an id from its file, as one row.

    It has the columns of the ``polymers`` view, and the lists ``properties`` (each median with its count and spread),
    ``measurements``, ``predictions`` and ``components``. The columns that start with ``library_`` hold what the
    model-compiled library says of this structure, and are null if it is not there.
    """
    state = store.read()
    views = ("polymers", "property_stats", "measurements", "predictions", "components")
    with session(state, *views, ids=[find_polymer(state, polymer, to_read=True)]) as connection:
        stored = connection.sql(_QUERY).to_arrow_table()
    known = known_polymer(stored["smiles"][0].as_py())
    library = pa.Table.from_pylist([_library_row(known) if known else {}], _LIBRARY)
    return pa.Table.from_arrays([*stored.columns, *library.columns], [*stored.column_names, *_LIBRARY.names])


def _library_row(known: KnownPolymer) -> dict[str, object]:
    return {
        "library_origin": "model-compiled",
        "library_name": known.name,
        "library_other_names": [*known.abbreviations, *known.names[1:]],
        "library_uses": known.uses,
        "library_character": known.character or None,
        "library_values": [
            {"property": name, "value": value, "unit": UNITS[name], "origin": "model-compiled, not measured"}
            for name, value in known.values.items()
        ],
    }
