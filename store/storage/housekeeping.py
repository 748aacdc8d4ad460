"""Keeping a store compact. It runs after each job that changed something, under the writer's lock."""

import shutil
import time
from datetime import timedelta
from itertools import pairwise
from typing import Any

import lance

from unipoly_store.storage.indexes import refresh_indexes
from unipoly_store.storage.snapshot_files import drop_older_snapshots, saved_catalogs
from unipoly_store.storage.transaction import Transaction

GRACE = timedelta(hours=1)
"""How long replaced data stays on disk, for readers that are still using it."""

_ROWS_PER_FRAGMENT = 100_000
_SPARE_FRAGMENTS = 16
_COMMITS_BETWEEN_TIDYING = 256


def commit_chunk(transaction: Transaction) -> None:
    """Commit one step of a long job. Each version lists every file, so without tidying the cost would be quadratic."""
    transaction.commit()
    if transaction.commits % _COMMITS_BETWEEN_TIDYING == 0:
        tidy(transaction)


def tidy(transaction: Transaction) -> None:
    """Merge small files, refresh indexes, and drop what neither the store nor a snapshot refers to."""
    for name in list(transaction.catalog.tables):
        dataset = transaction.writable(name)
        assert dataset is not None
        if len(dataset.get_fragments()) > dataset.count_rows() // _ROWS_PER_FRAGMENT + _SPARE_FRAGMENTS:
            dataset.optimize.compact_files(target_rows_per_fragment=_ROWS_PER_FRAGMENT, num_threads=1, batch_size=1024)
            transaction.pin(name, dataset)
    transaction.commit()
    refresh_indexes(transaction)
    transaction.commit()
    drop_older_snapshots(transaction.state)
    kept = [transaction.catalog, *saved_catalogs(transaction.state).values()]
    for name in transaction.catalog.tables:
        dataset = transaction.state.dataset(name)
        assert dataset is not None
        _drop_old_versions(dataset, {catalog.tables[name] for catalog in kept if name in catalog.tables})
    _drop_old_heads(transaction, {folder for catalog in kept for folder in catalog.heads.values()})


def _drop_old_versions(dataset: lance.LanceDataset, kept: set[int]) -> None:
    cutoff = time.time() - GRACE.total_seconds()
    versions: list[Any] = dataset.versions()
    replaced_long_ago = [
        old["version"]
        for old, successor in pairwise(versions)
        if successor["timestamp"].timestamp() < cutoff and old["version"] not in kept
    ]
    if replaced_long_ago:
        dataset.cleanup_old_versions(versions=replaced_long_ago, error_if_tagged_old_versions=False)


def _drop_old_heads(transaction: Transaction, kept: set[str]) -> None:
    """Mark each folder that has just fallen out of use, and remove those that were marked long enough ago."""
    for folder in (transaction.path / "heads").glob("*"):
        mark = folder / ".unused"
        if folder.name in kept or not folder.is_dir():
            continue
        if not mark.exists():
            mark.touch()
        elif mark.stat().st_mtime < time.time() - GRACE.total_seconds():
            shutil.rmtree(folder)
