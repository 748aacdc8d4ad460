"""What every format yields."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa

from unipoly_store.reading.cells.text import PADDING

NumberedCells = tuple[int, list[str]]  # The row's number in the user's editor, and its cells without padding.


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
    ``schema`` is set by those whose columns have types.
    """

    records: Callable[[], Iterator[NumberedCells]]
    name: str | None = None
    headers: list[str] | None = None
    separator: str | None = None
    schema: pa.Schema | None = None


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


def keyed_fields(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, str]]:
    """A record's (header, cell) pairs under keys that ignore letter case. A repeated field gets a key of its own."""
    fields: dict[str, tuple[str, str]] = {}
    repeats: dict[str, int] = {}
    for header, cell in pairs:
        key = header.lower()
        if key in fields:
            repeats[key] = repeats.get(key, 0) + 1
            key = f"{key}\n{repeats[key]}"
        fields[key] = header, cell
    return fields
