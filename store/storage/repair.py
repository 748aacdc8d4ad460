"""Rebuilding what can be rebuilt without loss."""

import logging
import shutil

from unipoly_store.storage.database import Database
from unipoly_store.storage.disk.links import share
from unipoly_store.storage.disk.tables import mirror_path
from unipoly_store.storage.errors import REPAIR, DamageError
from unipoly_store.storage.indexes import drop_indexes
from unipoly_store.storage.integrity import faulty_files, has_spare, table_damage
from unipoly_store.storage.mirror import mirror_damage
from unipoly_store.storage.snapshot_files import save_snapshot, saved_catalogs
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction, seal_new

logger = logging.getLogger(__name__)


def repair_store(store: Database) -> None:
    """Take the catalog from its spare, mend the tables of the store and its snapshots, and rebuild damaged mirrors."""
    store.mend_catalog()
    with store.write(cure="repair") as transaction:
        state = transaction.state
        for file, catalog in saved_catalogs(state).items():
            draft = Transaction(State(state.path, catalog))
            for name in catalog.tables:
                mend_table(draft, name)
            if draft.catalog != catalog:
                seal_new(draft.pending(), draft.state)
                save_snapshot(state.path, file.stem, draft.catalog, file.stat().st_mtime_ns)
        for name in state.catalog.tables:
            if not mend_table(transaction, name) and mirror_damage(transaction.pending(), name):
                logger.info("Rebuilding %s.lance.", name)
                shutil.rmtree(mirror_path(state.path, name))


def mend_table(transaction: Transaction, name: str) -> DamageError | None:
    """Take damaged files from the mirror, and drop damaged indexes. Returns the damage that this cannot cure."""
    state = transaction.state
    damage = table_damage(state, name)
    while damage and _take_spares(state, name):  # Until the manifest is back, it is unknown which files are needed.
        damage = table_damage(state, name)
    if damage is None or damage.cure != REPAIR:
        return damage
    logger.info("Dropping the damaged indexes of %s.", name)
    drop_indexes(transaction, name)
    return None


def _take_spares(state: State, name: str) -> bool:
    spares = [file for file in faulty_files(state, name) if has_spare(state, name, file)]
    for file in spares:
        logger.info("Taking %s of %s from %s.lance.", file, name, name)
        share(mirror_path(state.path, name) / file, state.table_folder(name) / file)
    return bool(spares)
