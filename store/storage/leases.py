"""Keeping what a reader uses from being cleaned up.

Each committed state has a small file that lists its table versions and heads. A reader holds a shared lock on that
file: this writes nothing, waits for nobody, and ends with the process. Where there is no such file, as in a store of
format 1, it locks the store's folder instead, which holds everything.
"""

import hashlib
import json
import os
import sys
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from unipoly_store.storage.catalog import Catalog


class Held(NamedTuple):
    """The table versions and the heads' folders of one state."""

    tables: dict[str, int]
    heads: list[str]

    @classmethod
    def by(cls, catalog: Catalog) -> "Held":
        return cls(dict(sorted(catalog.tables.items())), sorted(catalog.heads.values()))

    def file(self, store: Path) -> Path:
        return store / "leases" / hashlib.sha256(json.dumps(self).encode()).hexdigest()[:24]


def offer(store: Path, catalog: Catalog) -> None:
    """Write the file that readers of this catalog lock."""
    held = Held.by(catalog)
    if not (file := held.file(store)).exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(held), encoding="utf-8")


def hold(reader: object, store: Path, catalog: Catalog) -> None:
    """Keep what a catalog names for as long as ``reader`` lives."""
    for path in (Held.by(catalog).file(store), store):
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY)
            weakref.finalize(reader, os.close, descriptor)
            _lock(descriptor, exclusive=False)
            if path.exists():  # A writer may have withdrawn it meanwhile.
                return


def in_use(store: Path, catalogs: Iterable[Catalog]) -> list[Held] | None:
    """What these catalogs and the live readers hold, or None if that may be anything. Other leases are withdrawn."""
    held = [Held.by(catalog) for catalog in catalogs]
    for file in {*(store / "leases").glob("*")} - {each.file(store) for each in held}:
        if not _is_free(file, withdraw=True):
            try:
                held.append(Held(*json.loads(file.read_bytes())))
            except (ValueError, TypeError):
                return None
    return held if sys.platform == "win32" or _is_free(store, withdraw=False) else None


def _is_free(path: Path, *, withdraw: bool) -> bool:
    try:
        if sys.platform == "win32":  # It refuses to delete a file that a reader has open.
            path.unlink()
            return True
        descriptor = os.open(path, os.O_RDWR if withdraw else os.O_RDONLY)  # NFS locks only a writable file.
        try:
            _lock(descriptor, exclusive=True)
            if withdraw:
                path.unlink()
        finally:
            os.close(descriptor)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:  # A drive that cannot lock this has no reader who did.
        return True
    return True


def _lock(descriptor: int, *, exclusive: bool) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
