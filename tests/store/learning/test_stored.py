"""Stored predictions leave every view once they are out of date."""

import pytest

from unipoly_store import UnipolyError


@pytest.fixture
def store(own_trained_store):
    own_trained_store.predict(["tg", "resistivity"], all=True)
    return own_trained_store


def predicted(store):
    in_view = set(store.sql("SELECT property FROM predictions")[0].to_pylist())
    assert {row["property"] for row in store.show("polystyrene")["predictions"][0].as_py()} == in_view
    return in_view


def test_changed_labels_withdraw_that_propertys_predictions_alone(store, write_csv, tmp_path):
    store.snapshot("create", "before")
    store.ingest(write_csv("density.csv", "smiles,Density (g/cm3)\n*CC(*)c1ccccc1,1.07\n"))
    assert predicted(store) == {"tg", "resistivity"}
    store.ingest(write_csv("tg.csv", "smiles,Tg (K)\n*CC(*)c1ccccc1,300\n"))
    assert predicted(store) == {"resistivity"}
    assert store.export(tmp_path / "all.csv", view="predictions") == store.read().count("polymers")
    with pytest.raises(UnipolyError, match="out of date"):
        store.search(where="predicted_tg > 400")
    store.predict("tg", all=True)
    assert predicted(store) == {"resistivity"}
    assert store.sql("FROM predictions WHERE property = 'tg'", snapshot="before").num_rows


@pytest.mark.parametrize("options", [{"cv": 2}, {"cv": 3, "name": "newer"}])
def test_a_new_default_withdraws_the_earlier_ones_predictions(store, options):
    store.train("tg", head="gp", compare=False, **options)
    assert predicted(store) == {"resistivity"}


def test_format_1_predictions_of_a_head_that_was_trained_again_are_not_shown(store, monkeypatch):
    with store.write() as transaction:
        transaction.catalog.predicted.clear()
    assert predicted(store) == {"tg", "resistivity"}
    monkeypatch.setattr("unipoly_store.storage.transaction.Transaction.delete", lambda *_: None)
    store.train("tg", head="gp", cv=2, compare=False, features="morgan", name="gp")
    assert predicted(store) == {"resistivity"}


def test_a_users_column_does_not_hide_the_heads_predictions(store, write_csv):
    store.ingest(write_csv("own.csv", "smiles,guess (K)\n*CC(*)c1ccccc1,1\n"), columns={"guess": "predicted_tg"})
    (hit,) = store.search("*CC(*)c1ccccc1", k=1, show=["predicted_tg", "predicted_tg_value"]).to_pylist()
    assert (hit["predicted_tg"], hit["predicted_tg_value"]) == (pytest.approx(373, abs=30), 1)
