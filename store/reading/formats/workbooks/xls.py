"""The marks of an Excel 97 workbook."""

import io

import xlrd

from unipoly_store.reading.formats.workbooks.marks import Marks, is_percent_format, with_superscripts

_SUPERSCRIPT = 1


def xls_marks(content: bytes) -> dict[str, Marks]:
    """The marks of each sheet, by its name. Raises ``ValueError`` if the content is damaged or encrypted."""
    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except Exception as error:  # Damage shows as any of a dozen types.
        raise ValueError(str(error)) from error
    percent = [is_percent_format(book.format_map[style.format_key].format_str or "") for style in book.xf_list]
    found = {}
    for sheet in book.sheets():
        marks = found[sheet.name] = Marks()
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    marks.fill(row, column)
                if kind == xlrd.XL_CELL_NUMBER and percent[sheet.cell_xf_index(row, column)]:
                    marks.percentages.append((row, column))
        for (row, column), changes in sheet.rich_text_runlist_map.items():
            plain = sheet.cell_value(row, column)
            starts = [0, *(start for start, _ in changes), len(plain)]
            raised = [False, *(book.font_list[font].escapement == _SUPERSCRIPT for _, font in changes)]
            runs = [(plain[starts[at] : starts[at + 1]], is_raised) for at, is_raised in enumerate(raised)]
            if text := with_superscripts(runs):
                marks.texts[row, column] = text
    return found
