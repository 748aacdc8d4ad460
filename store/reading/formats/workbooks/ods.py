"""The marks of an OpenDocument spreadsheet."""

from itertools import product
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

from unipoly_store.reading.cells.text import UNCALCULATED
from unipoly_store.reading.formats.limits import WORKBOOK_CELLS
from unipoly_store.reading.formats.workbooks.marks import Marks, with_superscripts

_CELLS = ("table:table-cell", "table:covered-table-cell")
_UPWARDS = ("super", *"123456789")  # A position is "super", "sub", or a percentage of the line.


def ods_marks(archive: ZipFile) -> dict[str, Marks]:
    """The marks of each sheet, by its name."""
    reader, parser = _Reader(), ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.characters
    with archive.open("content.xml") as file:
        parser.ParseFile(file)
    return reader.sheets


class _Reader:
    """Follows the elements of content.xml, in which one row or cell may stand for many equal ones."""

    def __init__(self) -> None:
        self.sheets: dict[str, Marks] = {}
        self._marks = Marks()
        self._style = ""
        self._raised_styles: set[str] = set()
        self._percent_styles: set[str] = set()
        self._rows = self._columns = range(0)
        self._cell: dict[str, str] = {}
        self._runs: list[tuple[str, bool]] = []
        self._is_raised: list[bool] = []  # For each open paragraph and span.
        self._in_comment = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELLS:
            self._columns = _following(self._columns, attributes.get("table:number-columns-repeated"))
            self._cell, self._runs = attributes, []
        elif tag in ("text:p", "text:span"):
            self._is_raised.append(attributes.get("text:style-name") in self._raised_styles)
        elif tag == "text:s":
            self.characters(" ")
        elif tag == "table:table-row":
            self._rows, self._columns = _following(self._rows, attributes.get("table:number-rows-repeated")), range(0)
        elif tag == "table:table":
            self._marks, self._rows = self.sheets.setdefault(attributes.get("table:name", ""), Marks()), range(0)
        elif tag == "office:annotation":
            self._in_comment = True
        elif tag in ("style:style", "number:percentage-style"):
            self._style = attributes.get("style:name", "")
            if tag != "style:style" or attributes.get("style:data-style-name") in self._percent_styles:
                self._percent_styles.add(self._style)
        elif tag == "style:text-properties" and attributes.get("style:text-position", "0").startswith(_UPWARDS):
            self._raised_styles.add(self._style)

    def characters(self, text: str) -> None:
        if self._is_raised and not self._in_comment:
            self._runs.append((text, any(self._is_raised)))

    def end(self, tag: str) -> None:
        if tag in ("text:p", "text:span"):
            self._is_raised.pop()
            if tag == "text:p" and self._runs:
                self._runs.append(("\n", False))
        elif tag == "office:annotation":
            self._in_comment = False
        elif tag in _CELLS and (self._runs or "office:value-type" in self._cell or "table:formula" in self._cell):
            self._end_filled_cell()

    def _end_filled_cell(self) -> None:
        marks, cell, kind = self._marks, self._cell, self._cell.get("office:value-type")
        marks.fill(self._rows[-1], self._columns[-1], len(self._rows) * len(self._columns))
        if marks.height * marks.width > WORKBOOK_CELLS:
            return  # The workbook will be refused.
        places = product(self._rows, self._columns)
        is_number = "office:value" in cell
        is_unsaved = "table:formula" in cell and not self._runs and not is_number and kind != "string"
        if text := UNCALCULATED if is_unsaved else None if is_number else with_superscripts(self._runs):
            marks.texts.update(dict.fromkeys(places, text))
        elif kind == "percentage" or cell.get("table:style-name") in self._percent_styles:
            marks.percentages += places
        if (spanned := int(cell.get("table:number-rows-spanned", 1))) > 1:
            marks.merges.append(((self._rows[0], self._columns[0]), self._rows[0] + spanned - 1))


def _following(earlier: range, repeats: str | None) -> range:
    return range(earlier.stop, earlier.stop + max(1, int(repeats or 1)))
