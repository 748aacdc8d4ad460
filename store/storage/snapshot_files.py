"""Where snapshots are kept: one saved catalog each."""

import re
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly_store.storage.catalog import Catalog

_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9_-]|\.(?=[A-Za-z0-9])){0,63}")


def snapshot_file(store: Path, name: str, *, new: bool = False) -> Path:
    """The file of an existing snapshot or, with ``new``, of one that does not exist yet."""
    if not _NAME.fullmatch(name):
        raise UnipolyError(f"'{name}' cannot name a snapshot. Use up to 64 letters, digits, dots, - and _.")
    file = store / "snapshots" / f"{name}.json"
    if new and file.exists():
        raise UnipolyError(f"The snapshot '{name}' exists already. Choose another name.")
    if not new and not file.exists():
        raise UnipolyError(f"There is no snapshot '{name}'. 'unipoly-store snapshot list' shows them.")
    return file


def saved_catalogs(store: Path) -> dict[Path, Catalog]:
    """Every snapshot's catalog, oldest first."""
    files = sorted((store / "snapshots").glob("[!.]*.json"), key=lambda file: file.stat().st_mtime_ns)
    return {file: Catalog.parse(file.read_bytes(), file) for file in files}
