"""Exact nearest neighbours, from arrays that stay in memory between searches."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import matrix

_SCORES_AT_ONCE = 8_000_000


class Hits(NamedTuple):
    """Polymers and their scores, best first."""

    ids: list[str]
    scores: list[float]


def exact_nearest(state: State, column: str, queries: np.ndarray, k: int, allowed: pa.Array | None) -> list[Hits]:
    """The ``k`` nearest among ``allowed`` ids (None: all) to each query: by Tanimoto on ``bits``, else by cosine."""
    ids, stored = state.cached(("matrix", column), lambda: _load(state, column))
    if allowed is not None:
        keep = pc.is_in(ids, allowed)
        ids, stored = ids.filter(keep), stored[keep.to_numpy(zero_copy_only=False)]
    score: Callable[[np.ndarray, np.ndarray], np.ndarray] = _tanimoto if column == "bits" else _cosine
    step = max(1, _SCORES_AT_ONCE // max(1, len(ids)))
    blocks = (score(queries[start : start + step], stored) for start in range(0, len(queries), step))
    return [best(ids, scores, k) for block in blocks for scores in block]


def best(ids: pa.Array, scores: np.ndarray, k: int) -> Hits:
    """The ``k`` highest scores. Equal ones keep the order of ``ids``."""
    candidates = np.arange(len(scores))
    if k < len(scores):
        candidates = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    top = candidates[np.argsort(-scores[candidates], kind="stable")[:k]]
    return Hits(ids.take(top).to_pylist(), scores[top].tolist())


def _load(state: State, column: str) -> tuple[pa.Array, np.ndarray]:
    table = state.table("embeddings", ["polymer_id", column]).drop_null()
    stored = matrix(table[column])
    return table["polymer_id"].combine_chunks(), stored.view(np.uint64) if column == "bits" else _unit(stored)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]


def _cosine(queries: np.ndarray, stored: np.ndarray) -> np.ndarray:
    return _unit(queries) @ stored.T


def _tanimoto(queries: np.ndarray, stored: np.ndarray) -> np.ndarray:
    sizes = np.bitwise_count(stored).sum(axis=1)
    scores = np.empty((len(queries), len(stored)))
    for row, query in enumerate(queries.view(np.uint64)):
        shared = np.bitwise_count(stored & query).sum(axis=1)
        scores[row] = shared / np.maximum(1, sizes + np.bitwise_count(query).sum() - shared)
    return scores
