"""Keeping a store compact, and its mirror current. It runs at the end of each job, under the writer's lock."""

import logging
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from unipoly_store.storage import leases
from unipoly_store.storage.disk.checksums import faults
from unipoly_store.storage.disk.history import drop_old_versions
from unipoly_store.storage.disk.tables import listed_versions, mirror_path, row_files, tables_folder
from unipoly_store.storage.errors import first_line, is_failure
from unipoly_store.storage.indexes import refresh_indexes
from unipoly_store.storage.mirror import publish
from unipoly_store.storage.snapshot_files import snapshot_catalogs
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction

logger = logging.getLogger(__name__)

GRACE = timedelta(hours=1)
"""How long replaced data stays on disk, for readers that hold no lease, such as plain LanceDB."""

_ROWS_PER_FRAGMENT = 100_000
_SPARE_FRAGMENTS = 16
_COMMITS_BETWEEN_TIDYING = 256


def commit_chunk(transaction: Transaction) -> None:
    """Commit one step of a long job. Each version lists every file, so without tidying the cost would be quadratic."""
    transaction.commit()
    if transaction.commits % _COMMITS_BETWEEN_TIDYING == 0:
        tidy(transaction)


def tidy(transaction: Transaction) -> None:
    """Merge small files, refresh indexes and the mirror, and drop what no state in use refers to."""
    for name in list(transaction.catalog.tables):
        with _chore(f"tidy the table {name}"):
            _compact(transaction, name)
            refresh_indexes(transaction, name)
    transaction.commit()
    refresh_mirror(transaction.state)
    with _chore("delete replaced data"):
        _drop_unused(transaction.state)


def refresh_mirror(state: State) -> None:
    """Show a committed state to plain LanceDB."""
    for folder in tables_folder(state.path).glob("*"):
        with _chore(f"refresh {folder.name}.lance for LanceDB"):
            publish(state, folder.name)


@contextmanager
def _chore(what: str) -> Iterator[None]:
    """The job's own work is committed. Damage to a table that it did not need must not make it fail."""
    try:
        yield
    except BaseException as error:
        if not is_failure(error):
            raise
        logger.warning("Could not %s (%s). Run 'unipoly-store check'.", what, first_line(error))


def _compact(transaction: Transaction, name: str) -> None:
    dataset = transaction.writable(name)
    assert dataset is not None
    fragments = dataset.get_fragments()
    if len(fragments) > dataset.count_rows() // _ROWS_PER_FRAGMENT + _SPARE_FRAGMENTS:
        merged = (fragment for fragment in fragments if fragment.count_rows() < _ROWS_PER_FRAGMENT)
        for file, fault in faults(transaction.state.table_folder(name), row_files(merged)).items():
            raise OSError(f"{file} {fault}")  # Merging it would give damaged rows a good checksum.
        dataset.optimize.compact_files(target_rows_per_fragment=_ROWS_PER_FRAGMENT, num_threads=1, batch_size=1024)
        transaction.pin(name, dataset)


def _drop_unused(state: State) -> None:
    catalogs = [state.catalog]
    for file, catalog in snapshot_catalogs(state).items():
        if catalog is None:
            raise OSError(f"the snapshot {file.stem} is damaged, and may need it")
        catalogs.append(catalog)
    if (held := leases.in_use(state.path, catalogs)) is None:
        return
    for folder in tables_folder(state.path).glob("*"):
        kept = {each.tables[folder.name] for each in held if folder.name in each.tables}
        for table, versions in ((folder, kept), (mirror_path(state.path, folder.name), set())):
            if len(listed_versions(table)) > 1:
                with _chore(f"delete replaced data of {table.name}"):
                    drop_old_versions(table, versions, GRACE)
    _drop_old_heads(state, {folder for each in held for folder in each.heads})


def _drop_old_heads(state: State, kept: set[str]) -> None:
    """Mark each folder that has just fallen out of use, and remove those that were marked long enough ago."""
    for folder in (state.path / "heads").glob("*"):
        mark = folder / ".unused"
        if folder.name in kept or not folder.is_dir():
            continue
        if not mark.exists():
            mark.touch()
        elif mark.stat().st_mtime < time.time() - GRACE.total_seconds():
            shutil.rmtree(folder)
