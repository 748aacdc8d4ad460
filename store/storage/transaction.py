"""Changing several tables as one step."""

import copy
import secrets
from collections.abc import Collection
from pathlib import Path
from typing import TypeAlias

import lance
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.support.batching import batched
from unipoly_store.storage import leases, models
from unipoly_store.storage.catalog_files import commit_catalog
from unipoly_store.storage.disk.checksums import seal
from unipoly_store.storage.disk.history import highest_version, renumber, set_aside_damaged
from unipoly_store.storage.disk.tables import (
    LOST,
    commit_lock,
    listed_versions,
    manifest_name,
    table_path,
    version_files,
)
from unipoly_store.storage.state import State, one_of

Rows: TypeAlias = pa.Table | pa.RecordBatchReader


class Transaction:
    """The changes of the one writer. Readers see none of them until ``commit``, and a kill discards them.

    ``state`` is the last committed state. ``catalog`` is the next one, and may be edited.
    """

    def __init__(self, state: State) -> None:
        self.path = state.path
        self.state = state
        self.catalog = copy.deepcopy(state.catalog)
        self.commits = 0

    def commit(self) -> None:
        """Publish what has changed so far. It is on disk, files first, when this returns."""
        if self.catalog != self.state.catalog:
            state = self.pending()
            seal_new(state, self.state)
            commit_catalog(self.path, self.catalog)
            leases.hold(state, self.path, state.catalog)
            self.state = state
            self.commits += 1

    def pending(self) -> State:
        """The state that a commit would publish now."""
        return State(self.path, copy.deepcopy(self.catalog))

    def append(self, name: str, rows: Rows) -> None:
        """Add rows, creating the table if need be."""
        dataset = self.writable(name)
        if dataset is None:
            self.overwrite(name, rows)
        elif not isinstance(rows, pa.Table) or rows.num_rows:
            self.pin(name, lance.write_dataset(rows, dataset, mode="append", commit_lock=commit_lock(self.path)))

    def overwrite(self, name: str, rows: Rows) -> None:
        name = self.state.table_name(name)
        folder, highest = table_path(self.path, name), self._highest_version(name)
        set_aside_damaged(folder, after=self.catalog.tables.get(name, 1) - 1)
        mode = "overwrite" if listed_versions(folder) else "create"
        dataset = lance.write_dataset(rows, folder, mode=mode, commit_lock=commit_lock(self.path))
        if (taken := dataset.version) <= highest:
            renumber(folder, dataset, highest)
            (folder / manifest_name(taken)).unlink()
        self.pin(name, dataset)

    def update(self, name: str, rows: pa.Table) -> None:
        """Set the given columns in the rows that have the same ``polymer_id``."""
        if rows.num_rows and (dataset := self.writable(name)) is not None:
            dataset.merge_insert("polymer_id").when_matched_update_all().execute(rows)
            self.pin(name, dataset)

    def delete(self, name: str, where: pc.Expression) -> None:
        if (dataset := self.writable(name)) is not None and dataset.count_rows(where):
            dataset.delete(where)
            self.pin(name, dataset)

    def delete_polymers(self, name: str, ids: Collection[str]) -> None:
        for batch in batched(ids, 5000):
            self.delete(name, one_of("polymer_id", batch))

    def writable(self, name: str) -> lance.LanceDataset | None:
        """The table's newest version, after undoing whatever a killed writer left in it. ``pin`` it after a change."""
        name = self.state.table_name(name)
        if name not in self.catalog.tables:
            return None
        folder = table_path(self.path, name)
        dataset = lance.dataset(folder, version=self.catalog.tables[name], commit_lock=commit_lock(self.path))
        if dataset.version < (highest := self._highest_version(name)):
            set_aside_damaged(folder, after=dataset.version)
            renumber(folder, dataset, highest)
            self.pin(name, dataset)
        return dataset

    def _highest_version(self, name: str) -> int:
        return max(highest_version(table_path(self.path, name)), self.state.catalog.tables.get(name, 0))

    def pin(self, name: str, dataset: lance.LanceDataset) -> None:
        self.catalog.tables[self.state.table_name(name)] = dataset.version

    def new_head_folder(self, name: str) -> Path:
        """An empty folder that becomes the head ``name`` on commit. Snapshots keep the folder that it replaces."""
        self.catalog.heads[name] = secrets.token_hex(8)
        folder = self.path / "heads" / self.catalog.heads[name]
        folder.mkdir(parents=True)
        return folder

    def keep_model(self, source: Path, model_id: str) -> None:
        """Copy a model into the store, so that upgrading the package cannot change the store's vectors."""
        models.keep_model(self.path, source, model_id)


def seal_new(state: State, before: State | None = None) -> None:
    """Flush and record the files of a state's tables and heads, except those that it shares with ``before``."""
    for name, version in state.catalog.tables.items():
        folder = state.table_folder(name)
        shared = before is not None and (before.table_folder(name), before.catalog.tables.get(name)) == (
            folder,
            version,
        )
        if not shared and version != LOST:
            dataset = state.dataset(name)
            assert dataset is not None
            seal(folder, version_files(folder, dataset))
    for name, head in state.catalog.heads.items():
        if before is None or before.catalog.heads.get(name) != head:
            seal(state.head_folder(name))
