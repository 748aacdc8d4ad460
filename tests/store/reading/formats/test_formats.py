import csv
import datetime
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from unipoly.errors import UnipolyError

TABLE = [
    ["Name", "SMILES", "Tg (°C)", "Density (g/cm³)"],
    ["poly(1,4-butadiène)", "*C/C=C\\C*", -102.5, 0.915],
    ["PVC", "[*]CC([*])Cl", 81, 1.385],
]
EXPECTED = [("tg", 170.65), ("density", 0.915), ("tg", 354.15), ("density", 1.385)]
RECORDS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]


def as_text(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def as_workbook(sheets, edit=None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if edit:
            edit(book, sheet)
    return content.getvalue()


def as_parquet(table):
    content = io.BytesIO()
    pq.write_table(table, content)
    return content.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_separators_encodings_and_line_ends(plan, values, separator, encoding):
    for ending in ("\n", "\r\n", "\r"):
        content = as_text([["Batch 7, SMILES; all"], [], *TABLE], separator, ending).encode(encoding)
        assert values(content) == EXPECTED
        assert [(row.number, row.names) for row in plan(content).rows()] == [(4, (TABLE[1][0],)), (5, ("PVC",))]


@pytest.mark.parametrize(
    "content",
    [
        as_text(TABLE).encode(),
        as_workbook({"Data": TABLE}),
        as_parquet(pa.Table.from_pylist(RECORDS)),
        "\n".join(map(json.dumps, RECORDS)).encode(),
        json.dumps(RECORDS, indent=1).encode("utf-16"),
        json.dumps({"count": 2, "data": RECORDS}).encode(),
        json.dumps({name: [record[name] for record in RECORDS] for name in TABLE[0]}).encode(),
    ],
    ids=["csv", "xlsx", "parquet", "jsonl", "json", "wrapped json", "json of columns"],
)
def test_every_format_whatever_its_name_and_gzipped(values, content):
    assert values(content, name="export.dat") == EXPECTED
    assert values(gzip.compress(content), name="export.gz") == EXPECTED


def test_a_windows_letter_far_into_the_file(plan):
    content = ("smiles,name\n" + f"*CCO*,{'x' * 200}\n" * 3000 + "*CCO*,é\n").encode("cp1252")
    assert list(plan(content).rows())[-1].names == ("é",)


def test_workbook_with_several_sheets(plan, caplog):
    sheets = {
        "Notes": [["Measured in May"]],
        "Egc": [[], ["", "smiles", "value"], ["", "*CCO*", 6.5]],
        "Thermal": [["smiles", "Tg (K)"], ["*CCO*", 206]],
        "Old": [["smiles", "Tg (K)"], ["*CCO*", 1]],
    }
    rows = plan(as_workbook(sheets, lambda book, last: last.hide())).rows()
    found = [(row.sheet, row.number, row.readings[0].property, row.readings[0].value) for row in rows]
    assert found == [("Egc", 3, "egc", 6.5), ("Thermal", 2, "tg", 206)]
    assert "'Notes'" in caplog.text
    assert "'Old'" in caplog.text


def test_workbook_merges_dates_errors_and_text_numbers(values):
    def edit(book, sheet):
        sheet.merge_range(1, 0, 4, 0, "*CCO*")
        sheet.write_datetime(3, 1, datetime.date(2027, 5, 1), book.add_format({"num_format": "d-mmm"}))
        sheet.write_formula(4, 1, "=1/0", None, "#DIV/0!")

    content = as_workbook({"Data": [["smiles", "Modulus (GPa)"], ["", 1.234], ["", "2,5"]]}, edit)
    assert [value for _, value in values(content)] == [1.234, 2.5, "not a number", "not a number"]


@pytest.mark.parametrize("header", ["Crystallinity (%)", "Crystallinity"])
def test_workbook_percentages_are_read_as_shown(plan, header):
    def edit(book, sheet):
        sheet.write(1, 1, 0.455, book.add_format({"num_format": "0.0%"}))
        sheet.write(2, 1, 0.07, book.add_format({"num_format": 9}))
        sheet.write(3, 1, "12%")

    read = plan(as_workbook({"Data": [["smiles", header], *[["*CC*"]] * 3]}, edit))
    assert read.properties["crystallinity"].unit == "%"
    assert [row.readings[0].value for row in read.rows()] == [45.5, 7, 12]


def test_parquet_single_precision_and_nulls(values):
    table = pa.table({"smiles": ["*CC*"] * 3, "density": pa.array([1.05, None, float("nan")], pa.float32())})
    assert values(as_parquet(table)) == [("density", 1.05)]


def test_a_broken_json_line_costs_that_line(values):
    text = '{"smiles": "{PS}", "tg\n{"SMILES": "{PP}", "Tg": {"value": -10, "unit": "C"}}\n\n{"smiles": "{PP}"}\n'
    assert values(text, name="a.jsonl") == [(None, "damaged row"), ("tg", 263.15)]


def test_captions_keyed_by_smiles(plan):
    rows = plan('{"{PS}": "A glassy polymer.", "{PP}": "A polyolefin."}', name="smiles_text_dict.json").rows()
    assert [(row.structure, row.caption) for row in rows] == [
        ("*CC(*)c1ccccc1", "A glassy polymer."),
        ("*CC(*)C", "A polyolefin."),
    ]


def test_knowledge_keyed_by_smiles(plan):
    knowledge = {
        "smiles_representation": "[*]CC([*])Cl",
        "polymer_class": ["Polyvinyls", "Polyhalo-olefins"],
        "structure_name": "poly(1-chloroethylene)",
        "source_name": "poly(vinyl chloride)",
        "other_name": ["polychloroethene", "vinyl"],
        "abbreviation": "PVC",
        "chemical_formula": "C2H3Cl",
        "formula_weight": 62.5,
        "synthesis_reaction": {"monomer": "vinyl chloride", "reaction_conditions": "55 °C, suspension"},
    }
    (row,) = plan(json.dumps({"*CC(*)Cl": {"polymer_information": knowledge}}, indent=2), name="k.json").rows()
    assert row.structure == "*CC(*)Cl"
    assert row.names == ("poly(vinyl chloride)", "poly(1-chloroethylene)", "polychloroethene", "vinyl", "PVC")
    assert row.polymer_class == "Polyvinyls; Polyhalo-olefins"
    assert row.synthesis == {"monomer": "vinyl chloride", "reaction_conditions": "55 °C, suspension"}
    assert not row.readings


@pytest.mark.parametrize("gap", [" ", "\t", "   "])
@pytest.mark.parametrize("header", ["", "SMILES{gap}Name\n", "# my SMILES list\n"])
def test_smi(plan, header, gap):
    text = (header + "C=C{gap}ethene\n*CC*{gap}polyethylene, low density\n\n[*]CCO[*]\n").replace("{gap}", gap)
    found = [(row.structure, row.names) for row in plan(text, name="list.smi").rows()]
    assert found == [("C=C", ("ethene",)), ("*CC*", ("polyethylene, low density",)), ("[*]CCO[*]", ())]


def test_columns_parted_by_spaces(values):
    text = "smiles  Tg (K)  Tm (K)\n{PP}  263  438\n{PEO}  339\n"
    assert values(text) == [("tg", 263), ("tm", 438), (None, "damaged row")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "does not exist"),
        (b"", "is empty"),
        (b"name,tg\nPS,373\n", "no column of repeat-unit SMILES"),
        (bytes(range(256)) * 4, "not text"),
        (gzip.compress(b"smiles\n*CC*\n" * 100)[:-12], "cannot be read"),
        (b"PAR1 cut short", "damaged or incomplete Parquet"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        (b'{"*CC*": "one",\n "*CCO*" "two"}', "line 2: not valid JSON"),
        (b'smiles,name\n*CC*,"PE\n*CCO*,PEO\n', "line 2: a quotation mark is not closed"),
    ],
)
def test_unreadable_files_name_the_cause(plan, content, words):
    with pytest.raises(UnipolyError, match=words) as caught:
        plan(content)
    assert "\n" not in str(caught.value)
