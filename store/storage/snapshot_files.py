"""Where snapshots are kept: one saved catalog each, in a folder for each format.

The store's format says which folder counts. So the commit that upgrades a store upgrades all of its snapshots too.
"""

import re
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.state import State, open_table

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


def saved_catalogs(state: State) -> dict[Path, Catalog]:
    """Every snapshot's catalog, oldest first."""
    folder = snapshot_folder(state.path, state.catalog.format_version)
    files = sorted(folder.glob("[!.]*.json"), key=lambda file: file.stat().st_mtime_ns)
    return {file: Catalog.parse(file.read_bytes(), file) for file in files}


def save_snapshot(store: Path, name: str, catalog: Catalog) -> Path:
    """Save a catalog under a name. Its table versions are tagged: Lance prunes no tagged version, whoever asks."""
    untag(store, name, catalog, catalog.format_version)
    for table, version in catalog.tables.items():
        open_table(store, table).tags.create(_tag(name, catalog.format_version), version)
    file = snapshot_folder(store, catalog.format_version) / f"{name}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    catalog.save(file)
    return file


def untag(store: Path, name: str, catalog: Catalog, version: int) -> None:
    """Let go of the versions of a catalog's tables that a snapshot of this format held."""
    for table in catalog.tables:
        tags = open_table(store, table).tags
        if _tag(name, version) in tags.list():
            tags.delete(_tag(name, version))


def drop_older_snapshots(state: State) -> None:
    """Delete the snapshots of earlier formats. The upgrade has copied them."""
    for version in range(1, state.catalog.format_version):
        for file in snapshot_folder(state.path, version).glob("*.json"):
            untag(state.path, file.stem, state.catalog, version)
            file.unlink()


def _tag(name: str, version: int) -> str:
    return f"snapshot-{name}-kept" if version == 1 else f"snapshot-{name}-format-{version}"
