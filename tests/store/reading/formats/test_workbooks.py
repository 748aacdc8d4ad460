import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from unipoly.errors import UnipolyError

CASES = Path(__file__).parents[3] / "cases"
SHOWN = [("elongation", 45), ("resistivity", 2e15), ("haze", 0.5)]


def xlsx(header, write, **options):
    """A workbook of one polymer, whose value ``write`` puts in cell B2."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, options) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["smiles", header])
        sheet.write(1, 0, "*CC*")
        write(book, sheet)
    return content.getvalue()


def ods(*rows):
    style = '<style:style style:name="T1"><style:text-properties style:text-position="super 58%"/></style:style>'
    table = "".join(row if row.startswith("<table:table-row") else ods_row(row) for row in rows)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        body = f'{style}<table:table table:name="a">{table}</table:table>'
        archive.writestr("content.xml", f"<office:document-content>{body}</office:document-content>")
    return content.getvalue()


def ods_row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def words(*texts, more=""):
    cell = f'<table:table-cell office:value-type="string" {more}><text:p>{{}}</text:p></table:table-cell>'
    return "".join(map(cell.format, texts))


def number(value, kind="float"):
    return f'<table:table-cell office:value-type="{kind}" office:value="{value}"></table:table-cell>'


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("misread/superscripts.xlsx", [("resistivity", 1e16), ("tg", "not a number"), ("resistivity", 2e15),
                                       ("tg", 260), ("resistivity", 1e-3), ("tg", 350)]),
        ("misread/strict_percent.xlsx", [("elongation", 45)]),
        ("misread/uncached_formula.xlsx", [("tg", "formula without a value")]),
        ("formats/shown.xls", SHOWN),
    ],
)  # fmt: skip
def test_cases(values, name, expected):
    assert values((CASES / name).read_bytes()) == expected


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.parametrize(
    ("base", "raised", "rest", "expected"),
    [("1.5 × 10", "−3", " K", 0.0015), ("10", "2.5", " ", 316.227766), ("373", "a", " ", 373), ("373", "12)", " ", 373),
     ("373", "[4]", " ", 373), ("373", "*", " ", 373), ("100 ", "o", "C", 373.15), ("100", "0", "C", 373.15)],
)  # fmt: skip
def test_superscripts(values, inline, base, raised, rest, expected):
    def write(book, sheet):
        sheet.write_rich_string(1, 1, base, book.add_format({"font_script": 1}), raised, rest)

    assert values(xlsx("Tg (K)", write, constant_memory=inline)) == [("tg", pytest.approx(expected))]


@pytest.mark.parametrize(
    ("code", "expected"), [("0.0_%", 0.5), ('0.0"%"', 0.5), ("0.0\\%", 0.5), ("0.0*%", 0.5), ("[Red]0.0 %", 50)]
)
def test_which_formats_are_percentages(values, code, expected):
    content = xlsx("Haze (%)", lambda book, sheet: sheet.write(1, 1, 0.5, book.add_format({"num_format": code})))
    assert values(content) == [("haze", expected)]


@pytest.mark.parametrize(("saved", "expected"), [(0, "formula without a value"), (3, 3)])
def test_the_zero_that_programs_write_for_a_formula(values, saved, expected):
    content = xlsx("Haze", lambda book, sheet: sheet.write_formula(1, 1, "=1+2", None, saved))
    assert values(content) == [("haze", expected)]


def test_ods_is_read_as_it_is_shown(values):
    power = words('2×10<text:span text:style-name="T1">15</text:span>')
    content = ods(
        words("smiles", "Elongation", "Resistivity (ohm cm)", "Haze (%)"),
        ods_row("<table:table-cell/>", 3),
        words("*CC*", more='table:number-rows-spanned="2"') + number(0.45, "percentage") + power + number(0.5),
        '<table:covered-table-cell/><table:table-cell table:formula="of:=1+2"/>',
        ods_row('<table:table-cell table:number-columns-repeated="1024"/>', 1_000_000),
    )
    assert values(content) == [*SHOWN, ("elongation", "formula without a value")]


def test_a_stray_cell_within_the_limit_and_a_huge_merged_range(values):
    def write(book, sheet):
        sheet.write(1, 1, 195)
        sheet.write(20_000, 5, "x")
        sheet.merge.append([20_000, 5, 1_048_575, 16_383])

    assert values(xlsx("Tg (K)", write)) == [("tg", 195)]


@pytest.mark.parametrize(
    "content",
    [
        (CASES / "misread/stray_cell.xlsx").read_bytes(),
        xlsx("Tg (K)", lambda book, sheet: sheet.write("XFD1048576", 1)),
        xlsx("Tg (K)", lambda book, sheet: sheet.write("XFD10", 1)),
        ods(words("smiles"), ods_row(words("*CC*", more='table:number-columns-repeated="16000"'), 1_000_000)),
    ],
    ids=["stray", "farthest", "wide", "repeated"],
)
def test_a_sheet_past_the_limit(plan, content):
    with pytest.raises(UnipolyError, match=r"reaches to row 1.*stray cell"):
        plan(content)
