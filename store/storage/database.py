"""A handle on a store's folder."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly_store.schemas.tables import FORMAT_VERSION
from unipoly_store.storage.catalog import CATALOG_FILE, Catalog
from unipoly_store.storage.formats.upgrade import upgrade
from unipoly_store.storage.housekeeping import tidy
from unipoly_store.storage.snapshot_files import snapshot_file
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction

logger = logging.getLogger(__name__)

DEFAULT_PATH = "polymers.lancedb"
_LOCK_FILE = ".writer.lock"


class Database:
    """Opens nothing until it is used, and then always reads the newest committed state.

    ``path`` defaults to ``$UNIPOLY_STORE``, or else ``./polymers.lancedb``.
    """

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = Path(path or os.environ.get("UNIPOLY_STORE") or DEFAULT_PATH).expanduser().absolute()
        self._last: tuple[bytes, State] | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    @property
    def exists(self) -> bool:
        return (self.path / CATALOG_FILE).is_file()

    def read(self, snapshot: str | None = None) -> State:
        """The current state, or a snapshot's. It never waits for a writer."""
        if not self.exists:
            raise UnipolyError(
                f"There is no store at {self.path}. Create one with 'unipoly-store ingest FILE', or pass --store."
            )
        file = self.path / CATALOG_FILE if snapshot is None else snapshot_file(self.read(), snapshot)
        data = file.read_bytes()
        if self._last is None or self._last[0] != data:
            self._last = data, State(self.path, Catalog.parse(data, file))
        return self._last[1]

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Transaction]:
        """Wait for the writer's lock, and upgrade an older store. The transaction commits if the block succeeds."""
        from filelock import FileLock, Timeout

        if create:
            self._make_folder()
        else:
            self.read()
        lock = FileLock(self.path / _LOCK_FILE)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.info("Waiting for another job that is writing to %s.", self.path)
            lock.acquire()
        try:
            if not self.exists:
                Catalog().save(self.path / CATALOG_FILE)
            transaction = Transaction(self.read())
            if transaction.catalog.format_version < FORMAT_VERSION:
                upgrade(transaction)
            yield transaction
            transaction.commit()
            if transaction.commits:
                tidy(transaction)
        finally:
            lock.release()

    def _make_folder(self) -> None:
        occupied = self.path.is_file() or any(self.path.glob("[!.]*"))
        if occupied and not self.exists:
            raise UnipolyError(f"{self.path} holds other data. Give --store a new or empty folder.")
        self.path.mkdir(parents=True, exist_ok=True)
