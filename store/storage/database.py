"""A handle on a store's folder."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly_store.schemas.tables import FORMAT_VERSION
from unipoly_store.storage import leases
from unipoly_store.storage.catalog import CATALOG_FILE, Catalog
from unipoly_store.storage.catalog_files import (
    SPARE_FILE,
    catalog_damage,
    content,
    keep_spare,
    load_catalog,
    parse_catalog,
    recover_catalog,
)
from unipoly_store.storage.errors import DamageError
from unipoly_store.storage.formats.upgrade import Cure, upgrade
from unipoly_store.storage.housekeeping import refresh_mirror, tidy
from unipoly_store.storage.rekeying import refresh_keys
from unipoly_store.storage.snapshot_files import (
    drop_older_snapshots,
    format_of_snapshots,
    snapshot_damage,
    snapshot_file,
)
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
        """Whether there is a store, be it one that has lost its catalog."""
        if (self.path / CATALOG_FILE).is_file() or (self.path / SPARE_FILE).is_file():
            return True
        return any((self.path / "models").glob("*/config.json")) and any(self.path.glob("embeddings_*.lance"))

    def read(self, snapshot: str | None = None) -> State:
        """The current state, or a snapshot's. It never waits for a writer, and its files stay while it is in use."""
        self._require_store()
        file = self.path / CATALOG_FILE if snapshot is None else snapshot_file(self.snapshots_state(), snapshot)
        data, last = content(file), self._last
        if last is None or last[0] != data:
            if (catalog := parse_catalog(data, file)) is None:
                raise catalog_damage(self.path) if snapshot is None else snapshot_damage(self.path, snapshot)
            last = self._last = data, State(self.path, catalog)
            leases.hold(last[1], self.path, catalog)
        return last[1]

    def snapshots_state(self) -> State:
        """A state through which the snapshots can be found, even if the catalog is damaged."""
        try:
            return self.read()
        except DamageError:
            return State(self.path, Catalog(format_version=format_of_snapshots(self.path)))

    @contextmanager
    def write(self, *, create: bool = False, cure: Cure | None = None) -> Iterator[Transaction]:
        """Wait for the writer's lock, and bring an older store up to date. The block commits if it succeeds.

        A job that is a ``cure`` is not stopped in the upgrade by the damage that it cures.
        """
        if create:
            self._make_folder()
        else:
            self.read()
        with self._lock():
            if not self.exists:
                Catalog().save(self.path / CATALOG_FILE)
                leases.offer(self.path, Catalog())
            transaction = Transaction(self.read())
            self._last = None  # Or it would hold on to what this job replaces.
            if transaction.catalog.format_version < FORMAT_VERSION:
                upgrade(transaction, cure)
            drop_older_snapshots(self.path)
            keep_spare(self.path)
            leases.offer(self.path, transaction.catalog)
            try:
                if cure is None:
                    refresh_keys(transaction)
                yield transaction
                transaction.commit()
            except BaseException:
                refresh_mirror(transaction.state)
                raise
            if transaction.commits:
                tidy(transaction)
            else:
                refresh_mirror(transaction.state)

    def mend_catalog(self, snapshot: str | None = None) -> None:
        """Replace a damaged catalog by its spare copy or, failing that, by this snapshot."""
        self._require_store()
        if load_catalog(self.path / CATALOG_FILE) is None:
            others = [snapshot_file(self.snapshots_state(), snapshot)] if snapshot else []
            with self._lock():
                if load_catalog(self.path / CATALOG_FILE) is None and recover_catalog(self.path, *others):
                    logger.warning("The damaged catalog was replaced.")

    def _require_store(self) -> None:
        if not self.exists:
            raise UnipolyError(
                f"There is no store at {self.path}. Create one with 'unipoly-store ingest FILE', or pass --store."
            )

    @contextmanager
    def _lock(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / _LOCK_FILE)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.info("Waiting for another job that is writing to %s.", self.path)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _make_folder(self) -> None:
        occupied = self.path.is_file() or any(self.path.glob("[!.]*"))
        if occupied and not self.exists:
            raise UnipolyError(f"{self.path} holds other data. Give --store a new or empty folder.")
        self.path.mkdir(parents=True, exist_ok=True)
