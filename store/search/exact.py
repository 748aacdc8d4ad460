"""Exact nearest neighbours. A small store's vectors stay in memory between searches, and a large one's stream."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import matrix

MAX_ROWS_IN_MEMORY = 250_000  # 256 MB of vectors
_ROWS_AT_ONCE = 32_768
_SCORES_AT_ONCE = 8_000_000


class Hits(NamedTuple):
    """Polymers and their scores, best first."""

    ids: list[str]
    scores: list[float]


def exact_nearest(state: State, column: str, queries: np.ndarray, k: int, allowed: pa.Array | None) -> list[Hits]:
    """The ``k`` nearest among ``allowed`` ids (None: all) to each query: by Tanimoto on ``bits``, else by cosine.

    ``queries`` is float [queries, d] or, for ``bits``, packed uint8 [queries, 128]. Time is queries × rows × d.
    """
    score: Callable[[np.ndarray, np.ndarray], np.ndarray] = _tanimoto if column == "bits" else _cosine
    found = [Hits([], []) for _ in queries]
    for ids, stored in _parts(state, column, allowed):
        step = max(1, _SCORES_AT_ONCE // max(1, len(ids)))
        blocks = (score(queries[start : start + step], stored) for start in range(0, len(queries), step))
        latest = (best(ids, scores, k) for block in blocks for scores in block)
        found = [_merged(earlier, later, k) for earlier, later in zip(found, latest, strict=True)]
    return found


def best(ids: pa.Array, scores: np.ndarray, k: int) -> Hits:
    """The ``k`` highest scores. Equal ones keep the order of ``ids``."""
    candidates = np.arange(len(scores))
    if k < len(scores):
        candidates = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    top = candidates[np.argsort(-scores[candidates], kind="stable")[:k]]
    return Hits(ids.take(top).to_pylist(), scores[top].tolist())


def _merged(earlier: Hits, later: Hits, k: int) -> Hits:
    if not earlier.ids:
        return later
    return best(pa.array(earlier.ids + later.ids), np.array(earlier.scores + later.scores), k)


def _parts(state: State, column: str, allowed: pa.Array | None) -> Iterator[tuple[pa.Array, np.ndarray]]:
    """The allowed ids and their rows: from memory for a small table, else read part by part."""
    dataset, columns = state.dataset("embeddings"), ["polymer_id", column]
    if dataset is None or dataset.count_rows() <= MAX_ROWS_IN_MEMORY:
        ids, stored = state.cached(("matrix", column), lambda: _arrays(state.table("embeddings", columns)))
        if allowed is not None:
            keep = pc.is_in(ids, allowed)
            ids, stored = ids.filter(keep), stored[keep.to_numpy(zero_copy_only=False)]
        yield ids, stored
    elif allowed is None:
        yield from map(_arrays, dataset.to_batches(columns, batch_size=_ROWS_AT_ONCE, fragment_readahead=1))
    else:
        positions = pc.indices_nonzero(pc.is_in(dataset.to_table(["polymer_id"])[0], allowed))
        for start in range(0, len(positions), _ROWS_AT_ONCE):
            yield _arrays(dataset.take(positions[start : start + _ROWS_AT_ONCE], columns))


def _arrays(rows: pa.Table | pa.RecordBatch) -> tuple[pa.Array, np.ndarray]:
    ids, vectors = pa.table(rows).drop_null().columns
    stored = matrix(vectors)
    return ids.combine_chunks(), stored.view(np.uint64) if stored.dtype == np.uint8 else _unit(stored)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]


def _cosine(queries: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """q · x / |q| as [queries, rows], for ``queries`` [queries, d] and unit vectors ``stored`` [rows, d]."""
    return _unit(queries) @ stored.T


def _tanimoto(queries: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """Shared bits over the bits in either, |a & b| / (|a| + |b| - |a & b|), as [queries, rows].

    ``queries`` is uint8 [queries, 128], and ``stored`` the same packing seen as uint64 [rows, 16].
    """
    sizes = np.bitwise_count(stored).sum(axis=1)
    scores = np.empty((len(queries), len(stored)))
    for row, query in enumerate(queries.view(np.uint64)):
        shared = np.bitwise_count(stored & query).sum(axis=1)
        scores[row] = shared / np.maximum(1, sizes + np.bitwise_count(query).sum() - shared)
    return scores
