"""Reading and replacing a store's catalog, and getting it back when it is damaged."""

from contextlib import suppress
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly.support.files import atomic_path, patiently
from unipoly_store.storage import leases
from unipoly_store.storage.catalog import CATALOG_FILE, Catalog
from unipoly_store.storage.disk.checksums import flush
from unipoly_store.storage.errors import REPAIR, RESTORE, DamageError

SPARE_FILE = "catalog.spare"


def parse_catalog(data: bytes, file: Path) -> Catalog | None:
    """The catalog, or None if it is damaged. One of a later format is refused."""
    try:
        return Catalog.parse(data, file)
    except UnipolyError as error:
        if error.__cause__ is None:
            raise
        return None


def load_catalog(file: Path) -> Catalog | None:
    """A file's catalog, or None if it is missing or damaged."""
    return parse_catalog(content(file), file)


def content(file: Path) -> bytes:
    try:
        return patiently(file.read_bytes)
    except FileNotFoundError:
        return b""


def catalog_damage(store: Path) -> DamageError:
    cause = f"{CATALOG_FILE} {'cannot be read' if (store / CATALOG_FILE).exists() else 'is missing'}"
    return DamageError(store, "catalog", cause, REPAIR if load_catalog(store / SPARE_FILE) else RESTORE)


def commit_catalog(store: Path, catalog: Catalog) -> None:
    """Make this the store's state, for good."""
    leases.offer(store, catalog)
    catalog.save(store / CATALOG_FILE)
    flush(store)
    keep_spare(store)


def keep_spare(store: Path) -> None:
    if content(store / SPARE_FILE) != content(store / CATALOG_FILE):
        _copy(store / CATALOG_FILE, store / SPARE_FILE)


def recover_catalog(store: Path, *others: Path) -> bool:
    """Replace a damaged catalog by its spare, or else by the first of ``others`` that is whole. Needs the lock."""
    whole = next((file for file in (store / SPARE_FILE, *others) if load_catalog(file)), None)
    if whole is not None:
        with suppress(FileNotFoundError):
            _copy(store / CATALOG_FILE, store / "catalog.damaged")
        _copy(whole, store / CATALOG_FILE)
    return whole is not None


def _copy(source: Path, target: Path) -> None:
    with atomic_path(target) as temporary:
        temporary.write_bytes(source.read_bytes())
