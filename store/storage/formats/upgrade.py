"""Upgrading an older store in one commit.

Changed tables get new versions, heads new folders, and snapshots the new format's own folder. The old catalog names
none of these, so until it is replaced the store is the old one, which the release that wrote it still opens.
"""

import json
import logging
import os
import shutil
import zipfile
from pathlib import Path

from unipoly_store.schemas.heads import ARRAYS_FILE, CARD_FILE
from unipoly_store.schemas.tables import FORMAT_VERSION
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.snapshot_files import save_snapshot, saved_catalogs, snapshot_folder
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction

logger = logging.getLogger(__name__)


def upgrade(transaction: Transaction) -> None:
    """Bring the store and its snapshots to the present format, and commit."""
    old = transaction.state
    logger.info("Upgrading the store from format %d to %d.", old.catalog.format_version, FORMAT_VERSION)
    shutil.rmtree(snapshot_folder(old.path, FORMAT_VERSION), ignore_errors=True)  # What a killed upgrade left.
    rewriter = _Rewriter()
    for file, catalog in saved_catalogs(old).items():
        saved = save_snapshot(old.path, file.stem, rewriter.upgraded(State(old.path, catalog)))
        os.utime(saved, ns=(file.stat().st_atime_ns, file.stat().st_mtime_ns))  # Its time of creation.
    transaction.catalog = rewriter.upgraded(old)  # Last, so that each table's newest version is the store's own.
    transaction.commit()


class _Rewriter:
    """Writes each table version and head once, however many catalogs name it."""

    def __init__(self) -> None:
        self._versions: dict[tuple[str, int], int] = {}
        self._folders: dict[str, str] = {}

    def upgraded(self, old: State) -> Catalog:
        draft = Transaction(old)
        for name, version in old.catalog.tables.items():
            if old.is_outdated(name):
                if (name, version) not in self._versions:
                    draft.overwrite(name, old.table(name))
                draft.catalog.tables[name] = self._versions.setdefault((name, version), draft.catalog.tables[name])
        for name, folder in old.catalog.heads.items():
            if folder not in self._folders:
                _copy_head(old, name, draft.new_head_folder(name))
            draft.catalog.heads[name] = self._folders.setdefault(folder, draft.catalog.heads[name])
        draft.catalog.format_version = FORMAT_VERSION
        return draft.catalog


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
