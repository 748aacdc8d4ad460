"""Changing several tables as one step."""

import copy
import secrets
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import TypeAlias

import lance
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.support.batching import batched
from unipoly_store.storage.catalog import CATALOG_FILE
from unipoly_store.storage.state import State, one_of, open_table, table_path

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
        """Publish what has changed so far."""
        if self.catalog != self.state.catalog:
            self.catalog.save(self.path / CATALOG_FILE)
            self.state = self.pending()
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
            self.pin(name, lance.write_dataset(rows, dataset, mode="append"))

    def overwrite(self, name: str, rows: Rows) -> None:
        path = table_path(self.path, self.state.table_name(name))
        written_before = any(path.glob("_versions/*.manifest"))
        self.pin(name, lance.write_dataset(rows, path, mode="overwrite" if written_before else "create"))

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
        dataset = open_table(self.path, name, self.catalog.tables[name])
        if dataset.version != dataset.latest_version:
            dataset.restore()
            self.pin(name, dataset)
        return dataset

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
        target = self.path / "models" / model_id
        if not target.exists():
            partial = target.with_name(f".{model_id}")
            shutil.rmtree(partial, ignore_errors=True)
            shutil.copytree(source, partial, ignore=shutil.ignore_patterns("checkpoint*", "__pycache__"))
            partial.rename(target)
