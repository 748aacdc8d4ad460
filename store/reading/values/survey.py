"""A first pass over a table, which gathers in bounded memory what planning needs to know about each column."""

from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.numbers import PLAIN_NUMBER, CellError, Figure, mark_evidence, parse_cell
from unipoly_store.reading.cells.text import UNCALCULATED, is_missing
from unipoly_store.reading.cells.units import is_unit
from unipoly_store.reading.formats.sheet import Damaged, Typed
from unipoly_store.reading.headers.parsing import Header, parse_header
from unipoly_store.reading.tables.layout import Table
from unipoly_store.schemas.properties import BUILTIN

_CHUNK_CELLS = 100_000
_MOST_KEPT_VALUES = 1_000_000
_MOST_LABELS = 5000
_MOST_UNITS = 200


@dataclass
class Tally:
    """What some cells hold. ``bare`` counts the numbers that have no unit of their own.

    With ``keeps_values``, those numbers are kept for inferring their unit: in ``doubtful`` if written like 1,234.
    ``column`` is their column's own header, which in a long table may say that all are logarithms, or computed.
    """

    keeps_values: bool = False
    column: Header = field(default_factory=lambda: Header(""))
    numbers: int = 0
    others: int = 0
    bare: int = 0
    units: Counter[str] = field(default_factory=Counter)
    marks: set[str] = field(default_factory=set)
    values: "array[float]" = field(default_factory=lambda: array("d"))
    doubtful: "array[float]" = field(default_factory=lambda: array("d"))

    def add(self, cell: str, count: int) -> None:
        """Take in ``count`` cells of this text."""
        if PLAIN_NUMBER.fullmatch(cell):
            if "." not in self.marks and "." in cell and not isinstance(cell, Typed):
                self.marks |= mark_evidence(cell)
            self._add_bare(float(cell), count, self.values)
        elif cell == UNCALCULATED:
            self.numbers += count
        elif not is_missing(cell):
            self._add_text(cell, count)

    def _add_text(self, cell: str, count: int) -> None:
        try:
            figure = _either_reading(cell)
        except CellError:
            self.others += count
            return
        unit = own_unit(figure)
        if unit is not None and (unit in self.units or len(self.units) < _MOST_UNITS):
            self.units[unit] += count
        if unit is not None and not is_unit(unit):
            self.others += count
            return
        adds_nothing = "." in self.marks and "," not in cell and "，" not in cell
        marks = set() if adds_nothing else mark_evidence(cell)
        self.marks |= marks
        if unit is None:
            self._add_bare(figure.value, count, self.doubtful if "?," in marks else self.values)
        else:
            self.numbers += count

    def _add_bare(self, value: float, count: int, kept: "array[float]") -> None:
        self.numbers += count
        self.bare += count
        if self.keeps_values and len(kept) < _MOST_KEPT_VALUES:
            kept.extend([value] * count)


def own_unit(figure: Figure) -> str | None:
    """The unit that a cell states, after its number or in brackets as in "100 (°C)". "(g)" would be a footnote."""
    if figure.unit is None:
        return next((note for note in figure.notes if _is_bracketed_unit(note)), None)
    return figure.unit


def _is_bracketed_unit(note: str) -> bool:
    is_remark = note.lower() in ("1", "-", "min", "none", "n2") or (len(note) == 1 and note.islower())
    return not is_remark and is_unit(note)


def _either_reading(cell: str) -> Figure:
    try:
        return parse_cell(cell)
    except CellError:
        return parse_cell(cell, True)


Key = tuple[int, str, str]  # A column, and the row's entries in its property column and its unit column.


@dataclass(frozen=True)
class Probe:
    """A column to tally, apart for each entry of the columns that give its rows' property and unit."""

    column: int
    label_column: int | None
    unit_column: int | None
    keeps_values: bool


def survey(table: Table, probes: list[Probe]) -> dict[Key, Tally]:
    """Tally the probed columns over all rows that have a structure. Equal cells in a chunk are parsed once."""
    tallies: dict[Key, Tally] = {}
    for columns in _chunks(table):
        blank = ("",) * len(columns[0])
        for probe in probes:
            labels, units = (blank if at is None else columns[at] for at in (probe.label_column, probe.unit_column))
            for (label, unit, cell), count in Counter(zip(labels, units, columns[probe.column], strict=True)).items():
                key = (probe.column, label, unit)
                if key not in tallies:
                    header = parse_header(table.headers[probe.column])
                    tallies[key] = Tally(probe.keeps_values or (header.name in BUILTIN and header.unit == "K"), header)
                tallies[key].add(cell, count)
        if len(tallies) > _MOST_LABELS + len(probes):
            raise UnipolyError(
                f"{table.place} names over {_MOST_LABELS} different properties and units. If its property or unit "
                "column is something else, say so with --column HEADER=metadata."
            )
    return tallies


def _chunks(table: Table) -> Iterator[list[tuple[str, ...]]]:
    """Runs of sound rows, as columns."""
    rows = (cells for _, cells in table.body() if cells[table.structure] and not isinstance(cells, Damaged))
    while chunk := list(islice(rows, max(1, _CHUNK_CELLS // len(table.headers)))):
        yield list(zip(*chunk, strict=True))
