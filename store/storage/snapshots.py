"""Named states of all tables together."""

from datetime import datetime
from typing import Literal

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.storage.database import Database
from unipoly_store.storage.errors import DamageError
from unipoly_store.storage.integrity import failure
from unipoly_store.storage.repair import mend_table
from unipoly_store.storage.snapshot_files import save_snapshot, snapshot_catalogs, snapshot_damage, snapshot_file
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction

_SCHEMA = pa.schema(
    [("name", pa.string()), ("created", pa.timestamp("s")), ("polymers", pa.int64()), ("sources", pa.int64())]
)


def snapshot(
    store: Database, action: Literal["create", "list", "restore", "delete"] = "list", name: str | None = None
) -> pa.Table:
    """Create, restore or delete the snapshot ``name``, and return the list of snapshots.

    A snapshot copies no data. Restoring first saves the present state as ``before-restore-N``, so it can be undone.
    Deleting one gives up, for good, whatever only that snapshot held. A damaged one is listed without counts.
    """
    if action != "list":
        change = {"create": _create, "restore": _restore, "delete": _delete}.get(action)
        if change is None or not name:
            raise UnipolyError("Give 'list', or one of create, restore and delete with a snapshot's name.")
        if action == "restore":
            store.mend_catalog(name)
        with store.write(cure="restore" if action == "restore" else None) as transaction:
            change(transaction, name)
    rows = [
        {
            "name": file.stem,
            "created": datetime.fromtimestamp(int(file.stat().st_mtime)),
            "polymers": catalog and _polymers(State(store.path, catalog)),
            "sources": catalog and len(catalog.sources),
        }
        for file, catalog in snapshot_catalogs(store.snapshots_state()).items()
    ]
    return pa.Table.from_pylist(rows, _SCHEMA)


def _polymers(state: State) -> int | None:
    return None if failure(lambda: state.count("polymers")) else state.count("polymers")


def _create(transaction: Transaction, name: str) -> None:
    snapshot_file(transaction.state, name, new=True)
    save_snapshot(transaction.path, name, transaction.catalog)


def _restore(transaction: Transaction, name: str) -> None:
    saved = snapshot_catalogs(transaction.state)
    if (wanted := saved[snapshot_file(transaction.state, name)]) is None:
        raise snapshot_damage(transaction.path, name)
    draft = Transaction(State(transaction.path, wanted))
    for table in wanted.tables:
        if damage := mend_table(draft, table):
            cure = "Restore an earlier snapshot, or a backup."
            raise DamageError(transaction.path, f"snapshot {name}", f"in its table {table}, {damage.cause}", cure)
    taken = {file.stem for file in saved}
    _create(transaction, next(free for n in range(1, len(taken) + 2) if (free := f"before-restore-{n}") not in taken))
    transaction.catalog = draft.catalog


def _delete(transaction: Transaction, name: str) -> None:
    snapshot_file(transaction.state, name).unlink()
