"""The files in tests/cases, through the whole store."""

import csv
import gzip
from pathlib import Path

import pytest
import xlsxwriter

from unipoly.chem.identity import canonical_smiles, polymer_id

CASES = Path(__file__).parents[2] / "cases"
EXAMPLE = Path(__file__).parents[3] / "examples" / "polymers.csv"


def rows(store, query):
    return store.sql(query).to_pylist()


def count(store, view):
    return rows(store, f"SELECT count(*) AS n FROM {view}")[0]["n"]


def ingest_case(store, name):
    """Ingest a case file and compare the properties view with its expected values."""
    summary = store.ingest(CASES / "files" / name, workers=1)
    stored = {row["polymer_id"]: row for row in rows(store, "SELECT * FROM properties")}
    with (CASES / "expected.csv").open() as file:
        expected = [row for row in csv.DictReader(file) if row["file"] == name]
    found = [stored[polymer_id(canonical_smiles(row["smiles"]))][row["property"]] for row in expected]
    assert found == [pytest.approx(float(row["value"])) if row["value"] else None for row in expected] != []
    return summary


def test_polyinfo_flat(empty_store):
    summary = ingest_case(empty_store, "polyinfo_flat.csv")
    assert count(empty_store, "polymers") == 3
    assert summary.measurements["tg"].unit == "°C (inferred from the PID column)"


def test_polyinfo_samples(empty_store):
    ingest_case(empty_store, "polyinfo_samples.csv")
    assert (count(empty_store, "polymers"), count(empty_store, "measurements")) == (2, 9)
    bounds = rows(empty_store, "SELECT raw, value, source_row FROM measurements WHERE qualifier = '>'")
    assert bounds == [{"raw": ">300", "value": 573.15, "source_row": 9}]


def test_lab_sheet(empty_store):
    ingest_case(empty_store, "lab_sheet.csv")
    assert (count(empty_store, "polymers"), count(empty_store, "rejects")) == (3, 0)


def test_bad_rows(empty_store):
    ingest_case(empty_store, "bad_rows.csv")
    rejects = rows(empty_store, "SELECT source_row, raw, reason FROM rejects ORDER BY source_row")
    assert count(empty_store, "polymers") == 3
    assert [(row["source_row"], row["raw"]) for row in rejects] == [
        (3, "C=Cc1ccccc1"),
        (4, "*CCO"),
        (5, "*CC(*)c1ccccc"),
        (6, "amorphous"),
        (7, "-40"),
    ]
    assert "*CC(*)c1ccccc1" in rejects[0]["reason"]


def test_no_unit(empty_store, cli):
    path = CASES / "files" / "no_unit.csv"
    refused = cli("ingest", path, store=empty_store)
    assert refused.exit_code != 0
    assert "--unit" in refused.stderr
    assert not empty_store.path.exists()
    assert cli("ingest", path, "--unit", "tg=C", "--workers", 1, store=empty_store).exit_code == 0
    assert rows(empty_store, "SELECT tg FROM properties ORDER BY tg") == [{"tg": 498.15}, {"tg": 658.15}]


def test_hard_structures(empty_store):
    summary = empty_store.ingest(CASES / "files" / "hard_structures.smi", workers=1)
    assert count(empty_store, "embeddings WHERE fused IS NOT NULL") == count(empty_store, "polymers") == 8
    assert count(empty_store, "embeddings WHERE geometry_vec IS NULL") == summary.without_geometry


def resaved_examples(folder):
    """The example file as other programs and people would save it."""
    with EXAMPLE.open(encoding="utf-8") as file:
        header, *body = csv.reader(file)
    forms = [
        ("semicolons.csv", ";", "cp1252", "\r\n", str),
        ("unicode.txt", "\t", "utf-16", "\r\n", str.upper),
        ("bars.csv", "|", "utf-8-sig", "\r", str.lower),
        ("packed.csv.gz", ",", "utf-8", "\n", str.title),
    ]
    for name, separator, encoding, ending, case in forms:
        table = [["Polymers, measured"], [], [case(cell) for cell in header], *body[:9], [""] * len(header), *body[9:]]
        if separator == ";":
            table[3:] = [row[:4] + [cell.replace(".", ",") for cell in row[4:]] for row in table[3:]]
        opener = gzip.open if name.endswith(".gz") else open
        with opener(folder / name, "wt", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator, lineterminator=ending).writerows(table)
        yield folder / name
    with xlsxwriter.Workbook(folder / "book.xlsx", {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Polymers"], [], header, *body]):
            sheet.write_row(number, 1, row)
    yield folder / "book.xlsx"


def test_the_example_gives_the_same_properties_however_it_is_saved(own_store, tmp_path):
    query = "SELECT * FROM properties ORDER BY polymer_id"
    before, measurements = rows(own_store, query), count(own_store, "measurements")
    paths = list(resaved_examples(tmp_path))
    summary = own_store.ingest(paths)
    assert (summary.polymers_added, summary.rejects) == (0, {})
    assert sum(entry.read for entry in summary.measurements.values()) == len(paths) * measurements
    assert (rows(own_store, query), count(own_store, "measurements")) == (before, measurements)
