import csv
import io
import json
import subprocess
import sys

import click
import pytest

from unipoly_store import PolymerStore
from unipoly_store.cli.main import main

COMMANDS = main.list_commands(click.Context(main))
STYRENE = "*CC(*)c1ccccc1"


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "unipoly_store.cli", *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.split("|")[-1].strip() for line in log.splitlines()}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_a_python_twin(cli, name):
    assert f"  unipoly-store {name}" in cli(name, "--help").stdout
    assert name == "pretrain" or getattr(PolymerStore, name).__doc__


def test_light_commands_import_nothing_heavy(example_store):
    assert not imported_by("--help") & {"numpy", "pyarrow", "rdkit", "rich"}
    for smiles in (STYRENE, "*CC(*)CCCI"):
        loaded = imported_by("search", "--smiles", smiles, "--store", example_store.path)
        assert "lance" in loaded
        assert not loaded & {"torch", "transformers", "sklearn", "lancedb", "pint"}


def test_formats_agree(cli, example_store):
    search = ("search", "--smiles", STYRENE, "-k", 3)
    as_json = json.loads(cli(*search, "--format", "json", store=example_store).stdout)
    as_csv = list(csv.DictReader(io.StringIO(cli(*search, "--format", "csv", store=example_store).stdout)))
    assert [row["smiles"] for row in as_json] == [row["smiles"] for row in as_csv]
    assert as_json[0]["tg"] == pytest.approx(373.15)
    in_celsius = json.loads(cli(*search, "--format", "json", "--celsius", store=example_store).stdout)
    assert (in_celsius[0]["tg"], in_celsius[0]["density"]) == (100, as_json[0]["density"])


def test_json_keeps_columns_that_share_a_name(cli, example_store):
    result = cli("sql", "SELECT 1 AS a, 2.5 AS a, 'nan'::DOUBLE AS b", "--format", "json", store=example_store)
    assert json.loads(result.stdout) == [{"a": 1, "a_1": 2.5, "b": None}]


@pytest.mark.parametrize(
    "arguments",
    [("search", "--smiles", STYRENE), ("show", "PEEK", "--celsius"), ("info",), ("sql", "FROM embeddings LIMIT 2")],
)
def test_tables_fit_80_columns(cli, example_store, arguments, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = cli(*arguments, store=example_store).stdout.splitlines()
    assert len(lines) > 3
    assert max(map(len, lines)) <= 80


def test_names_are_not_markup(cli, example_store):
    assert "[bold]PS[/x]" in cli("sql", "SELECT '[bold]PS[/x]' AS name", store=example_store).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ("search", "--smiles", "*CC(*"),
        ("search", "--smiles", STYRENE, "-k", "0"),
        ("sql", "SELECT nothing FROM nowhere"),
        ("sql", "SELECT 1", "--output", "result.doc"),
        ("show", "unobtainium"),
        ("ingest", "absent.csv"),
        ("ingest", "absent.csv", "--unit", "C"),
        ("train", "--property", "colour"),
        ("remove", "--source", "absent.csv"),
        ("export", "--output", "no/such/folder/out.csv"),
    ],
    ids=" ".join,
)
def test_a_mistake_gets_one_line_and_changes_nothing(cli, example_store, arguments):
    before = example_store.read().catalog
    result = cli(*arguments, store=example_store)
    assert result.exit_code != 0
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert example_store.read().catalog == before


def test_a_missing_store_is_not_created(cli, empty_store):
    result = cli("info", store=empty_store)
    assert result.exit_code == 1
    assert "ingest" in result.stderr
    assert not empty_store.path.exists()


def test_the_store_can_be_named_in_three_ways(cli, example_store, monkeypatch):
    query = ("sql", "SELECT count(*) FROM polymers", "--format", "csv")
    after, before = cli(*query, store=example_store), cli("--store", example_store.path, *query)
    monkeypatch.setenv("UNIPOLY_STORE", str(example_store.path))
    assert after.stdout == before.stdout == cli(*query).stdout != ""


def test_a_dry_run_writes_nothing(cli, empty_store, write_csv):
    file = write_csv("lab.csv", "smiles,Tg (°C)\n*CC*,-120\n")
    plan = json.loads(cli("ingest", file, "--dry-run", "--format", "json", store=empty_store).stdout)
    assert [(column["header"], column["name"]) for column in plan][1] == ("Tg (°C)", "tg")
    assert not empty_store.path.exists()


def test_a_monomer_can_be_defined_or_told_how_to_react(cli, empty_store, write_csv):
    file = write_csv("rubber.csv", "Monomer 1,Monomer 2,wt% 1\nXY,C=CC=C,25\n")
    assert "--monomer" in cli("ingest", file, "--monomer", "XY=C=CC#N", store=empty_store).stderr
    result = cli("ingest", file, "--monomer", "XY=C=CC#N", "--monomer", "C=CC=C=1,4", store=empty_store)
    assert "monomer XY" in result.stdout
    assert empty_store.sql("SELECT smiles FROM polymers")[0].to_pylist() == ["*CC=CC* 75 wt% + *CC(*)C#N 25 wt%"]
