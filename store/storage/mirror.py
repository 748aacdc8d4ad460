"""The tables that plain LanceDB sees: a mirror of the committed state, made of hard links.

The store reads only its own tables. So whatever another program commits to the mirror, or deletes from it, the
store loses nothing; and a version reaches the mirror only after the catalog has named it.
"""

import json
import logging
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import lance

from unipoly.support.files import atomic_path
from unipoly_store.storage.disk.checksums import fault, flush, recorded
from unipoly_store.storage.disk.links import has_links, share
from unipoly_store.storage.disk.tables import (
    commit_lock,
    detached,
    listed_versions,
    manifest_name,
    mirror_path,
    version_files,
)
from unipoly_store.storage.errors import REPAIR, DamageError
from unipoly_store.storage.integrity import failure
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)

_NOTE = "mirrored.json"
_SCRATCH = ".mirroring"
_ATTEMPTS = 4
_PAUSE = 0.05  # Seconds.
_EDITS = {"Append", "Delete", "Update", "Overwrite", "Merge", "Project", "DataReplacement", "DataOverlay", "Restore"}


class _Mirrored(NamedTuple):
    """What a mirror was last given."""

    source: int | None  # The version of the store's own table. None once the store has no such table.
    version: int  # The version that this became in the mirror.
    rows: int


def publish(state: State, name: str) -> None:
    """Make a table's mirror show this state. One that the state lacks is emptied. Needs the writer's lock.

    Another program may be cleaning the mirror up at this moment, and take what is new there for litter. So where one
    has been at work, or a step fails, everything is done again after a pause.
    """
    for _ in range(_ATTEMPTS - 1):
        with suppress(OSError, ValueError):
            if _refresh(state, name):
                return
        time.sleep(_PAUSE)
    _refresh(state, name)


def _refresh(state: State, name: str) -> bool:
    """Returns whether the mirror was as the store had left it."""
    mirror, dataset = mirror_path(state.path, name), state.dataset(name)
    shown, last = _open(state.path, mirror), _read_note(mirror)
    if shown is None:
        shutil.rmtree(mirror, ignore_errors=True)
    files = [] if dataset is None else version_files(state.table_folder(name), dataset)[:-1]
    source = state.catalog.tables.get(name)
    untouched = shown is None or last is None or shown.version == last.version
    _share_files(state, name, files, touch=not untouched)
    if shown is not None and last is not None:
        if (last.source, last.version) == (source, shown.version):
            return True
        _keep_edits(name, shown, last)
    (mirror / _NOTE).unlink(missing_ok=True)
    if dataset is not None:
        version, rows = _show(state, name, shown), dataset.count_rows()
        _share_files(state, name, files, touch=False)  # Until now, a cleanup could take them for litter.
    elif shown is not None:
        empty, lock = shown.schema.empty_table(), commit_lock(state.path)
        version, rows = lance.write_dataset(empty, mirror, mode="overwrite", commit_lock=lock).version, 0
    else:
        return True
    with atomic_path(mirror / _NOTE) as temporary:
        temporary.write_text(json.dumps(_Mirrored(source, version, rows)._asdict()), encoding="utf-8")
    return untouched


def mirror_damage(state: State, name: str) -> DamageError | None:
    """What would mislead a reader of the mirror. Lagging behind, and other programs' commits, are no damage."""
    mirror, own = mirror_path(state.path, name), state.table_folder(name)
    if (last := _read_note(mirror)) is None:
        return None
    known = recorded(own)

    def verify() -> None:
        shown = lance.dataset(mirror)
        if shown.version < last.version:
            raise ValueError(f"version {last.version} is missing")
        for file in version_files(mirror, shown)[:-1] + _own_indexes(state, name, last, shown):
            if not _is_same(own / file, mirror / file) and (found := fault(mirror / file, known.get(file))):
                raise ValueError(f"{file} {found}")

    failed = failure(verify)
    return (
        DamageError(state.path, name, f"in {mirror.name}, which only LanceDB reads, {failed}", REPAIR)
        if failed
        else None
    )


def _own_indexes(state: State, name: str, last: _Mirrored, shown: lance.LanceDataset) -> list[str]:
    """The store's files that an up-to-date mirror must have. Its own manifest does not list those of an index."""
    dataset = state.dataset(name)
    if dataset is None or (last.source, last.version) != (dataset.version, shown.version):
        return []
    return version_files(state.table_folder(name), dataset)[:-1]


def _show(state: State, name: str, shown: lance.LanceDataset | None) -> int:
    """Commit the store's version to the mirror as Lance's own ``Restore``, which keeps its indexes and deletions.

    Lance restores only from a manifest in the same table, which another program's cleanup would delete with all
    its files. So the new manifest is made in a scratch table, and then added as Lance does: only if it is new.
    """
    mirror, source = mirror_path(state.path, name), state.catalog.tables[name]
    manifest = state.table_folder(name) / manifest_name(source)
    if shown is None:
        share(manifest, mirror / manifest_name(source))
        return source
    scratch, lock = state.path / _SCRATCH, commit_lock(state.path)
    shutil.rmtree(scratch, ignore_errors=True)
    share(mirror / manifest_name(shown.version), scratch / manifest_name(shown.version))
    share(manifest, scratch / manifest_name(detached(source)))
    version = lance.LanceDataset.commit(
        scratch, lance.LanceOperation.Restore(detached(source)), shown.version, lock
    ).version
    flush(scratch / manifest_name(version))
    add = os.link if has_links(state.path) else os.rename
    add(scratch / manifest_name(version), mirror / manifest_name(version))
    shutil.rmtree(scratch)
    if listed_versions(mirror)[-1] != version:  # Its number was free again, as a cleanup had passed it.
        raise OSError("another program is changing it")
    return version


def _share_files(state: State, name: str, files: list[str], *, touch: bool) -> None:
    """Link what the mirror lacks. Where copying the store has made two files of one, they become one again.

    ``touch`` makes the files new: Lance's cleanup spares those that are newer than the version that it keeps.
    """
    own, mirror = state.table_folder(name), mirror_path(state.path, name)
    known = recorded(own)
    for file in files:
        source, target = own / file, mirror / file
        if touch:
            os.utime(source)
        copied = has_links(state.path) and not _is_same(source, target)
        if not target.exists() or (copied and not fault(source, known.get(file))):
            share(source, target)


def _keep_edits(name: str, shown: lance.LanceDataset, last: _Mirrored) -> None:
    """Tag what another program made of a mirror, before it is replaced. Lance cleans up no tagged version."""
    later = (version for version in listed_versions(Path(shown.uri)) if version > last.version)
    edits = (type(getattr(shown.read_transaction(version), "operation", None)).__name__ in _EDITS for version in later)
    tag = f"edited-{shown.version}"
    if shown.version > last.version and (shown.count_rows() != last.rows or any(edits)):
        if tag not in shown.tags.list():
            shown.tags.create(tag, shown.version)
        logger.warning(
            "Another program changed the LanceDB table %s. The store takes no rows from there, and resets the table. "
            "That program's version is kept under the tag %s.",
            name,
            tag,
        )


def _open(store: Path, mirror: Path) -> lance.LanceDataset | None:
    try:
        return lance.dataset(mirror, commit_lock=commit_lock(store))
    except (OSError, ValueError):
        return None


def _read_note(mirror: Path) -> _Mirrored | None:
    try:
        return _Mirrored(**json.loads((mirror / _NOTE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _is_same(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)
