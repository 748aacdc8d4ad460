"""Finding the table in a sheet: its header among titles and unit rows, its structure column and its data rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import is_missing
from unipoly_store.reading.formats.limits import COLUMNS
from unipoly_store.reading.formats.sheet import Damaged, NumberedCells, Sheet
from unipoly_store.reading.headers.vocabulary import structure_rank
from unipoly_store.reading.options import Options
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit, looks_like_smiles
from unipoly_store.reading.tables.header_rows import STARTS_NUMBER, join_heading, unit_share
from unipoly_store.reading.tables.structure_column import header_rank, structure_column

_SAMPLE_ROWS = 500
_LATE_ROWS = 20
_LIST_MARK = re.compile(r"[,;:{ ]|\d/\d|[*\]]\.")
_MAY_HEAD = re.compile(r"smi|unit|structure|ru\b", re.IGNORECASE)
_DECORATION = re.compile(r"#|//|```|[-=_:]{3,}$")


@dataclass(frozen=True)
class Table:
    """The data in a sheet. ``place`` names it in messages, and a column without a header has an empty one.

    ``heading`` holds the header's own rows, and ``widest`` is the most cells that a sound row has. ``structure`` is the
    column that says most of the polymer, and ``sample`` holds the first rows.
    """

    sheet: Sheet
    place: str
    headers: list[str]
    structure: int
    first_row: int
    heading: list[list[str]]
    widest: int
    sample: list[list[str]]
    stand_ins: tuple[int, ...] = ()
    keeps_blank_rows: bool = False  # So that the results for a table in memory line up with its rows.

    def with_parts(self, parts: list[int]) -> "Table":
        """The table to survey for values: a row whose main cell is empty has a structure if a part is filled."""
        return replace(self, stand_ins=tuple(parts))

    @property
    def has_late_rows(self) -> bool:
        """Whether there may be rows beyond the sample."""
        return len(self.sample) > _SAMPLE_ROWS // 2

    def with_late_rows(self, parts: list[int]) -> "Table":
        """The table whose sample also shows each way in which later rows fill these columns or list several units."""
        seen: Counter[tuple[int, ...]] = Counter()
        late: list[list[str]] = []
        for _, cells in islice(self.body(), len(self.sample), None):
            shape = (cells[self.structure].count("*") > 2, *(_shape(cells[at]) for at in (self.structure, *parts)))
            if seen[shape] < _LATE_ROWS and len(late) < _SAMPLE_ROWS * 10:
                seen[shape] += 1
                late.append(cells)
        return replace(self, sample=self.sample + late)

    def filled(self, column: int) -> list[str]:
        """The cells of a column's first rows that hold anything."""
        return [cells[column] for cells in self.sample if column < len(cells) and not is_missing(cells[column])]

    def body(self) -> Iterator[NumberedCells]:
        """The rows that hold anything, each with a cell for every header."""
        width, structure = len(self.headers), self.structure
        shifts = self.sheet.separator is not None and bool(self.heading)
        check_all = shifts and not self.headers[-1]
        for number, cells in self.sheet.records():
            if self.keeps_blank_rows:
                yield number, cells
                continue
            if number < self.first_row or not any(cells):
                continue
            if len(cells) != width or check_all:
                fitted = cells[:width] + [""] * (width - len(cells))
                slip = self._slip(cells) if shifts else None
                cells = Damaged(fitted, slip) if slip else fitted
            if "*" in cells[structure] or "[" in cells[structure] or self._is_data(number, cells):
                if self.stand_ins and not cells[structure] and not isinstance(cells, Damaged):
                    cells = [*cells[:structure], max(cells[at] for at in self.stand_ins), *cells[structure + 1 :]]
                yield number, cells

    def _slip(self, cells: list[str]) -> str | None:
        """Why the cells may stand under the wrong headers."""
        named = len(_trimmed(self.headers))
        counts = f"the row has {len(cells)} cells under {named} headers"
        if self.sheet.separator == " ":
            return (
                f"{counts}, so it is unclear which is missing; use tabs or commas" if 1 < len(cells) < named else None
            )
        line = ",".join(cells)
        split_number = self.sheet.separator == "," and re.search(r"(^|,)-?\d+,\d+(,|$)", line)
        overflows = any(cells[named:]) or len(cells) > self.widest
        if any(cells[len(self.headers) :]) or (split_number and overflows and not any(cells[named + 1 :])):
            return f"{counts}, so values may have slipped; put quotes around cells that hold '{self.sheet.separator}'"
        return None

    def _is_data(self, number: int, cells: list[str]) -> bool:
        """False for a comment, a rule or the header again. A different header stops the reading."""
        filled = [cell for cell in cells if not is_missing(cell)]
        if not filled or self.sheet.headers is not None or any("*" in cell for cell in filled):
            return bool(filled)
        if _DECORATION.match(filled[0]) and not filled[0].isupper():
            return False
        if _comparable(cells) in map(_comparable, self.heading):
            return False
        is_header = len(filled) > 1 and any(_MAY_HEAD.search(cell) and structure_rank(cell) == 3 for cell in filled)
        if self.heading and (is_header or (not cells[self.structure] and unit_share(cells, self.structure) > 0.5)):
            raise UnipolyError(
                f"{self.place}, row {number}: a second table starts here with other headers or units. "
                "Give it its own file or sheet."
            )
        return True


def find_table(sheet: Sheet, place: str, options: Options) -> Table | None:
    """The sheet's table, or None if it has no column of structures."""
    sample = list(islice((record for record in sheet.records() if any(record[1])), _SAMPLE_ROWS))
    rows = [cells for _, cells in sample]
    if (width := max(map(len, [sheet.headers or [], *rows]))) > COLUMNS:
        raise UnipolyError(f"{place} has {width:,} columns, and at most {COLUMNS:,} are read. Split it.")
    if sheet.headers is not None:
        structure = structure_column(sheet.headers, rows, place, options)
        return (
            None
            if structure is None
            else Table(sheet, place, sheet.headers, structure, 0, [], len(sheet.headers), rows)
        )
    at = _header_row(rows, options)
    heading: list[list[str]] = []
    if at is None:
        headers, start = [""] * max(map(len, rows), default=0), 0
    else:
        named = max(range(len(rows[at])), key=lambda column: _header_claim(rows, at, column, options))
        headers, heading, start = join_heading(rows, at, named)
    data = rows[start:]
    if sheet.separator is None or at is None:
        headers = headers + [""] * (max(map(len, data), default=0) - len(headers))
    structure = structure_column(headers, data, place, options)
    if structure is None:
        return None
    if at is None:
        start = _first_data_row(rows, structure)
    usual_width = Counter(map(len, data)).most_common(1)[0][0] if data else 0
    first_row = sample[start - 1][0] + 1 if start else 0
    return Table(sheet, place, headers, structure, first_row, heading, max(usual_width, len(_trimmed(headers))), data)


def _header_row(rows: list[list[str]], options: Options) -> int | None:
    """The row that names the structure column, or else the wordiest one above the first structure."""
    first = next((at for at, cells in enumerate(rows) if any(map(looks_like_repeat_unit, cells))), len(rows))
    columns = [at for at, cell in enumerate(rows[first]) if looks_like_repeat_unit(cell)] if rows[first:] else None
    best, best_score = None, (0, 0)
    for at, cells in enumerate(rows[:first]):
        above = cells if columns is None else [cells[column] for column in columns if column < len(cells)]
        rank = max((header_rank(cell, options) for cell in above), default=0)
        words = sum(bool(cell) and not STARTS_NUMBER.match(cell) for cell in cells)
        if rank < 3 and columns is not None:
            is_title = words < 2 <= sum(map(bool, rows[first])) or cells[0].startswith(("#", "```"))
            if is_title or not any(above) or any(looks_like_smiles(cell) and len(cell) > 1 for cell in above):
                continue
        score = (int(rank > 0 and (words > 1 or rank >= 3)), words)
        if (rank or (columns is not None and words > 1)) and score > best_score:
            best, best_score = at, score
    return best


def _header_claim(rows: list[list[str]], at: int, column: int, options: Options) -> tuple[bool, int]:
    """How likely a cell of the header row is to head the structures."""
    has_units = any(looks_like_repeat_unit(cell) for cells in rows[at:] for cell in cells[column : column + 1])
    return has_units, header_rank(rows[at][column], options)


def _first_data_row(rows: list[list[str]], structure: int) -> int:
    """Where a table without a header starts. In a plain list, every line counts."""
    if structure == 0 and max(map(len, rows)) <= 2:
        return 0
    return next((at for at, cells in enumerate(rows) if any(map(looks_like_smiles, cells[structure:][:1]))), 0)


def _shape(cell: str) -> int:
    """0 for an empty cell, 2 for one that may hold a list, and 1 for any other."""
    return bool(cell) + bool(_LIST_MARK.search(cell))


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _comparable(cells: list[str]) -> list[str]:
    return [cell.lower() for cell in _trimmed(cells)]
