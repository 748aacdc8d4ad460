"""The marks of an .xlsx workbook, transitional or strict. Their namespaces differ, so elements go by local name."""

import posixpath
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from unipoly_store.reading.cells.text import UNCALCULATED
from unipoly_store.reading.formats.workbooks.marks import Marks, is_percent_format, with_superscripts

_BUILTIN_PERCENT = {"9", "10", "67", "68"}


def xlsx_marks(archive: ZipFile) -> dict[str, Marks]:
    """The marks of each visible sheet, by its name."""
    book = next(_elements(archive, "xl/workbook.xml", "workbook"), Element("workbook"))
    relations = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    parts = {link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.attrib["Target"]))[1:] for link in relations}
    strings = (_rich_text(item) for item in _elements(archive, "xl/sharedStrings.xml", "si"))
    raised = {str(index): text for index, text in enumerate(strings) if text is not None}
    percent = _percent_styles(archive)
    # Programs that cannot calculate write 0 for each formula, and ask for a calculation when the workbook is opened.
    is_stale = any(setting.get("fullCalcOnLoad") in ("1", "true") for setting in book.iterfind("{*}calcPr"))
    found = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        if sheet.get("state", "visible") == "visible":
            part = parts[next(value for key, value in sheet.items() if key.endswith("}id"))]
            found[sheet.attrib["name"]] = _sheet_marks(_elements(archive, part, "row"), raised, percent, is_stale)
    return found


def _elements(archive: ZipFile, part: str, name: str) -> Iterator[Element]:
    """The elements of this local name in a part, if the archive has it. Each is emptied when the next is asked for."""
    members = [member for member in archive.namelist() if member.replace("\\", "/").lower() == part.lower()]
    for member in members[:1]:
        with archive.open(member) as file:
            for _, element in iterparse(file):
                if _local(element.tag) == name:
                    yield element
                    element.clear()


@cache
def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _percent_styles(archive: ZipFile) -> set[str]:
    """The numbers of the cell styles that show a percentage."""
    for styles in _elements(archive, "xl/styles.xml", "styleSheet"):
        codes = {code.get("numFmtId"): code.get("formatCode", "") for code in styles.iterfind("{*}numFmts/{*}numFmt")}
        formats = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
        return {
            str(index)
            for index, number in enumerate(formats)
            if (is_percent_format(codes[number]) if number in codes else number in _BUILTIN_PERCENT)
        }
    return set()


def _rich_text(item: Element) -> str | None:
    runs = [run for run in item if _local(run.tag) == "r"]
    raised = "{*}rPr/{*}vertAlign[@val='superscript']"
    lead = [(item.findtext("{*}t", ""), False)] if runs else []
    return with_superscripts(lead + [(run.findtext("{*}t", ""), run.find(raised) is not None) for run in runs])


def _sheet_marks(rows: Iterator[Element], raised: dict[str, str], percent: set[str], is_stale: bool) -> Marks:
    marks, row = Marks(), -1
    for cells in rows:
        row, column = int(cells.get("r", row + 2)) - 1, -1
        for cell in cells:
            if name := cell.get("r"):
                letters = name.rstrip("0123456789")
                row, column = int(name[len(letters) :]) - 1, _column(letters)
            else:
                column += 1
            if not len(cell):
                continue
            marks.fill(row, column)
            kind, last = cell.get("t", "n"), cell[-1]
            text = None
            if kind == "s":
                text = raised.get(last.text or "")
            elif kind == "inlineStr":
                text = _rich_text(last)
            elif _local(cell[0].tag) == "f":
                value = cell.findtext("{*}v") or ""
                text = UNCALCULATED if (not value and kind != "str") or (is_stale and value == "0") else None
            if text is not None:
                marks.texts[row, column] = text
            elif kind == "n" and cell.get("s", "0") in percent:
                marks.percentages.append((row, column))
    return marks


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()))) - 1
