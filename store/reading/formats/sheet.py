"""What every format yields, and how files are opened."""

import codecs
import gzip
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TextIO, cast

import charset_normalizer

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import PADDING

NumberedCells = tuple[int, list[str]]  # The row's number in the user's editor, and its cells without padding.

_BLOCK_BYTES = 1 << 18


class Typed(str):
    """A cell that the file holds as a number, so that its point is certainly a decimal point."""

    __slots__ = ()


class Damaged(list[str]):
    """The cells of a row whose values cannot be trusted, and why."""

    def __init__(self, cells: list[str], reason: str) -> None:
        super().__init__(cells)
        self.reason = reason


@dataclass(frozen=True)
class Sheet:
    """A grid of cells. ``records`` starts a fresh pass over it at each call.

    ``headers`` is set by formats that name their columns, and ``separator`` by those in which cells can slip sideways.
    """

    records: Callable[[], Iterator[NumberedCells]]
    name: str | None = None
    headers: list[str] | None = None
    separator: str | None = None


def cell_text(value: object) -> str:
    """A typed value as a cell. The items of a list are joined with semicolons."""
    if value is None:
        return ""
    if isinstance(value, Typed):
        return value
    if isinstance(value, list):
        return cell_text(value[0]) if len(value) == 1 else "; ".join(map(cell_text, value))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Typed(repr(value).removesuffix(".0"))
    return str(value).strip(PADDING)


def open_bytes(path: Path) -> IO[bytes]:
    """The file's content, unpacked if it is gzipped."""
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")


def text_opener(path: Path, encoding: str | None) -> Callable[[], TextIO]:
    """A function that opens the file as text, in the encoding that its first block beyond ASCII shows."""
    if encoding is not None:
        return lambda: io.TextIOWrapper(open_bytes(path), encoding=encoding)
    with open_bytes(path) as file:
        block = file.read(_BLOCK_BYTES)
        wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or block.count(0) > len(block) // 4
        while not wide and block.isascii() and block:
            block = file.read(_BLOCK_BYTES)
        sample = bytearray(block)
        while not wide and not sample[-1:].isascii() and (more := file.read(1)):
            sample += more  # The sample must not end inside a character.
    candidates = ["utf_16", "utf_16_le", "utf_16_be"] if wide else ["utf_8", "cp1252"]
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=candidates, threshold=100.0, preemptive_behaviour=False
    )
    possible = [match.encoding for match in matches]
    if not possible:
        raise UnipolyError(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 CSV.")
    # Bytes that are valid UTF-8 are never meant as anything else, however odd SMILES looks as a language.
    encoding = "utf_8_sig" if "utf_8" in possible else possible[0]
    return lambda: io.TextIOWrapper(open_bytes(path), encoding=encoding)
