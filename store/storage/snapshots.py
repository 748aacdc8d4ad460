"""Named states of all tables together."""

import copy
from datetime import datetime
from typing import Literal

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.storage.database import Database
from unipoly_store.storage.snapshot_files import saved_catalogs, snapshot_file
from unipoly_store.storage.state import State, open_table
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
        for file, catalog in saved_catalogs(store.read().path).items()
    ]
    return pa.Table.from_pylist(rows, _SCHEMA)


def _create(transaction: Transaction, name: str) -> None:
    file = snapshot_file(transaction.path, name, new=True)
    _untag(transaction, name)
    # Lance never prunes a tagged version, whoever asks it to.
    for table, version in transaction.catalog.tables.items():
        open_table(transaction.path, table).tags.create(_tag(name), version)
    file.parent.mkdir(exist_ok=True)
    transaction.catalog.save(file)


def _restore(transaction: Transaction, name: str) -> None:
    saved = saved_catalogs(transaction.path)
    wanted = saved[snapshot_file(transaction.path, name)]
    taken = {file.stem for file in saved}
    _create(transaction, next(free for n in range(1, len(taken) + 2) if (free := f"before-restore-{n}") not in taken))
    transaction.catalog = copy.deepcopy(wanted)
    for table in wanted.tables:
        transaction.writable(table)


def _delete(transaction: Transaction, name: str) -> None:
    snapshot_file(transaction.path, name).unlink()
    _untag(transaction, name)


def _untag(transaction: Transaction, name: str) -> None:
    for table in transaction.catalog.tables:
        tags = open_table(transaction.path, table).tags
        if _tag(name) in tags.list():
            tags.delete(_tag(name))


def _tag(name: str) -> str:
    return f"snapshot-{name}-kept"
