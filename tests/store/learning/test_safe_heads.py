import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from unipoly_store import PolymerStore, UnipolyError
from unipoly_store.learning.slips import Slip

CASES = Path(__file__).parents[2] / "cases" / "training"
NEW = "*CC(*)C(=O)OCCCCCCCCCCCC"
QUICK = {"head": "gp", "cv": 3, "compare": False}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    store, table = PolymerStore(folder / "store"), pd.read_csv(CASES / "outlier.csv")
    for name in ("outlier", "positive", "decades"):
        store.ingest(CASES / f"{name}.csv")
    noise = table[["smiles"]].assign(noise=np.random.default_rng(1).normal(size=len(table)))
    noise.assign(rare=noise["noise"][:5]).to_csv(folder / "noise.csv", index=False)
    store.ingest(folder / "noise.csv")
    return store


@pytest.fixture
def store(cases, tmp_path):
    return PolymerStore(shutil.copytree(cases.path, tmp_path / "store"))


def heads(store):
    return {row["head"]: row for row in store.info()["heads"][0].as_py()}


def test_a_slip_is_named_and_harms_nothing(store, caplog):
    row = 2 + int(pd.read_csv(CASES / "outlier.csv")["gap (eV)"].argmax())
    (score,) = store.train("gap", cv=3, compare=False).to_pylist()
    (found,) = store.check().to_pylist()
    assert f"5900 eV (outlier.csv, row {row})" in found["detail"]
    assert found["detail"] in caplog.text
    assert (score["n"], score["scale"]) == (23, "linear")
    assert score["mae"] < 0.1
    assert 4.5 < store.predict("gap", NEW)["value"][0].as_py() < 5.5
    assert store.train("gap", keep_slips=True, **QUICK)["n"][0].as_py() == 24


def test_a_slip_reads_as_a_person_would_write_it():
    words = Slip("id", "PS", "tg", 3731.5, 381.7, "K", "lab.csv, row 2").in_words()
    assert words == "tg of PS is 3731.5 K (lab.csv, row 2), where the other labels suggest about 380 K"


def test_all_properties_get_a_head_on_their_own_scale(store, cli):
    result = cli(*["train", "--all", "--cv", "3", "--no-compare", "--format", "json"], store=store)
    scores = {row["property"]: row for row in json.loads(result.stdout)}
    assert set(scores) == {"gap", "noise", "permeability", "water_uptake"}
    assert "rare (5)" in result.stderr
    assert (scores["permeability"]["scale"], scores["permeability"]["unit"]) == ("log10", "log10(Barrer)")
    assert scores["permeability"]["r2"] > 0.9
    assert min(store.predict(["water_uptake", "permeability"], [NEW, "*CC(*)O"])["lower"].to_pylist()) > 0
    assert {name for name, row in scores.items() if row["skill"] == "no skill"} == {"noise"}
    assert "noise has no skill" in result.stderr
    assert "noise has no skill" in cli("predict", "--smiles", NEW, store=store).stderr


def test_all_skips_a_property_that_an_option_does_not_suit(store, caplog):
    trained = store.train(all=True, head="gp", cv=0, scale="log")["property"].to_pylist()
    assert trained == ["gap", "permeability", "water_uptake"]
    assert "noise is left out" in caplog.text
    with pytest.raises(UnipolyError, match="no condition"):
        store.train(all=True, conditions="temperature")
    store.ingest(pd.DataFrame({"smiles": NEW, "temperature (K)": range(300, 312), "creep": range(20, 32)}))
    assert store.train(all=True, head="gp", cv=0, conditions="temperature")["property"].to_pylist() == ["creep"]
    assert "gap is left out" in caplog.text


def test_an_unscored_head_knows_whether_it_has_skill(store):
    assert store.train(["noise", "gap"], head="gp", cv=0)["skill"].to_pylist() == ["no skill", "yes"]


def test_a_mistake_in_one_property_trains_none(store):
    with pytest.raises(UnipolyError, match="value of rare"):
        store.train("gap,rare", **QUICK)
    assert not heads(store)


def test_the_best_head_is_the_default_and_info_says_why(store):
    store.train("gap", **QUICK)
    store.predict("gap", all=True)
    store.train("gap", features="morgan", **QUICK)
    listed = heads(store)
    assert listed["gp"]["mae"] < listed["gp-morgan"]["mae"]
    assert [row["default"] for row in listed.values()] == [True, False]
    assert "lowest MAE on the random split" in listed["gp"]["why"]
    assert store.predict("gap", NEW)["head"][0].as_py() == "gp"
    assert store.predict("gap", NEW, head="gp-morgan")["head"][0].as_py() == "gp-morgan"
    assert store.sql("SELECT DISTINCT head FROM predictions").to_pylist() == [{"head": "gp"}]


def test_heads_of_other_labels_stand_side_by_side(store):
    for where in ("value > 5.4", "value < 5.85", "value > 5.4", "value >= 5.4"):
        store.train("gap", where=where, **QUICK)
    assert set(heads(store)) == {"gp-value-5-4", "gp-value-5-85", "gp-value-5-4-2"}
    assert store.predict("gap", NEW)["head"][0].as_py() == "gp-value-5-4-2"
    store.train("gap", name="whole", **QUICK)
    store.train("gap", where="value > 5.4", **QUICK)
    assert "learned from all measurements" in heads(store)["whole"]["why"]
    assert store.predict("gap", NEW, head="gp")["head"][0].as_py() == "whole"
    with pytest.raises(UnipolyError, match=r"It has .*whole"):
        store.predict("gap", NEW, head="half")
    for name in ("a:b", "gp", "gp+known"):
        with pytest.raises(UnipolyError, match="cannot be named"):
            store.train("gap", name=name)
