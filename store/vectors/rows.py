"""Between the model's arrays and the store's Arrow rows."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.models.modalities import KNOWLEDGE
from unipoly.records import Conformer, Descriptors, Features, Job, Record, has_several_units
from unipoly.support.batching import batched
from unipoly_store.schemas.tables import SCHEMAS, VECTOR_COLUMNS, embeddings_schema
from unipoly_store.storage.catalog import Space
from unipoly_store.storage.state import State

FEATURE_COLUMNS = frozenset(("polymer_id", "descriptors", "count_keys", "count_values", KNOWLEDGE))
"""Those of the embeddings table that need no more than ``Features``."""
_IN_ITS_UNITS = Conformer(np.empty(0, np.uint8), np.empty((0, 3), np.float32))


def polymer_rows(
    ids: Sequence[str], lines: Sequence[str], records: Sequence[Record], caption_sources: Sequence[str]
) -> pa.Table:
    conformers = [_IN_ITS_UNITS if record.pieces and record.has_geometry else record.conformer for record in records]
    columns = {
        "polymer_id": ids,
        "smiles": lines,
        "key": [record.smiles for record in records],
        "formula": [record.formula for record in records],
        "derived_class": [record.polymer_class for record in records],
        "caption": [record.caption for record in records],
        "caption_source": caption_sources,
        "atomic_numbers": [conformer and conformer.numbers for conformer in conformers],
        "positions": [conformer and conformer.positions.ravel() for conformer in conformers],
    }
    return pa.table(columns, SCHEMAS["polymers"])


def embedding_rows(
    space: Space, ids: Sequence[str | None], records: Sequence[Record], vectors: Mapping[str, np.ndarray]
) -> pa.Table:
    """Rows of a space's table, without the columns that ``vectors`` lacks."""
    columns = {"bits": _fixed(np.stack([record.bits for record in records]))}
    no_geometry = np.array([not record.has_geometry for record in records])
    for name in (*VECTOR_COLUMNS, "caption_vec"):
        if name in vectors:
            columns[name] = _finite(vectors[name], records, no_geometry & (name == "geometry_vec"))
    return _rows(space, _feature_columns(space, ids, records, vectors.get(KNOWLEDGE)) | columns)


def feature_rows(space: Space, features: Sequence[Features], knowledge: np.ndarray | None) -> pa.Table:
    """The ``FEATURE_COLUMNS`` of such rows, for polymers that have no id."""
    return _rows(space, _feature_columns(space, [None] * len(features), features, knowledge))


def _feature_columns(
    space: Space, ids: Sequence[str | None], features: Sequence[Features], knowledge: np.ndarray | None
) -> dict[str, pa.Array]:
    bounds = np.cumsum([0, *(len(each.counts.keys) for each in features)], dtype=np.int32)
    columns = {
        "polymer_id": pa.array(ids, pa.string()),
        "descriptors": _fixed(Descriptors.stack([each.descriptors for each in features], space.descriptor_names)),
        "count_keys": pa.ListArray.from_arrays(bounds, np.concatenate([each.counts.keys for each in features])),
        "count_values": pa.ListArray.from_arrays(bounds, np.concatenate([each.counts.values for each in features])),
    }
    if knowledge is not None:
        columns[KNOWLEDGE] = _finite(knowledge, features, np.zeros(len(features), bool))
    return columns


def _rows(space: Space, columns: dict[str, pa.Array]) -> pa.Table:
    caption_size = columns["caption_vec"].type.list_size if "caption_vec" in columns else 1
    schema = embeddings_schema(caption_size, len(space.descriptor_names), len(space.subjects))
    return pa.table(columns, pa.schema([field for field in schema if field.name in columns]))


def matrix(column: pa.ChunkedArray | pa.Array) -> np.ndarray:
    """A column of fixed-size lists as an ``[n, size]`` array. A null vector becomes a row of NaN."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    values = array.flatten().to_numpy().reshape(-1, array.type.list_size)
    if not array.null_count:
        return values
    filled = np.full((len(array), array.type.list_size), np.nan, values.dtype)
    filled[array.is_valid().to_numpy(zero_copy_only=False)] = values
    return filled


def stored_jobs(state: State, ids: Sequence[str]) -> Iterator[Job]:
    """Jobs that featurise stored polymers again, in order, from their stored captions and conformers."""
    for batch in batched(ids, 4096):
        rows = state.rows("polymers", batch, ["smiles", "key", "caption", "atomic_numbers", "positions"])
        others = (column.to_numpy() for column in rows.columns[2:])
        for smiles, caption, numbers, positions in zip(canonical_texts(rows), *others, strict=True):
            conformer = None if numbers is None else Conformer(numbers.copy(), positions.reshape(-1, 3).copy())
            yield Job(smiles, caption=caption, conformer=conformer, make_conformer=False)


def canonical_text(smiles: str, key: str) -> str:
    """What models know a stored polymer by. One unit keeps its stored SMILES, which its conformer follows."""
    return key if has_several_units(key) else smiles


def canonical_texts(rows: pa.Table) -> list[str]:
    """The same for rows that have ``smiles`` and ``key``."""
    return list(map(canonical_text, rows["smiles"].to_pylist(), rows["key"].to_pylist()))


def _fixed(values: np.ndarray, missing: np.ndarray | None = None) -> pa.Array:
    mask = pa.array(missing) if missing is not None and missing.any() else None
    return pa.FixedSizeListArray.from_arrays(pa.array(values.ravel()), values.shape[1], mask=mask)


def _finite(vectors: np.ndarray, records: Sequence[Features], missing: np.ndarray) -> pa.Array:
    broken = np.flatnonzero(~np.isfinite(vectors).all(axis=1) & ~missing)
    if broken.size:
        raise UnipolyError(
            f"The model gave no finite vector for {records[broken[0]].smiles}. Try --device cpu, or another model."
        )
    return _fixed(np.nan_to_num(vectors), missing)
