import csv
import io
import json
import logging

import numpy as np
import pandas as pd
import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.errors import StructureError, UnipolyError
from unipoly_store.deciding import shortlist
from unipoly_store.learning import candidates as reading
from unipoly_store.learning.built_in import BuiltInEstimates


def test_rows_are_those_that_predict_says_meet_the_wants(decided_store, candidates, caplog):
    rows = decided_store.screen(candidates, want=["tg > 20 C", "density < 1.6"], maximize="tg")
    parts = [f"predicted_{name}{part}" for name in ("tg", "density") for part in ("", "_lower", "_upper", "_in_domain")]
    inputs = ["id", "input_smiles", "input_probability", "price (EUR)"]
    assert rows.column_names[:16] == [*inputs, "smiles", *parts, "probability", "pareto", "sa_score"]
    predicted = decided_store.predict("tg", file=candidates).to_pandas().query("value > 293.15")
    predicted = predicted.sort_values("value", ascending=False)
    assert rows["smiles"].to_pylist() == list(predicted["smiles"])
    assert rows["predicted_tg_lower"].to_pylist() == pytest.approx(list(predicted["lower"]))
    assert rows["pareto"].to_pylist() == [1, 2, 3, 4]
    styrene = next(row for row in rows.to_pylist() if row["id"] == "001")
    assert [styrene[name] for name in (*inputs[1:], "measured_tg")] == ["*C(c1ccccc1)C*", "high", "2.50", 373.15]
    assert "1 of 7 candidates could not be read" in caplog.text and "row 4, 'junk'" in caplog.text


def test_probability_follows_the_interval_and_the_shared_errors(decided_store):
    polymer = ["*CC(*)c1ccc(C#N)cc1"]
    (row,) = decided_store.screen(polymer, property=["tg", "softening"]).to_pylist()
    inside = f"{row['predicted_tg_lower']} K < tg < {row['predicted_tg_upper']} K"
    assert decided_store.screen(polymer, want=inside)["probability"][0].as_py() == pytest.approx(0.9, abs=0.01)
    halves = [f"{name} > {row[f'predicted_{name}'] - 0.01} K" for name in ("tg", "softening")]
    assert 0.35 < decided_store.screen(polymer, want=halves)["probability"][0].as_py() < 0.5


def test_structures_and_own_numbers_can_be_wanted(empty_store, candidates):
    def ids(**options):
        return empty_store.screen(pd.read_csv(candidates), **options)["id"].to_pylist()

    assert ids(want="fluorine-free", without=["[Si]", "nitrile"], contains="[#6]=O") == [2, 4]
    assert ids(where="fluorine_fraction > 0 OR (predicted_tg < -50 C AND sa_score > 1)") == [5, 7]
    assert ids(has_unit="propylene") == [6]
    assert ids(want="price < 10", minimize="price") == [2, 1, 7]
    assert ids(want="sa_score < 2.3", minimize="sa_score", top=1) == [1]
    with pytest.raises(UnipolyError, match=r"no property 'tgg'. Did you mean tg\?.*tg \(K\).*price \(EUR\)"):
        ids(want="tgg > 3")
    with pytest.raises(UnipolyError, match=r"(?s)no head for tm.*density \(g/cm³\)"):
        ids(maximize="tm")


@pytest.mark.parametrize("objectives", [{}, {"maximize": "tg"}, {"maximize": "tg", "minimize": "softening"}])
def test_forgetting_rows_on_the_way_changes_nothing(decided_store, monkeypatch, objectives):
    whole = decided_store.screen(want="tg > 0 C", **objectives)
    monkeypatch.setattr(shortlist, "_ROOM", 1)
    monkeypatch.setattr(reading, "CHUNK_SIZE", 3)
    best = decided_store.screen(want="tg > 0 C", top=5, **objectives)
    assert best.select(["name", "pareto"]).to_pylist() == whole.select(["name", "pareto"]).to_pylist()[:5]
    order = np.diff(whole["pareto"]) * 2 - np.diff(whole["probability"])
    assert (order >= 0).all()


def test_an_empty_result_says_why(cli, empty_store, candidates):
    wants = ("--want", "density < 1.4", "--want", "tg > 600 C")
    result = cli("screen", candidates, *wants, "--format", "csv", store=empty_store)
    assert result.exit_code == 0 and result.stdout.startswith("id,input_smiles,") and result.stdout.count("\n") == 1
    assert "'tg > 600 C' removed the most: 6 of 6" in result.stderr
    assert "(row 5): density" in result.stderr.partition("The nearest misses:\n")[2].splitlines()[0]
    assert not empty_store.path.exists()


def test_a_structure_that_rdkit_fails_on_costs_its_row(empty_store, candidates, monkeypatch, tmp_path):
    estimate = BuiltInEstimates.__call__

    def failing(self, chunk):
        if any("Si" in each.key for each in chunk):
            raise StructureError("RDKit failed.")
        return estimate(self, chunk)

    monkeypatch.setattr(BuiltInEstimates, "__call__", failing)
    assert empty_store.screen(candidates, maximize="tg", rejects=tmp_path / "rejects.csv").num_rows == 5
    assert list(pd.read_csv(tmp_path / "rejects.csv")["source_row"]) == [4, 8]


def test_a_mix_sweeps_every_composition(empty_store, caplog):
    caplog.set_level(logging.INFO)
    options = {"shares": "wt", "monomer": {"1,3-butadiene": "1,4"}, "property": "tg"}
    rows = empty_store.screen(mix="C=Cc1ccccc1,1,3-butadiene, *CC(*)C#N", step=50, **options).to_pylist()
    assert len({row["smiles"] for row in rows}) == 6 and "1,3-butadiene as *CC=CC*" in caplog.text
    (row,) = (row for row in rows if row["C=Cc1ccccc1 (wt%)"] == row["1,3-butadiene (wt%)"] == 50)
    assert read_polymer(row["smiles"]).key == read_polymer("*CC(*)c1ccccc1 50 wt% + *CC=CC* 50 wt%").key
    polyesters = empty_store.screen(mix=["terephthalic acid", "ethylene glycol", "adipic acid"], step=25, maximize="tg")
    assert polyesters["terephthalic acid (mol%)"].to_pylist() == [100, 75, 50, 25, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mix": "styrene"}, "2 to 20"),
        ({"mix": "styrene, St"}, "twice"),
        ({"mix": "styrene, 1,9-nonsense"}, "'1,9-nonsense' is neither"),
        ({"mix": "styrene, MMA", "step": 7}, "must divide 100"),
        ({"mix": "styrene, MMA, ethylene, propylene, vinyl chloride", "step": 1}, "4,598,126 compositions"),
        ({"mix": "styrene, MMA", "monomers": ["styrene"]}, "Give one of"),
        ({}, "There is no store"),
    ],
)
def test_a_bad_pool_is_refused(empty_store, options, message):
    with pytest.raises(UnipolyError, match=message):
        empty_store.screen(maximize="tg", **options)


@pytest.mark.parametrize(
    "text",
    [
        "styrene\n1,4-butanediol\nadipic acid\nhexamethylenediamine\ntoluene\n",
        'name,SMILES,lot\nSt,C=Cc1ccccc1,a\n"1,4-butanediol",,b\nAA,OC(=O)CCCCC(=O)O,c\nx,NCCCCCCN,d\ny,Cc1ccccc1,e\n',
    ],
)
def test_monomers_give_their_polymers_and_routes(empty_store, write_csv, caplog, text):
    rows = empty_store.screen(monomers=write_csv("shelf.csv", text), maximize="tg").to_pylist()
    units = ["*CC(*)c1ccccc1", "*NCCCCCCNC(=O)CCCCC(*)=O", "*OCCCCOC(=O)CCCCC(*)=O"]
    assert [row["smiles"] for row in rows] == [read_polymer(unit).key for unit in units]
    assert [row["route"] for row in rows[1:]] == ["polyamide", "polyester"]
    assert rows[2]["monomer_1"] == "1,4-butanediol" and rows[2].get("monomer_2_lot", "c") == "c"
    assert "1 of 4 candidates could not be read or made" in caplog.text


def test_every_output_keeps_text_as_text(cli, decided_store, candidates, tmp_path):
    command = ("screen", candidates, "--want", "tg > 50 C", "--maximize", "tg", "--minimize", "density", "--celsius")
    rows = json.loads(cli(*command, "--format", "json", store=decided_store).stdout)
    assert 50 < min(row["predicted_tg"] for row in rows) < 150
    printed = csv.DictReader(io.StringIO(cli(*command, "--format", "csv", store=decided_store).stdout))
    assert "'=1+1" in [row["input_probability"] for row in printed]
    assert "predicted tg" in " ".join(cli(*command[:4], "--top", 1, store=decided_store).stdout.split())
    cli(*command, "--output", tmp_path / "list.html", store=decided_store)
    page = (tmp_path / "list.html").read_text(encoding="utf-8")
    assert page.count("<article") == len(rows) and "<dd>&lt;b&gt;</dd>" in page and "tg &gt; 50 C" in page
    assert "Write 400 C or 400 K" in cli("screen", "--want", "tg > 400", "--celsius", store=decided_store).stderr
