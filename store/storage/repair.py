"""Rebuilding what can be rebuilt without loss."""

import logging
import shutil

from unipoly_store.storage.database import Database
from unipoly_store.storage.disk.links import share
from unipoly_store.storage.disk.tables import mirror_path
from unipoly_store.storage.errors import REPAIR
from unipoly_store.storage.indexes import drop_indexes
from unipoly_store.storage.integrity import faulty_files, has_spare, table_damage
from unipoly_store.storage.mirror import mirror_damage
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)


def repair_store(store: Database) -> None:
    """Take the catalog from its spare and a table's files from its mirror, and build indexes and mirrors again."""
    store.mend_catalog()
    with store.write() as transaction:
        state = transaction.state
        for name in state.catalog.tables:
            if _take_spares(state, name):
                _take_spares(state, name)  # If that was the manifest, only now is it known which files it needs.
            damage = table_damage(state, name)
            if damage and damage.cure == REPAIR:
                logger.info("Dropping the damaged indexes of %s, to build them again.", name)
                drop_indexes(transaction, name)
            elif not damage and mirror_damage(state, name):
                logger.info("Rebuilding %s.lance.", name)
                shutil.rmtree(mirror_path(state.path, name))


def _take_spares(state: State, name: str) -> bool:
    spares = [file for file in faulty_files(state, name) if has_spare(state, name, file)]
    for file in spares:
        logger.info("Taking %s of %s from %s.lance.", file, name, name)
        share(mirror_path(state.path, name) / file, state.table_folder(name) / file)
    return bool(spares)
