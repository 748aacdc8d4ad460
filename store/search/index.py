"""Nearest neighbours at any size, and the indexes that keep a large store quick.

The vector index is an inverted file over the uncompressed ``fused`` vectors. A query reads the partitions nearest to
it, so it may miss a neighbour, but every similarity is exact. Lance scans the rows that an index does not cover yet.
"""

import logging
import math
from itertools import pairwise

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.search.exact import Hits, exact_nearest
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction

logger = logging.getLogger(__name__)

INDEXED_VECTOR = "fused"
MIN_ROWS = 50_000  # Below this, a scan is as quick as an index.
MAX_UNINDEXED = 2_000
PARTITION_SIZE = 512
PROBES = 24
MAX_DEPTH = 1_000  # A longer ranking is made exactly.
_LOOKED_UP = ("polymer_id", "key")
_QUERIES_AT_ONCE = 256


def nearest(state: State, column: str, queries: np.ndarray, k: int, allowed: pa.Array | None) -> list[Hits]:
    """The ``k`` nearest among ``allowed`` ids (None: all) to each query, from the index where that pays.

    A wide filter is applied to a longer ranking. A narrow one, and any query left short of ``k``, is searched exactly.
    """
    dataset = state.dataset("embeddings")
    if dataset is None or column not in state.cached("indexed", lambda: _indexed_rows(dataset)):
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


def refresh_indexes(transaction: Transaction) -> None:
    """Build the indexes of tables that have grown large, and bring them up to date once enough rows are new."""
    for name in list(transaction.catalog.tables):
        dataset = transaction.writable(name)
        if dataset is None or (rows := dataset.count_rows()) < MIN_ROWS:
            continue
        indexed = _indexed_rows(dataset)
        for column in _LOOKED_UP:
            if column in dataset.schema.names and column not in indexed:
                dataset.create_scalar_index(column, "BTREE")
        # The partitions are learned afresh at each power of two, so that they keep their size and follow the data.
        if INDEXED_VECTOR in dataset.schema.names and rows.bit_length() > indexed.get(INDEXED_VECTOR, 0).bit_length():
            _build_vector_index(dataset)
        if rows - min(_indexed_rows(dataset).values(), default=rows) > MAX_UNINDEXED:
            dataset.optimize.optimize_indices()
        transaction.pin(name, dataset)


def _build_vector_index(dataset: lance.LanceDataset) -> None:
    logger.info("Indexing %s vectors.", f"{dataset.count_rows():,}")
    dataset.create_index(
        INDEXED_VECTOR,
        "IVF_FLAT",
        metric="cosine",
        replace=True,
        target_partition_size=PARTITION_SIZE,
        sample_rate=32,
        max_iters=15,
    )


def _indexed_rows(dataset: lance.LanceDataset) -> dict[str, int]:
    """For each column that has an index, how many rows it covers."""
    return {index.field_names[0]: index.num_rows_indexed for index in dataset.describe_indices()}
