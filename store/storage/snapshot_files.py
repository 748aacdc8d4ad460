"""Where snapshots are kept: one saved catalog each, in a folder for each format.

The store's format says which folder counts. So the commit that upgrades a store upgrades all of its snapshots too.
"""

import os
import re
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly_store.schemas.tables import FORMAT_VERSION
from unipoly_store.storage import leases
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.catalog_files import load_catalog
from unipoly_store.storage.disk.checksums import flush
from unipoly_store.storage.errors import DamageError
from unipoly_store.storage.state import State

_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9_-]|\.(?=[A-Za-z0-9])){0,63}")


def snapshot_folder(store: Path, version: int) -> Path:
    return store / "snapshots" if version == 1 else store / "snapshots" / f"format-{version}"


def snapshot_file(state: State, name: str, *, new: bool = False) -> Path:
    """The file of an existing snapshot or, with ``new``, of one that does not exist yet."""
    if not _NAME.fullmatch(name):
        raise UnipolyError(f"'{name}' cannot name a snapshot. Use up to 64 letters, digits, dots, - and _.")
    file = snapshot_folder(state.path, state.catalog.format_version) / f"{name}.json"
    if new and file.exists():
        raise UnipolyError(f"The snapshot '{name}' exists already. Choose another name.")
    if not new and not file.exists():
        raise UnipolyError(f"There is no snapshot '{name}'. 'unipoly-store snapshot list' shows them.")
    return file


def format_of_snapshots(store: Path) -> int:
    """The format of a store that has lost its catalog. An upgrade ends by deleting the older format's snapshots."""
    older = (version for version in range(1, FORMAT_VERSION) if any(snapshot_folder(store, version).glob("*.json")))
    return next(older, FORMAT_VERSION)


def snapshot_catalogs(state: State) -> dict[Path, Catalog | None]:
    """Every snapshot's catalog, oldest first. That of a damaged one is None."""
    folder = snapshot_folder(state.path, state.catalog.format_version)
    files = sorted(folder.glob("[!.]*.json"), key=lambda file: file.stat().st_mtime_ns)
    return {file: load_catalog(file) for file in files}


def saved_catalogs(state: State) -> dict[Path, Catalog]:
    """The catalogs of the snapshots that can be read, oldest first."""
    return {file: catalog for file, catalog in snapshot_catalogs(state).items() if catalog is not None}


def snapshot_damage(store: Path, name: str, cause: str | None = None) -> DamageError:
    cure = f"Restore it from a backup, or give it up with 'unipoly-store snapshot delete {name}'."
    return DamageError(store, f"snapshot {name}", cause or f"{name}.json cannot be read", cure)


def save_snapshot(store: Path, name: str, catalog: Catalog, created_ns: int | None = None) -> None:
    """Save a catalog under a name. The file's time is that of the snapshot's creation."""
    file = snapshot_folder(store, catalog.format_version) / f"{name}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    leases.offer(store, catalog)
    catalog.save(file)
    if created_ns is not None:
        os.utime(file, ns=(created_ns, created_ns))
    for folder in (file.parent, file.parent.parent):
        flush(folder)


def drop_older_snapshots(store: Path) -> None:
    """Delete the snapshots of format 1, which the upgrade has copied, and the Lance tags that held their versions."""
    for file in snapshot_folder(store, 1).glob("*.json"):
        for tag in store.glob(f"*.lance/_refs/tags/snapshot-{file.stem}-kept.json"):
            tag.unlink()
        file.unlink()
