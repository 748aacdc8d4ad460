"""Finding damage in a store, and conflicts in its data."""

from typing import TYPE_CHECKING

import pyarrow as pa

from unipoly_store.inspection.conflicts import CONFLICTS
from unipoly_store.inspection.damage import all_damage
from unipoly_store.storage.database import Database
from unipoly_store.storage.repair import repair_store
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect

if TYPE_CHECKING:
    from unipoly_store.learning.slips import Slip

_SCHEMA = pa.schema([(name, pa.string()) for name in ("kind", "issue", "polymer_id", "smiles", "name", "detail")])

# Each query gives a polymer_id and a detail.
_INTEGRITY = {
    "polymer stored twice": "SELECT min(polymer_id), key FROM stored_polymers GROUP BY key HAVING count(*) > 1",
    "no single set of vectors": """
        SELECT polymer_id, format('{} sets; run embed', count(vectors.polymer_id))
        FROM stored_polymers LEFT JOIN stored_embeddings AS vectors USING (polymer_id)
        GROUP BY polymer_id HAVING count(vectors.polymer_id) != 1""",
    "rows without a polymer": """
        SELECT DISTINCT polymer_id, place FROM (
            SELECT polymer_id, 'measurements' AS place FROM stored_reports
            UNION ALL SELECT polymer_id, 'entries' FROM stored_entries
            UNION ALL SELECT polymer_id, 'embeddings' FROM stored_embeddings
            UNION ALL SELECT polymer_id, 'predictions' FROM stored_predictions
        ) ANTI JOIN stored_polymers USING (polymer_id)""",
    "measurement stored twice": """
        SELECT polymer_id, property FROM stored_reports
        GROUP BY polymer_id, property, source_id, measurement_id HAVING count(*) > 1""",
    "unknown source or property": """
        SELECT DISTINCT polymer_id, property FROM stored_reports
        WHERE source_id NOT IN (SELECT source_id FROM stored_sources)
           OR property NOT IN (SELECT property FROM stored_properties)""",
}


def check(store: Database, *, repair: bool = False) -> pa.Table:
    """List what is wrong, one finding a row. No rows means that nothing is.

    ``kind`` is "integrity" for damage to the store, and "conflict" for data that disagree: samples of one polymer that
    differ widely, a value that looks mistyped, Tg above Tm, or one name on two structures. ``repair`` first rebuilds
    what can be rebuilt without loss: the catalog, indexes, and the tables that LanceDB reads.
    """
    if repair:
        repair_store(store)
    damage = [{"kind": "integrity", "issue": "damaged files", "detail": each.detail} for each in all_damage(store)]
    return pa.Table.from_pylist(damage, _SCHEMA) if damage else data_findings(store.read())


def data_findings(state: State) -> pa.Table:
    """The findings of ``check`` that lie in the tables' contents."""
    findings = [
        f"SELECT '{kind}' AS kind, '{issue}' AS issue, * FROM ({query}) AS found(polymer_id, detail)"
        for kind, queries in (("integrity", _INTEGRITY), ("conflict", CONFLICTS))
        for issue, query in queries.items()
    ]
    findings.append("FROM slips")
    with connect(state) as connection:
        connection.register("slips", _slips(state))
        result = connection.sql(f"""
            SELECT {", ".join(_SCHEMA.names)} FROM ({" UNION ALL ".join(findings)})
            LEFT JOIN (SELECT polymer_id, smiles, name FROM polymers) USING (polymer_id)
            ORDER BY kind DESC, issue, detail, polymer_id
        """)
        return result.to_arrow_table()


def found_slips(state: State) -> "list[Slip]":
    """The labels that ``train`` would leave out. A store that lacks vectors has other findings, and none of these."""
    from unipoly_store.learning.problem import likely_slips

    is_whole = state.count("embeddings") == state.count("polymers") > 0
    return state.cached("slips", lambda: likely_slips(state)) if is_whole else []


def _slips(state: State) -> pa.Table:
    rows = [
        {"kind": "conflict", "issue": "likely slip", "polymer_id": slip.polymer_id, "detail": slip.in_words()}
        for slip in found_slips(state)
    ]
    return pa.Table.from_pylist(rows, _SCHEMA).select(["kind", "issue", "polymer_id", "detail"])
