"""Excel and OpenDocument workbooks, as they are shown."""

import io
import logging
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import UNCALCULATED
from unipoly_store.reading.formats.content import open_bytes, read_up_to
from unipoly_store.reading.formats.limits import WORKBOOK_BYTES, check_packing, workbook_cells
from unipoly_store.reading.formats.sheet import NumberedCells, Sheet, cell_text
from unipoly_store.reading.formats.workbooks.marks import Marks
from unipoly_store.reading.formats.workbooks.ods import ods_marks
from unipoly_store.reading.formats.workbooks.xlsx import xlsx_marks
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit

logger = logging.getLogger(__name__)


def read_workbook(path: Path, encoding: str | None) -> list[Sheet]:
    """The visible worksheets. A workbook states its own encoding."""
    with open_bytes(path) as file:
        content = read_up_to(file, WORKBOOK_BYTES + 1)
    _check_bytes(path, len(content))
    has_merges = b"opendocument" not in content[:100]  # Calamine cannot list the merged cells of that format.
    sheets = []
    try:
        found = _marks(path, content)
        _check_cells(path, found)  # Calamine would make room for every empty cell up to the farthest filled one.
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            for entry in book.sheets_metadata:
                if entry.visible != SheetVisibleEnum.Visible:
                    logger.warning("%s: the hidden sheet '%s' is not read.", path.name, entry.name)
                elif entry.typ == SheetTypeEnum.WorkSheet:
                    sheet, marks = book.get_sheet_by_name(entry.name, load_merged_cells=has_merges), found[entry.name]
                    if has_merges:
                        marks.merges += [(corner, bottom) for corner, (bottom, _) in sheet.merged_cell_ranges or ()]
                    sheets.append(Sheet(_records(path, sheet, marks).__iter__, entry.name))
    except (CalamineError, BadZipFile, ParseError, ExpatError, LookupError, ValueError, RuntimeError) as error:
        raise UnipolyError(
            f"{path.name} cannot be opened as a workbook ({error}). Save it again as .xlsx, without a password."
        ) from error
    return sheets


def _marks(path: Path, content: bytes) -> dict[str, Marks]:
    if not content.startswith(b"PK"):
        from unipoly_store.reading.formats.workbooks.xls import xls_marks

        return xls_marks(content)
    with ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        _check_bytes(path, unpacked)
        for member in archive.infolist():
            check_packing(path, member.compress_size, member.file_size)
        check_packing(path, len(content), unpacked)
        if "xl/workbook.bin" in archive.namelist():
            raise ValueError("in the .xlsb format, percentages and superscripts cannot be seen")
        return ods_marks(archive) if "content.xml" in archive.namelist() else xlsx_marks(archive)


def _check_bytes(path: Path, size: int) -> None:
    if size > WORKBOOK_BYTES:
        raise UnipolyError(
            f"{path.name} unpacks to over {WORKBOOK_BYTES // 10**6} MB, the limit for a workbook. Save it as CSV."
        )


def _check_cells(path: Path, found: dict[str, Marks]) -> None:
    cells = sum(marks.height * marks.width for marks in found.values())
    limit = workbook_cells(sum(marks.height for marks in found.values()), sum(marks.filled for marks in found.values()))
    if cells > limit:
        name, marks = max(found.items(), key=lambda sheet: sheet[1].height * sheet[1].width)
        raise UnipolyError(
            f"{path.name}: sheet '{name}' reaches to row {marks.height:,} and column {marks.width:,}, past this "
            f"workbook's limit of {limit:,} cells. Delete any stray cell far from the table (Ctrl+End goes there), "
            "or save the table as CSV."
        )


def _records(path: Path, sheet: CalamineSheet, marks: Marks) -> list[NumberedCells]:
    """The rows that hold anything. A label merged down several rows counts in each; a number counts once."""
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid += ([] for _ in range(marks.height - len(grid)))
    for row in grid:
        row.extend([""] * (marks.width - len(row)))
    for at, column in marks.percentages:
        if isinstance(number := grid[at][column], int | float):
            grid[at][column] = f"{number * 100:.13g}%"
    for (at, column), text in marks.texts.items():
        grid[at][column] = text
    if UNCALCULATED in marks.texts.values():
        logger.warning("%s: some formulas have no saved value. Open the workbook and save it again.", path.name)
    _repeat_labels(grid, marks)
    return [
        (number, [value.value if isinstance(value, CellError) else cell_text(value) for value in row])
        for number, row in enumerate(grid, start=1)
        if row.count("") < len(row)
    ]


def _repeat_labels(grid: list[list[Any]], marks: Marks) -> None:
    reached: dict[int, int] = {}  # By column. Ranges that overlap would otherwise be filled over and over.
    for (top, left), bottom in sorted(marks.merges):
        if reached.get(left, -1) < top < len(grid) and left < len(grid[top]) and _is_label(grid[top][left]):
            reached[left] = bottom
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]


def _is_label(value: object) -> bool:
    return isinstance(value, str) and (value[:1].isalpha() or looks_like_repeat_unit(value.strip()))
