import csv
import io
import json
import subprocess
import sys

import pytest

from unipoly.errors import StructureError, UnipolyError
from unipoly_store.learning import candidates, predictors, saved

POLYSTYRENE, NEW = "*CC(*)c1ccccc1", "*CC(*)c1ccc(CCC)cc1"


def test_predictions_come_in_stored_units_for_each_input_and_property(trained_store):
    rows = trained_store.predict(smiles=[POLYSTYRENE, "*C(c1ccccc1)CC(c1ccccc1)C*", NEW]).to_pylist()
    assert [row["property"] for row in rows] == ["tg", "resistivity"] * 3
    assert list(rows[0])[:8] == ["input", "smiles", "property", "value", "lower", "upper", "unit", "in_domain"]
    assert all(row["lower"] < row["value"] < row["upper"] for row in rows)
    assert (rows[0]["value"], rows[0]["unit"]) == (pytest.approx(373, abs=25), "K")
    assert rows[1]["value"] > 1e13
    assert rows[2]["value"] == pytest.approx(rows[0]["value"])
    assert rows[0]["polymer_id"] is not None
    assert rows[4]["polymer_id"] is None


def test_strange_chemistry_is_flagged_and_evidence_is_measured(trained_store):
    near, far = trained_store.predict("tg", [POLYSTYRENE, "*c1ccc(*)[se]1"], evidence=2).to_pylist()
    assert (near["in_domain"], far["in_domain"]) == (True, False)
    assert far["upper"] - far["lower"] > near["upper"] - near["lower"]
    measured = trained_store.sql(
        "SELECT tg FROM properties JOIN polymers USING (polymer_id) WHERE name = 'Polystyrene'"
    )
    first, second = near["evidence"]
    assert (first["name"], first["similarity"], first["value"]) == ("Polystyrene", 1, measured[0][0].as_py())
    assert second["similarity"] < 1


def test_a_file_keeps_its_order_gives_reasons_and_stores_nothing(trained_store, cli, write_csv, monkeypatch):
    monkeypatch.setattr(candidates, "CHUNK_SIZE", 2)
    inputs = [NEW, "*CC(", "C=Cc1ccccc1", "CCO", POLYSTYRENE, NEW]
    catalog = trained_store.read().catalog
    file = write_csv("candidates.csv", "\n".join(["smiles", *inputs]))
    result = cli("predict", "--property", "tg", "--file", file, "--format", "csv", "--celsius", store=trained_store)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [row["input"] for row in rows] == inputs
    assert [row["source_row"] for row in rows] == list("234567")
    assert [bool(row["reason"]) for row in rows] == [not row["value"] for row in rows] == [0, 1, 1, 1, 0, 0]
    assert float(rows[4]["value"]) == pytest.approx(100, abs=25)
    assert "3 of 6 inputs" in result.stderr
    assert trained_store.read().catalog == catalog


def test_a_structure_that_breaks_rdkit_costs_only_its_row(trained_store, monkeypatch):
    compute = predictors.vectors_for

    def fragile(state, smiles, *arguments, **options):
        if any("I" in one for one in smiles):
            raise StructureError("RDKit could not process it.")
        return compute(state, smiles, *arguments, **options)

    monkeypatch.setattr(predictors, "vectors_for", fragile)
    rows = trained_store.predict("tg", [POLYSTYRENE, "*CC(*)CI", NEW])
    assert rows["reason"].to_pylist() == [None, "RDKit could not process it.", None]
    assert rows["value"].is_valid().to_pylist() == [True, False, True]


def test_all_fills_the_predictions_view_once(own_trained_store):
    store = own_trained_store
    store.predict(all=True)
    rows = store.predict("tg", all=True)
    counts = store.sql("SELECT property, count(*) AS n FROM predictions GROUP BY 1").to_pydict()
    assert counts["n"] == [store.read().count("polymers")] * 2
    hot = {row["polymer_id"] for row in rows.to_pylist() if row["lower"] > 450}
    found = store.search(POLYSTYRENE, k=500, where="predicted_tg_lower > 450")
    assert set(found["polymer_id"].to_pylist()) == hot != set()


def test_where_filters_the_result_but_not_what_is_stored(own_trained_store):
    hits = own_trained_store.predict("tg", all=True, where="in_domain AND celsius(value) > 150")
    expected = own_trained_store.sql("SELECT polymer_id FROM predictions WHERE in_domain AND value > 423.15 ORDER BY 1")
    assert sorted(hits["polymer_id"].to_pylist()) == expected["polymer_id"].to_pylist() != []
    assert own_trained_store.read().count("predictions") > len(hits)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--property", "tm", "--smiles", POLYSTYRENE], "train --property tm"),
        (["--property", "tg"], "exactly one"),
        (["--smiles", "*CC("], "SMILES"),
        (["--smiles", "CCO", "--smiles", "CCN"], "Nothing could be predicted"),
        (["--smiles", POLYSTYRENE, "--where", "colour > 1"], "--where failed"),
        (["--smiles", POLYSTYRENE, "--head", "mlp"], "no mlp head"),
        (["--smiles", POLYSTYRENE, "--output", "out.doc"], "table format"),
    ],
)
def test_mistakes_get_one_line(trained_store, cli, arguments, message):
    result = cli("predict", *arguments, store=trained_store)
    assert result.exit_code == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_damaged_head_asks_for_training(own_trained_store):
    (own_trained_store.read().head_folder("tg:gp") / saved.ARRAYS_FILE).write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(UnipolyError, match="damaged"):
        own_trained_store.predict("tg", POLYSTYRENE)


def test_predicting_a_stored_polymer_imports_no_torch(trained_store):
    script = (
        "import json, sys; from unipoly_store import PolymerStore; "
        "PolymerStore(sys.argv[1]).predict('tg', sys.argv[2]); print(json.dumps(list(sys.modules)))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, trained_store.path, POLYSTYRENE])
    assert {"torch", "sklearn"}.isdisjoint(json.loads(output))


def test_removing_a_head_takes_only_its_predictions(own_trained_store):
    store = own_trained_store
    store.predict(all=True)
    with pytest.raises(UnipolyError, match="Give one of tg:gp"):
        store.remove(head="tg")
    store.remove(head="Tg:gp")
    assert list(store.read().catalog.heads) == ["resistivity:gp"]
    assert store.read().properties_in("predictions") == {"resistivity"}


def test_stored_polymers_come_in_order_however_many_threads_predict(own_trained_store, monkeypatch):
    whole = own_trained_store.predict("tg", all=True, workers=1)
    monkeypatch.setattr("unipoly_store.learning.candidates._STORED_CHUNK", 20)
    parted = own_trained_store.predict("tg", all=True, workers=3)
    assert parted["polymer_id"].equals(own_trained_store.read().table("polymers")["polymer_id"])
    assert parted["value"].to_pylist() == pytest.approx(whole["value"].to_pylist(), rel=1e-4)
