"""Excel and OpenDocument workbooks."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.sheet import NumberedCells, Sheet, cell_text, open_bytes
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit

logger = logging.getLogger(__name__)

_PERCENT_STYLE = re.compile(rb'numFmtId="(9|10)"|formatCode="[^"]*%')
_PERCENT_UNIT = re.compile(r"(?:^|[^\d\s])\s*%")  # "Elongation (%)", but not "Td 5%".


def read_workbook(path: Path, encoding: str | None) -> list[Sheet]:
    """The visible worksheets."""
    with open_bytes(path) as file:
        content = file.read()
    has_merges = b"opendocument" not in content[:100]  # Calamine cannot list the merged cells of that format.
    sheets = []
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            percentages = _percentages(content)
            for entry in book.sheets_metadata:
                if entry.visible != SheetVisibleEnum.Visible:
                    logger.warning("%s: the hidden sheet '%s' is not read.", path.name, entry.name)
                elif entry.typ == SheetTypeEnum.WorkSheet:
                    sheet = book.get_sheet_by_name(entry.name, load_merged_cells=has_merges)
                    grid = _grid(sheet, percentages.get(entry.name, []), has_merges)
                    if b"xl/workbook.xml" not in content:
                        _refuse_unseen_percentages(grid, path)
                    sheets.append(Sheet(partial(_records, grid), entry.name))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise UnipolyError(
            f"{path.name} cannot be opened as a workbook ({error}). Save it again, unpacked and without a password."
        ) from error
    return sheets


def _percentages(content: bytes) -> dict[str, list[tuple[int, int]]]:
    """By sheet, the cells of an .xlsx file that show 45% and hold 0.45.

    Calamine gives no formats and openpyxl is slow, so it is asked only if the workbook has a percentage style.
    """
    if not content.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/styles.xml" not in archive.namelist() or not _PERCENT_STYLE.search(archive.read("xl/styles.xml")):
            return {}
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    found = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        numbers = (
            cell for row in sheet.iter_rows() for cell in row if cell.value is not None and cell.data_type == "n"
        )
        found[sheet.title] = [(cell.row - 1, cell.column - 1) for cell in numbers if _scales(cell.number_format)]
    return found


def _refuse_unseen_percentages(grid: list[list[Any]], path: Path) -> None:
    """Only .xlsx tells us a cell's format. Elsewhere, 0.45 under a percent heading may have been shown as 45%."""
    for column in zip(*grid, strict=True):
        heading = next((cell for cell in column if isinstance(cell, str) and _PERCENT_UNIT.search(cell)), None)
        if heading and any(isinstance(cell, int | float) for cell in column):
            raise UnipolyError(
                f"{path.name}: in this format, a number under '{heading}' could be a percentage or its fraction. "
                "Save the file as .xlsx or CSV."
            )


def _scales(number_format: str) -> bool:
    """Whether the format has a percent sign that is not quoted or escaped."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


def _grid(sheet: CalamineSheet, percentages: list[tuple[int, int]], has_merges: bool) -> list[list[Any]]:
    """The cells as they are shown. A label merged down several rows counts in each; a number counts once."""
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row_index, column in percentages:
        grid[row_index][column] = f"{grid[row_index][column] * 100:.13g}%"
    for (top, left), (bottom, _) in (sheet.merged_cell_ranges or ()) if has_merges else ():
        covered = grid[top : bottom + 1]
        if covered and left < len(covered[0]) and _is_label(covered[0][left]):
            for row in covered[1:]:
                row[left] = covered[0][left]
    return grid


def _records(grid: list[list[Any]]) -> Iterator[NumberedCells]:
    for number, row in enumerate(grid, start=1):
        yield number, [value.value if isinstance(value, CellError) else cell_text(value) for value in row]


def _is_label(value: object) -> bool:
    return isinstance(value, str) and (value[:1].isalpha() or looks_like_repeat_unit(value.strip()))
