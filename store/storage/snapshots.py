"""Named states of all tables together."""

import copy
from datetime import datetime
from typing import Literal

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.storage.database import Database
from unipoly_store.storage.snapshot_files import save_snapshot, saved_catalogs, snapshot_file, untag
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
    Deleting one gives up, for good, whatever only that snapshot held.
    """
    if action != "list":
        change = {"create": _create, "restore": _restore, "delete": _delete}.get(action)
        if change is None or not name:
            raise UnipolyError("Give 'list', or one of create, restore and delete with a snapshot's name.")
        with store.write() as transaction:
            change(transaction, name)
    rows = [
        {
            "name": file.stem,
            "created": datetime.fromtimestamp(int(file.stat().st_mtime)),
            "polymers": State(store.path, catalog).count("polymers"),
            "sources": len(catalog.sources),
        }
        for file, catalog in saved_catalogs(store.read()).items()
    ]
    return pa.Table.from_pylist(rows, _SCHEMA)


def _create(transaction: Transaction, name: str) -> None:
    snapshot_file(transaction.state, name, new=True)
    save_snapshot(transaction.path, name, transaction.catalog)


def _restore(transaction: Transaction, name: str) -> None:
    saved = saved_catalogs(transaction.state)
    wanted = saved[snapshot_file(transaction.state, name)]
    taken = {file.stem for file in saved}
    _create(transaction, next(free for n in range(1, len(taken) + 2) if (free := f"before-restore-{n}") not in taken))
    transaction.catalog = copy.deepcopy(wanted)
    for table in wanted.tables:
        transaction.writable(table)


def _delete(transaction: Transaction, name: str) -> None:
    snapshot_file(transaction.state, name).unlink()
    untag(transaction.path, name, transaction.catalog, transaction.catalog.format_version)
