import json

import pytest

from unipoly.errors import UnipolyError
from unipoly_store.learning import stored

PS, PBA = "*CC(*)c1ccccc1", "*CC(*)C(=O)OCCCC"


def test_no_store_is_needed_and_none_is_made(empty_store, cli):
    result = cli("predict", "--smiles", PS, "--format", "json", store=empty_store)
    rows = {row["property"]: row for row in json.loads(result.stdout)}
    assert {row["head"] for row in rows.values()} == {"built-in"}
    assert rows["tg"]["lower"] < 373 < rows["tg"]["upper"]
    assert (rows["density"]["value"], rows["density"]["unit"]) == (pytest.approx(1.05, abs=0.05), "g/cm³")
    assert not empty_store.path.exists()


def test_a_copolymer_lies_between_its_homopolymers(empty_store, write_csv):
    file = write_csv("mixed.csv", f"smiles\n{PS}\n{PS} 50 mol% + {PBA}\n{PBA}\nnonsense(\n")
    hard, mixed, soft, bad = empty_store.predict("Glass transition", file=file).to_pylist()
    assert hard["value"] - 30 > mixed["value"] > soft["value"] + 30
    assert (bad["value"], bool(bad["reason"])) == (None, True)


def test_a_head_goes_before_the_estimate_unless_that_is_asked_for(trained_store):
    rows = trained_store.predict(["density", "tg"], PS, evidence=1).to_pylist()
    assert [(row["property"], row["head"] == "built-in") for row in rows] == [("density", True), ("tg", False)]
    assert trained_store.predict("tg", PS, head="built-in")["head"].to_pylist() == ["built-in"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"property": "modulus"}, "built-in estimates are of tg, density"),
        ({"property": "tg", "head": "gp"}, "no gp head for tg"),
        ({"property": "tg", "at": {"mn": "2 kg/mol"}}, "learned from the condition 'mn'"),
    ],
)
def test_what_no_estimate_can_answer_is_refused(empty_store, options, message):
    with pytest.raises(UnipolyError, match=message):
        empty_store.predict(smiles=PS, **options)


def test_stored_estimates_leave_the_view_when_the_knowledge_changes(own_store, monkeypatch):
    count = own_store.predict("density", all=True).num_rows
    assert own_store.sql("FROM predictions WHERE head = 'built-in'").num_rows == count
    monkeypatch.setattr(stored, "knowledge_version", lambda: "a later release")
    assert type(own_store)(own_store.path).sql("FROM predictions").num_rows == 0


def test_default_heads_start_from_the_estimate_and_need_no_conformer(own_store, monkeypatch):
    ids = "SELECT polymer_id FROM properties WHERE tg < 330 ORDER BY 1 LIMIT 14"
    own_store.train("tg", where=f"polymer_id IN ({ids})", head="gp", cv=0)
    monkeypatch.setattr("unipoly.featurise.make_conformer", None)
    polyimide = "*c1ccc(Oc2ccc(N3C(=O)c4ccc(Sc5ccc6c(c5)C(=O)N(*)C6=O)cc4C3=O)cc2C)cc1"
    assert own_store.predict("tg", polyimide)["value"][0].as_py() > 450


def test_a_head_fitted_without_scoring_is_the_same_head(own_store, tmp_path):
    own_store.train("tg", head="gp", cv=2, compare=False)
    scored = own_store.predict("tg", PBA).to_pylist()
    assert own_store.train("tg", head="gp", cv=0).select(["n", "mae"]).to_pylist() == [{"n": 0, "mae": None}]
    assert own_store.predict("tg", PBA).to_pylist() == scored
    assert own_store.info()["heads"][0][0]["r2"].as_py() is None
    own_store.report(tmp_path / "report.html")
    assert not [row for row in own_store.check().to_pylist() if "head" in str(row.values())]
