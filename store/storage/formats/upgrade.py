"""Upgrading an older store in one commit.

Tables and heads get new folders, and snapshots the new format's own folder. The old catalog names
none of these, so until it is replaced the store is the old one, which the release that wrote it still opens.
"""

import json
import logging
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeAlias

from unipoly.errors import UnipolyError
from unipoly_store.schemas.heads import ARRAYS_FILE, CARD_FILE
from unipoly_store.schemas.tables import FORMAT_VERSION
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.disk.links import share
from unipoly_store.storage.disk.tables import LOST, table_path, tables_folder
from unipoly_store.storage.integrity import failure, optimized_version, table_damage
from unipoly_store.storage.snapshot_files import save_snapshot, snapshot_catalogs, snapshot_folder
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction, seal_new

logger = logging.getLogger(__name__)

Cure: TypeAlias = Literal["repair", "restore"]


def upgrade(transaction: Transaction, cure: Cure | None) -> None:
    """Bring the store and its snapshots to the present format, and commit. What is damaged in a snapshot stays so."""
    old = _past_optimize(transaction.state) if cure else transaction.state
    logger.info("Upgrading the store from format %d to %d.", old.catalog.format_version, FORMAT_VERSION)
    folder = snapshot_folder(old.path, FORMAT_VERSION)
    shutil.rmtree(folder, ignore_errors=True)  # What a killed upgrade left.
    snapshots = snapshot_catalogs(old)
    catalogs = [old.catalog, *filter(None, snapshots.values())]
    if old.catalog.format_version == 1:
        _take_over_tables(old, {name for catalog in catalogs for name in catalog.tables})
    rewriter = _Rewriter()
    for file, catalog in snapshots.items():
        if catalog is None:
            share(file, folder / file.name)
        else:
            upgraded = rewriter.upgraded(State(old.path, catalog), despite_damage=True)
            save_snapshot(old.path, file.stem, upgraded, file.stat().st_mtime_ns)
    transaction.catalog = rewriter.upgraded(old, despite_damage=cure == "restore")  # Last, so it is the newest.
    transaction.commit()


def _past_optimize(old: State) -> State:
    """The state with the newest version of each table whose own was deleted by another program."""
    newest = {name: version for name in old.catalog.tables if (version := optimized_version(old, name))}
    for name in newest:
        logger.warning("Another program has replaced the table %s. Its newest version is taken.", name)
    return State(old.path, replace(old.catalog, tables=old.catalog.tables | newest))


def _take_over_tables(old: State, names: set[str]) -> None:
    """Link the tables of format 1 into the store's own folder. The originals become the mirror."""
    shutil.rmtree(tables_folder(old.path), ignore_errors=True)
    for name in names:
        source = old.table_folder(name)
        for part in ("data", "_deletions", "_indices", "_versions"):
            for file in (source / part).rglob("[!.]*"):
                if file.is_file() and file.suffix != ".json":
                    share(file, table_path(old.path, name) / file.relative_to(source))


class _Rewriter:
    """Writes each table version and head once, however many catalogs name it."""

    def __init__(self) -> None:
        self._versions: dict[tuple[str, int], int] = {}
        self._folders: dict[str, str] = {}

    def upgraded(self, old: State, *, despite_damage: bool) -> Catalog:
        draft = Transaction(old)
        draft.catalog.format_version = FORMAT_VERSION
        for name, version in old.catalog.tables.items():
            if (name, version) not in self._versions:
                self._versions[name, version] = _upgrade_table(draft, name)
            draft.catalog.tables[name] = self._versions[name, version]
            if self._versions[name, version] == LOST and not despite_damage:
                raise table_damage(old, name) or UnipolyError(f"Could not read the table {name}. Try again.")
        for name, folder in old.catalog.heads.items():
            if folder not in self._folders:
                _copy_head(old, name, draft.new_head_folder(name))
            draft.catalog.heads[name] = self._folders.setdefault(folder, draft.catalog.heads[name])
        seal_new(draft.pending())
        return draft.catalog


def _upgrade_table(draft: Transaction, name: str) -> int:
    """The version that holds a table's rows in the present format."""
    old = draft.state
    if failure(lambda: old.dataset(name)) and table_damage(old, name):
        return LOST
    if old.is_outdated(name):
        draft.overwrite(name, old.table(name))
    return draft.catalog.tables[name]


def _copy_head(old: State, name: str, target: Path) -> None:
    """A damaged head stays damaged, for ``check`` to find. It must not lock anyone out of their store."""
    from unipoly.heads.saving import archive

    source = old.head_folder(name)
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))
    try:
        (target / CARD_FILE).write_text(json.dumps(old.head_card(name), indent=1), encoding="utf-8")
        archive.rewrite(source / ARRAYS_FILE, target / ARRAYS_FILE)
    except (FileNotFoundError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        logger.warning("The head %s is damaged. Train it again to replace it.", name)
