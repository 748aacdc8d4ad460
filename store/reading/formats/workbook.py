"""Excel and OpenDocument workbooks."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.sheet import Record, Sheet, cell_text, open_bytes
from unipoly_store.reading.vocabulary import looks_like_repeat_unit

logger = logging.getLogger(__name__)


def read_workbook(path: Path) -> list[Sheet]:
    """The visible worksheets."""
    sheets = []
    try:
        with open_bytes(path) as file, CalamineWorkbook.from_filelike(file) as book:
            for entry in book.sheets_metadata:
                if entry.visible != SheetVisibleEnum.Visible:
                    logger.warning("%s: the hidden sheet '%s' is not read.", path.name, entry.name)
                elif entry.typ == SheetTypeEnum.WorkSheet:
                    sheets.append(Sheet(partial(_records, book.get_sheet_by_name(entry.name)), entry.name))
    except CalamineError as error:
        raise UnipolyError(
            f"{path.name} cannot be opened as a workbook ({error}). Save it again, unpacked and without a password."
        ) from error
    return sheets


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    """Rows by their Excel numbers. A label merged down several rows counts in each; a number counts once."""
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        covered = grid[top : bottom + 1]
        if covered and left < len(covered[0]) and _is_label(covered[0][left]):
            for row in covered[1:]:
                row[left] = covered[0][left]
    for number, row in enumerate(grid, start=1):
        yield number, [value.value if isinstance(value, CellError) else cell_text(value) for value in row]


def _is_label(value: object) -> bool:
    return isinstance(value, str) and (value[:1].isalpha() or looks_like_repeat_unit(value.strip()))
