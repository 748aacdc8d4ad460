"""Where a Lance table's files lie, and which of them one version needs."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import lance

from unipoly_store.schemas.tables import FORMAT_VERSION
from unipoly_store.storage.disk.checksums import recorded
from unipoly_store.storage.disk.links import has_links

INDEX_FOLDER = "_indices"
LOST = 0  # No table has this version. It stands for one that was too damaged to be upgraded.
_LAST = 2**64 - 1  # Lance counts manifests down from here, so that the newest is listed first.
_DETACHED = 2**63  # A version with this bit is outside a table's history.


def tables_folder(store: Path) -> Path:
    return store / "tables"


def table_path(store: Path, name: str, format_version: int = FORMAT_VERSION) -> Path:
    """The store's own table, which LanceDB does not list. Format 1 had only the one that it does."""
    return mirror_path(store, name) if format_version == 1 else tables_folder(store) / name


def mirror_path(store: Path, name: str) -> Path:
    """Where LanceDB expects a table of this name."""
    return store / f"{name}.lance"


def commit_lock(store: Path) -> Callable[[int], AbstractContextManager[None]] | None:
    """Lance claims a version by a hard link, or by a rename if it is given a lock. The writer holds one already."""
    return None if has_links(store) else lambda version: nullcontext()


def manifest_name(version: int) -> str:
    return f"_versions/d{version}.manifest" if version & _DETACHED else f"_versions/{_LAST - version:020d}.manifest"


def detached(version: int) -> int:
    return version | _DETACHED


def versions_among(names: Iterable[str]) -> list[int]:
    """The versions whose manifests are among these files, oldest first."""
    stems = (name.removeprefix("_versions/").removesuffix(".manifest") for name in names)
    return sorted(_LAST - int(stem) for stem in stems if stem.isdigit())


def listed_versions(folder: Path) -> list[int]:
    """The versions that have a manifest, readable or not."""
    return versions_among(file.name for file in folder.glob("_versions/*.manifest"))


def row_files(fragments: Iterable[lance.LanceFragment]) -> list[str]:
    """The data and deletion files of some fragments, by their paths in the table's folder."""
    names = []
    for fragment in (fragment.metadata for fragment in fragments):
        names += [f"data/{file.path}" for file in (*fragment.files, *(each.data_file for each in fragment.overlays))]
        if fragment.deletion_file is not None:
            names.append(str(fragment.deletion_file.path(fragment.id)))
    return names


def version_files(folder: Path, dataset: lance.LanceDataset) -> list[str]:
    """Every file that a version reads, with its manifest last."""
    names = row_files(dataset.get_fragments())
    segments = (segment for index in dataset.describe_indices() for segment in index.segments)
    if indexes := tuple(f"{INDEX_FOLDER}/{segment.uuid}/" for segment in segments):
        present = (file.relative_to(folder).as_posix() for file in folder.glob(f"{INDEX_FOLDER}/*/[!.]*"))
        names += sorted(name for name in {*present, *recorded(folder)} if name.startswith(indexes))
    return [*names, manifest_name(dataset.version)]
