"""Nearest neighbours at any size.

A query of the vector index reads the partitions nearest to it, so it may miss a neighbour, but every similarity is
exact.
"""

import math
from itertools import pairwise

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.search.exact import Hits, exact_nearest
from unipoly_store.storage.indexes import indexed_rows
from unipoly_store.storage.state import State

PROBES = 24
MAX_DEPTH = 1_000  # A longer ranking is made exactly.
_QUERIES_AT_ONCE = 256


def nearest(state: State, column: str, queries: np.ndarray, k: int, allowed: pa.Array | None) -> list[Hits]:
    """The ``k`` nearest among ``allowed`` ids (None: all) to each query, from the index where that pays.

    A wide filter is applied to a longer ranking. A narrow one, and any query left short of ``k``, is searched exactly.
    """
    dataset = state.dataset("embeddings")
    if dataset is None or column not in state.cached("indexed", lambda: indexed_rows(dataset)):
        return exact_nearest(state, column, queries, k, allowed)
    depth = k if allowed is None else math.ceil(3 * k * dataset.count_rows() / max(1, len(allowed)))
    if depth > MAX_DEPTH:
        return exact_nearest(state, column, queries, k, allowed)
    found: list[Hits] = []
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        ranked = _probe(dataset, column, block := queries[start : start + _QUERIES_AT_ONCE], depth)
        found += _first_hits(ranked if allowed is None else _only(ranked, allowed), len(block), k)
    if short := [row for row, hits in enumerate(found) if len(hits.ids) < k]:
        for row, hits in zip(short, exact_nearest(state, column, queries[short], k, allowed), strict=True):
            found[row] = hits
    return found


def _probe(dataset: lance.LanceDataset, column: str, queries: np.ndarray, depth: int) -> pa.Table:
    """``query_index``, ``polymer_id`` and the cosine ``_distance`` of up to ``depth`` rows for each query."""
    probes = PROBES + depth // 10
    request = {"column": column, "q": queries, "k": depth, "metric": "cosine", "nprobes": probes}
    return dataset.to_table(["polymer_id", "_distance"], nearest=request)


def _only(ranked: pa.Table, allowed: pa.Array) -> pa.Table:
    present = allowed.filter(pc.is_in(allowed, ranked["polymer_id"]))  # Hashes the short list, not the long one.
    return ranked.filter(pc.is_in(ranked["polymer_id"], present))


def _first_hits(ranked: pa.Table, queries: int, k: int) -> list[Hits]:
    owners, distances = ranked["query_index"].to_numpy(), ranked["_distance"].to_numpy()
    order = np.lexsort((distances, owners))
    ids, scores = ranked["polymer_id"].to_numpy()[order], 1 - distances[order]
    bounds = np.searchsorted(owners[order], np.arange(queries + 1))
    spans = (slice(start, min(end, start + k)) for start, end in pairwise(bounds))
    return [Hits(ids[span].tolist(), scores[span].tolist()) for span in spans]
