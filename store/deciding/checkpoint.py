"""What an interrupted ``screen`` has done, so that the same command can go on from there.

A checkpoint is a private folder in the user's cache, named by a hash of all that the result depends on. It holds the
survivors of each stretch of work as Arrow files, and one state file that is replaced last and says how many count.
"""

import hashlib
import json
import logging
import shutil
import time
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from unipoly.support.files import atomic_path, cache_folder
from unipoly_store.deciding.shortlist import Shortlist, Survivors
from unipoly_store.deciding.sieve import Sieve
from unipoly_store.deciding.tally import Tally
from unipoly_store.learning.built_in import knowledge_version

if TYPE_CHECKING:
    from unipoly_store.deciding.shortcut import Shortcut

logger = logging.getLogger(__name__)

INTERVAL = 10.0  # Seconds between saves. A shorter run writes nothing.
_KEPT_FOR = 30 * 24 * 3600
_STATE = "state.npz"
_TABLES = ("own", "columns", "facts")
_NO_EFFECT = ("workers",)


class Checkpoint:
    """Saves and restores the parts of one run. With no ``folder``, it does nothing."""

    def __init__(self, folder: Path | None, sieve: Sieve, tally: Tally, shortcut: "Shortcut | None") -> None:
        self.folder, self._sieve, self._tally, self._shortcut = folder, sieve, tally, shortcut
        self._unsaved: list[Survivors] = []
        self._parts, self._saved_at = 0, time.monotonic()

    def restore(self, shortlist: Shortlist) -> Shortlist:
        """The shortlist as it was saved, or else this empty one. A damaged checkpoint is passed over."""
        if self.folder is None or not (self.folder / _STATE).exists():
            return shortlist
        restored = Shortlist(shortlist.top)
        try:
            arrays = _arrays(self.folder / _STATE)
            state = json.loads(arrays.pop("state").tobytes())
            for part in range(state["parts"]):
                restored.add(_survivors(_arrays(self.folder / f"{part}.npz")))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            logger.warning("The checkpoint of an interrupted run is damaged, so this one starts afresh.")
            return shortlist
        counts = state["tally"] | {name: list(map(tuple, state["tally"][name])) for name in ("rejects", "misses")}
        self._tally.add(Tally(**counts | {"removed": Counter(counts["removed"])}))
        self._sieve.resume(state["headers"])
        self._parts = state["parts"]
        if self._shortcut:
            self._shortcut.triage = self._shortcut.triage.from_arrays(arrays)
        logger.info("Resuming an interrupted run after %s candidates.", f"{self._tally.seen:,}")
        return restored

    def add(self, kept: Survivors) -> None:
        """Note the survivors of the work that the tally has just counted, and save if it is time."""
        if self.folder is None:
            return
        self._unsaved.append(kept)
        if time.monotonic() - self._saved_at >= INTERVAL:
            try:
                self._save(self.folder)
            except OSError as error:
                logger.warning("This run cannot be resumed if it is interrupted: %s", error)
                self.folder = None
            self._unsaved, self._saved_at = [], time.monotonic()

    def _save(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        kept = Survivors.joined(self._unsaved)
        _write(folder / f"{self._parts}.npz", {name: _bytes(getattr(kept, name)) for name in _TABLES}, costs=kept.costs)
        self._parts += 1
        state = json.dumps({"parts": self._parts, "tally": vars(self._tally), "headers": self._sieve.headers})
        arrays = self._shortcut.triage.arrays() if self._shortcut else {}
        _write(folder / _STATE, arrays, state=np.frombuffer(state.encode(), np.uint8))


@contextmanager
def checkpoint_folder(sieve: Sieve, request: Mapping[str, object]) -> Iterator[Path | None]:
    """The folder for this run, which is removed if the block ends well. ``request`` has what ``sieve`` does not know.

    There is none for a table in memory or a pipe, or while the same command is running elsewhere.
    """
    from filelock import FileLock

    root = cache_folder() / "screens"
    try:
        folder = root / _fingerprint(sieve, request)
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(folder.with_suffix(".lock"), mode=0o600)
        lock.acquire(blocking=False)
    except (OSError, NotImplementedError, _Unrepeatable):
        lock = None
    if lock is None:
        yield None
        return
    try:
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink(missing_ok=True)
            for old in (each for each in root.iterdir() if time.time() - each.stat().st_mtime > _KEPT_FOR):
                shutil.rmtree(old) if old.is_dir() else old.unlink()


class _Unrepeatable(Exception):
    """An input cannot be told from another without using it up."""


def _fingerprint(sieve: Sieve, request: Mapping[str, object]) -> str:
    def plain(value: object) -> object:
        if not isinstance(value, Path):
            raise _Unrepeatable
        return str(value)

    given = {name: value for name, value in {**sieve.options, **request}.items() if name not in _NO_EFFECT}
    paths = [given.get(name) for name in ("file", "monomers")]
    facts = [
        [_content(Path(each).expanduser()) for each in paths if isinstance(each, str | Path)],
        given,
        repr((sieve.goal, list(sieve.rules), sieve.source.cards, sieve.state.path.resolve(), sieve.state.catalog)),
        [knowledge_version(), *map(version, ("unipoly-store", "rdkit"))],
    ]
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=plain).encode()).hexdigest()[:32]


def _content(path: Path) -> str:
    if not path.is_file():
        raise _Unrepeatable
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write(path: Path, arrays: Mapping[str, Any], **more: Any) -> None:
    with atomic_path(path) as partial:
        np.savez(partial, allow_pickle=False, **arrays, **more)


def _arrays(path: Path) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)


def _bytes(table: pa.Table) -> np.ndarray:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return np.frombuffer(sink.getvalue(), np.uint8)


def _survivors(arrays: Mapping[str, np.ndarray]) -> Survivors:
    own, columns, facts = (pa.ipc.open_stream(pa.py_buffer(arrays[name])).read_all() for name in _TABLES)
    return Survivors(own, columns, facts, arrays["costs"], {})
