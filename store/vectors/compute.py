"""Running featurisation and the store's model, and refusing to when the results would not match the stored ones."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from unipoly.embedding.stream import embed_records
from unipoly.errors import UnipolyError
from unipoly.models.modalities import KNOWLEDGE, VECTORS, needs_caption, needs_conformer
from unipoly.records import Job
from unipoly.support.batching import batched
from unipoly_store.schemas.tables import VECTOR_COLUMNS
from unipoly_store.storage.catalog import Space
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import FEATURE_COLUMNS, embedding_rows, feature_rows, matrix, stored_jobs

if TYPE_CHECKING:
    from unipoly.embedding.embedder import Embedder

_FEATURES_AT_ONCE = 4096
_PROBES = 6
_PROBE_COSINE = 0.995  # Leaves room for mixed precision on a GPU.


@lru_cache(maxsize=2)
def load_embedder(folder: Path, device: str) -> "Embedder":
    """A model that stays loaded between calls. Only for folders named by their content, as a store's are."""
    from unipoly.embedding.embedder import Embedder

    return Embedder(folder, device=device)


def store_embedder(state: State, device: str = "auto", wanted: Sequence[str] = VECTORS) -> "Embedder":
    """The store's active model, once probes have shown that it still gives the stored values of what is ``wanted``."""
    embedder = load_embedder(state.model_folder(), device)
    probed = "drift", device, frozenset(wanted) & {*VECTORS, "caption_vec"}
    if state.cached(probed, lambda: has_drifted(state, state.space, embedder, wanted)):
        raise UnipolyError(
            "This software version gives other vectors than the stored ones, so the two cannot be compared. "
            "Run 'unipoly-store embed' to recompute them."
        )
    return embedder


def has_drifted(state: State, space: Space, embedder: "Embedder", wanted: Sequence[str] = VECTORS) -> bool:
    """Embed a few stored polymers again and compare. This catches changes in RDKit, torch and our own code alike."""
    from unipoly.featurise.many import featurise_many

    if embedder.model_id != space.model_id:
        return True
    dataset = state.dataset(space.table)
    if dataset is None or not (size := dataset.count_rows()):
        return False
    stored = dataset.take(np.unique(np.linspace(0, size - 1, _PROBES, dtype=int)).tolist())
    ids = stored["polymer_id"].to_pylist()
    records = list(featurise_many(stored_jobs(state, ids)))
    fresh = embedding_rows(space, ids, records, embedder.compute(records, wanted))
    if any(not fresh[name].equals(stored[name]) for name in ("bits", "count_keys")):
        return True
    if not np.allclose(matrix(fresh["descriptors"]), matrix(stored["descriptors"]), rtol=1e-2, atol=1e-2):
        return True
    compared = (name for name in VECTOR_COLUMNS if name in fresh.column_names)
    return any((_cosine(matrix(fresh[name]), matrix(stored[name])) < _PROBE_COSINE).any() for name in compared)


def vectors_for(
    state: State, canonicals: Sequence[str], columns: Sequence[str], *, device: str = "auto", workers: int | None = None
) -> pa.Table:
    """``polymer_id`` and these embeddings columns for each ``Polymer.key``, in order. Nothing is written.

    A stored polymer gives its stored row. Any other is computed with an offline caption, and has a null id.
    """
    columns = list(dict.fromkeys(["polymer_id", *columns]))
    ids = find_ids(state, canonicals)
    new = [smiles for smiles in dict.fromkeys(canonicals) if smiles not in ids]
    parts = [state.rows("embeddings", list(ids.values()), columns)]
    if new:
        parts += (rows.select(columns) for rows in _computed(state, new, columns, device, workers))
    position = {smiles: index for index, smiles in enumerate([*ids, *new])}
    return pa.concat_tables(parts).take(pa.array([position[smiles] for smiles in canonicals], pa.int64()))


def _computed(
    state: State, keys: Sequence[str], columns: Sequence[str], device: str, workers: int | None
) -> Iterator[pa.Table]:
    """Rows with at least these columns, for which no more is computed than they need."""
    from unipoly.featurise.features import features_of
    from unipoly.featurise.many import featurise_many

    embedder = store_embedder(state, device, columns)
    if FEATURE_COLUMNS.issuperset(columns):
        teachers = embedder.teachers if KNOWLEDGE in columns else None
        for batch in batched(keys, _FEATURES_AT_ONCE):
            features = features_of(batch, workers)
            yield feature_rows(state.space, features, teachers(features) if teachers else None)
        return
    caption, conformer = needs_caption(columns), needs_conformer(columns)
    records = featurise_many((Job.only(each, caption=caption, conformer=conformer) for each in keys), workers)
    for chunk, vectors in embed_records(records, embedder, columns):
        yield embedding_rows(state.space, [None] * len(chunk), chunk, vectors)


def _cosine(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return (one * other).sum(axis=1) / (np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1))
