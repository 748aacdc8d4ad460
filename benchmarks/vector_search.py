"""Time warm top-10 search over a million vectors against FAISS, and batched search against single calls.

    python benchmarks/vector_search.py STORE WORK

STORE is a store of real polymers, such as ingest_speed.py leaves. The million vectors are derived from its own (see
enlarge.py). Half of the queries are its vectors; the rest are blends of two unrelated ones, which lie in no cluster.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from enlarge import enlarge, unit

from unipoly_store.api import PolymerStore
from unipoly_store.search.nearest import nearest
from unipoly_store.vectors.rows import matrix

K = 10
QUERIES = 200
BATCH = 1000


def warm(function: Callable[[Any], Any], queries: Iterable[Any]) -> tuple[list[Any], float]:
    """Run every query twice; return the second pass's results and its mean milliseconds."""
    queries = list(queries)
    for query in queries:
        function(query)
    start = time.perf_counter()
    results = [function(query) for query in queries]
    return results, 1e3 * (time.perf_counter() - start) / len(queries)


def stored_smiles(store: PolymerStore, count: int) -> list[str]:
    return store.read().table("polymers", ["smiles"])[0][:count].to_pylist()


def compare_batch(name: str, store: PolymerStore) -> float:
    """Print how a batch of stored queries compares with single calls, and return a single call's milliseconds."""
    smiles = stored_smiles(store, BATCH)
    _, single = warm(store.search, smiles)
    _, batch = warm(store.search, [smiles])
    print(
        f"{name}: {len(smiles):,} queries at once {batch:.0f} ms, one by one {single * len(smiles):.0f} ms, "
        f"ratio {single * len(smiles) / batch:.1f}"
    )
    return single


def compare_faiss(store: PolymerStore, real: np.ndarray, hnsw: bool) -> float:
    """Print each method's speed and recall, and return the exact scan's milliseconds."""
    state = store.read()
    table = state.table("embeddings", ["polymer_id", "fused"])
    ids, vectors = table["polymer_id"].to_numpy(), unit(matrix(table["fused"]))
    own, first, second = np.random.default_rng(1).choice(unit(real), (3, QUERIES // 2))
    queries = np.concatenate([own, unit(0.65 * first + 0.35 * second)])[:, None]
    flat = faiss.IndexFlatIP(vectors.shape[1])
    flat.add(vectors)
    truth = ids[flat.search(queries[:, 0], K)[1]]
    _, scan = warm(lambda query: flat.search(query, K), queries[:20])
    print(f"FAISS exact scan: {scan:.1f} ms")

    def report(name: str, search: Callable[[np.ndarray], Iterable[str]]) -> None:
        found, milliseconds = warm(search, queries)
        recall = np.mean([len(set(hits) & set(true)) / K for hits, true in zip(found, truth, strict=True)])
        print(f"{name}: {milliseconds:.2f} ms, {scan / milliseconds:.1f} times as fast, recall@{K} {recall:.3f}")

    report("Our index", lambda query: nearest(state, "fused", query, K, None)[0].ids)
    if hnsw:
        graph = faiss.IndexHNSWFlat(vectors.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
        start = time.perf_counter()
        graph.add(vectors)
        graph.hnsw.efSearch = 128
        report(f"FAISS HNSW (built in {time.perf_counter() - start:.0f} s)", lambda q: ids[graph.search(q, K)[1][0]])
    return scan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("work", type=Path, help="where the large store is built, and found again by later runs")
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--no-hnsw", action="store_true", help="skip FAISS HNSW, which is slow to build")
    arguments = parser.parse_args()
    real = PolymerStore(arguments.store)
    compare_batch(f"{real.read().count('polymers'):,} real polymers", real)

    large = PolymerStore(arguments.work / f"vectors-{arguments.size}.lancedb")
    if not large.exists or large.read().count("embeddings") != arguments.size:
        start = time.perf_counter()
        enlarge(arguments.store, large.path, arguments.size, vectors_only=True)
        print(f"Wrote and indexed {arguments.size:,} rows in {time.perf_counter() - start:.0f} s")
    scan = compare_faiss(large, matrix(real.read().table("embeddings", ["fused"])[0]), not arguments.no_hnsw)
    single = compare_batch(f"{arguments.size:,} rows", large)
    print(
        f"A whole search() call, from SMILES to table: {single:.2f} ms, {scan / single:.1f} times as fast as the scan"
    )


if __name__ == "__main__":
    main()
