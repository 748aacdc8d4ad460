"""An overview of a store."""

import pyarrow as pa

from unipoly_store.learning.listing import list_heads
from unipoly_store.storage.database import Database
from unipoly_store.storage.snapshot_files import saved_catalogs
from unipoly_store.views.connection import connect
from unipoly_store.views.definitions import view_definitions

_BETTER_MODEL = "This release has a better model. To switch to it, run 'unipoly-store embed', and train again."
_PROPERTIES = """
SELECT property, unit, count(DISTINCT polymer_id) AS polymers,
       count(DISTINCT (measurement_id, family)) AS measurements
FROM stored_reports JOIN stored_properties USING (property) GROUP BY ALL ORDER BY property
"""
_SOURCES = """
SELECT name AS source, count(DISTINCT polymer_id) AS polymers
FROM stored_sources LEFT JOIN stored_entries USING (source_id) GROUP BY source_id, name ORDER BY source_id
"""


def info(store: Database) -> pa.Table:
    """The store as one row: its counts and model, and the lists ``properties``, ``sources`` and ``heads``."""
    state = store.read()
    with connect(state, "property_stats", "entries") as connection:
        properties, sources = (connection.sql(q).to_arrow_table().to_pylist() for q in (_PROPERTIES, _SOURCES))
    space = state.catalog.spaces.get(state.catalog.active_space or "")
    row = {
        "path": str(state.path),
        "format_version": state.catalog.format_version,
        "polymers": state.count("polymers"),
        "measurements": sum(entry["measurements"] for entry in properties),
        "rejects": state.count("rejects"),
        "model": space and space.model_name,
        "model_id": space and space.model_id,
        "better_model": _BETTER_MODEL if space and space.is_superseded else None,
        "views": list(view_definitions(state.catalog)),
        "snapshots": [file.stem for file in saved_catalogs(state)],
        "properties": properties,
        "sources": sources,
        "heads": list_heads(state).to_pylist(),
    }
    return pa.Table.from_pylist([row])
