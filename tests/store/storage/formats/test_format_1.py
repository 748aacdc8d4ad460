"""The guard for every later release: a store of the first format still opens, whole.

The archive was written by release 0.1.0 from model-compiled values. Its copy of the model is left out for size.
Never write it again: migrate instead.
"""

import tarfile
from pathlib import Path

import pytest

from unipoly.errors import UnipolyError
from unipoly_store import PolymerStore


@pytest.fixture
def store(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return PolymerStore(tmp_path / "format_1")


def test_its_tables_and_snapshot_are_whole(store):
    views = ("polymers", "embeddings", "descriptors", "measurements", "predictions", "rejects")
    assert [store.sql(f"FROM {view}").num_rows for view in views] == [12, 12, 12, 15, 0, 2]
    # A polymer was removed after the head was trained, so its predictions are kept but not shown.
    assert (store.read().count("predictions"), store.info()["heads"][0][0]["stale"].as_py()) == (
        12,
        "the labels changed",
    )
    assert store.sql("FROM polymers", snapshot="first").num_rows == 13
    (polystyrene,) = store.show("*C(c1ccccc1)C*").to_pylist()
    assert (polystyrene["polymer_id"], polystyrene["names"]) == ("pe9ff72b44686ce2", ["polystyrene", "PS"])
    medians = [(row["property"], row["median"], row["unit"]) for row in polystyrene["properties"]]
    assert medians == [("modulus", 3.2, "GPa"), ("tg", pytest.approx(375.15), "K")]


def test_its_vectors_and_head_give_the_same_answers(store):
    second = store.search("*CC(*)Cl", k=2).to_pylist()[1]
    assert (second["name"], second["similarity"]) == ("polypropylene", pytest.approx(0.6601, abs=1e-4))
    assert store.predict("tg", "*CC(*)Cl")["value"].to_pylist() == pytest.approx([348.01], abs=0.05)


def test_it_takes_new_polymers(store, write_csv):
    store.embed("compact")
    store.ingest(write_csv("more.csv", "smiles,Modulus (MPa)\n*CC(*)F,1800\n"))
    assert store.sql("SELECT max(modulus), count(*) FROM properties WHERE modulus < 3").to_pylist() == [
        {"max(modulus)": pytest.approx(1.8), "count_star()": 2}
    ]


def test_it_keeps_its_model_until_embed_and_is_told_of_the_better_one(store, monkeypatch):
    monkeypatch.setattr("unipoly_store.storage.catalog.EARLIER_MODELS", {store.read().space.model_id})
    assert "unipoly-store embed" in store.info()["better_model"][0].as_py()
    with pytest.raises(UnipolyError, match="no teachers"):
        store.features(features="knowledge")
    store.embed()
    assert store.info()["better_model"][0].as_py() is None
    assert store.features(features="knowledge").columns[0] == "taught_tg"
