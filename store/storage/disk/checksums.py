"""Flushing finished files to disk, and recording what they hold. Lance does neither.

A table, head or model has a file ``.checksums`` in its folder, with a line of CRC-32, size and name for each file.
"""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from unipoly.support.files import atomic_path

_LIST = ".checksums"
_LINE = re.compile(rb"^([0-9a-f]{8} \d+) ([ -~]+)\n", re.MULTILINE)
_BLOCK = 1 << 20


def recorded(folder: Path) -> dict[str, str]:
    """The checksum of each sealed file, by its path in the folder. A damaged line only leaves its file unverified."""
    try:
        return {name.decode(): checksum.decode() for checksum, name in _LINE.findall((folder / _LIST).read_bytes())}
    except FileNotFoundError:
        return {}


def checksum(file: Path) -> str:
    crc = 0
    with file.open("rb") as stream:
        while block := stream.read(_BLOCK):
            crc = zlib.crc32(block, crc)
        return f"{crc:08x} {stream.tell()}"


def seal(folder: Path, names: Iterable[str] | None = None) -> None:
    """Flush and record those of these files (default: all in the folder) that are new. They must never change."""
    if names is None:
        names = [file.relative_to(folder).as_posix() for file in folder.rglob("[!.]*")]
    known = recorded(folder)
    new = [name for name in names if name not in known and (folder / name).is_file()]
    if not new:
        return
    with (folder / _LIST).open("ab") as listing:
        listing.write(b"\n" + _lines({name: checksum(folder / name) for name in new}))
    parents = {folder / parent for name in new for parent in Path(name).parents}
    for path in (*(folder / name for name in new), folder / _LIST, *parents, folder.parent):
        flush(path)


def flush(path: Path) -> None:
    """Have a file's bytes, or a folder's names, survive a power cut."""
    with suppress(*([OSError] if path.is_dir() else [])):  # Windows and some drives cannot flush a folder.
        descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def fault(file: Path, expected: str | None) -> str | None:
    """What is wrong with a file, if anything."""
    if not file.is_file():
        return "is missing"
    return "has changed" if expected is not None and checksum(file) != expected else None


def faults(folder: Path, names: Iterable[str] | None = None) -> dict[str, str]:
    """What is wrong with each of these files (default: all sealed ones) that is not as it was written."""
    known = recorded(folder)
    return {
        name: found for name in (known if names is None else names) if (found := fault(folder / name, known.get(name)))
    }


@contextmanager
def forgetting_deleted(folder: Path) -> Iterator[None]:
    """Drop the lines of the files that the block deletes."""
    known = recorded(folder)
    present = [name for name in known if (folder / name).exists()]
    yield
    if deleted := {name for name in present if not (folder / name).exists()}:
        with atomic_path(folder / _LIST) as temporary:
            temporary.write_bytes(_lines({name: value for name, value in known.items() if name not in deleted}))


def _lines(checksums: dict[str, str]) -> bytes:
    return "".join(f"{value} {name}\n" for name, value in checksums.items()).encode()
