"""Finding damage in a store, and conflicts in its data."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.inspection.conflicts import CONFLICTS
from unipoly_store.schemas.tables import VECTOR_COLUMNS
from unipoly_store.storage.database import Database
from unipoly_store.storage.snapshot_files import saved_catalogs
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import matrix
from unipoly_store.views.connection import connect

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


def check(store: Database) -> pa.Table:
    """List what is wrong, one finding a row. No rows means that nothing is.

    ``kind`` is "integrity" for damage to the store, and "conflict" for data that disagree: samples of one polymer that
    differ widely, Tg above Tm, or one name on two structures.
    """
    state = store.read()
    damage = [{"kind": "integrity", "issue": "damaged files", "detail": detail} for detail in _damage(state)]
    if damage:
        return pa.Table.from_pylist(damage, _SCHEMA)
    findings = [
        f"SELECT '{kind}' AS kind, '{issue}' AS issue, * FROM ({query}) AS found(polymer_id, detail)"
        for kind, queries in (("integrity", _INTEGRITY), ("conflict", CONFLICTS))
        for issue, query in queries.items()
    ]
    with connect(state) as connection:
        result = connection.sql(f"""
            SELECT {", ".join(_SCHEMA.names)} FROM ({" UNION ALL ".join(findings)})
            LEFT JOIN polymers USING (polymer_id) ORDER BY kind DESC, issue, detail, polymer_id
        """)
        return result.to_arrow_table()


def _damage(state: State) -> Iterator[str]:
    """Read every stored byte that the catalog refers to, and open what each snapshot does."""
    for name in state.catalog.tables:
        yield from _table_damage(state, name, scan=True)
    for file, catalog in saved_catalogs(state).items():
        for name in catalog.tables:
            problems = _table_damage(State(state.path, catalog), name, scan=False)
            yield from (f"snapshot {file.stem}: {problem}" for problem in problems)
    for name in state.catalog.heads:
        if not state.head_folder(name).is_dir():
            yield f"the files of the head {name} are missing; train it again"
    yield from _model_damage(state)


def _table_damage(state: State, name: str, *, scan: bool) -> Iterator[str]:
    try:
        dataset = state.dataset(name)
        assert dataset is not None
        dataset.validate()
        for batch in dataset.to_batches(batch_size=4096, batch_readahead=2) if scan else ():
            for column in set(VECTOR_COLUMNS) & set(batch.schema.names):
                if not np.isfinite(matrix(batch[column].drop_null())).all():
                    yield f"{name}: {column} holds values that are not numbers"
    except (UnipolyError, OSError, ValueError) as error:
        yield f"{name}: {str(error).splitlines()[0]}"


def _model_damage(state: State) -> Iterator[str]:
    from unipoly.embedding.embedder import Embedder

    for space in state.catalog.spaces.values():
        try:
            if Embedder(state.model_folder(space)).model_id != space.model_id:
                yield f"the store's copy of the model {space.model_name} has changed"
        except (UnipolyError, OSError) as error:
            yield f"model {space.model_name}: {error}"
