import json

import numpy as np
import pytest

from unipoly.embedding.embedder import Embedder
from unipoly.errors import UnipolyError
from unipoly_store.learning import saved
from unipoly_store.learning.listing import list_heads
from unipoly_store.vectors.spaces import set_captions

QUICK = {"head": "gp", "cv": 2, "compare": False}


def heads(store):
    return {(row["property"], row["head"]): row for row in list_heads(store.read()).to_pylist()}


def held_out(store):
    return saved.held_out(store.read(), saved.read_cards(store.read())[-1])


def test_both_splits_are_scored_beside_the_baseline(trained_store):
    card = saved.read_cards(trained_store.read())[0]
    scores = {(row["head"], row["split"]): row for row in card.scores}
    assert list(scores) == [("gp", "random"), ("baseline", "random"), ("gp", "cluster"), ("baseline", "cluster")]
    assert scores["gp", "random"]["r2"] > max(0.75, scores["baseline", "random"]["r2"])
    assert 0.8 < scores["gp", "random"]["coverage"] < 0.98
    rows = saved.held_out(trained_store.read(), card).to_pandas().query("split == 'random'")
    assert rows.polymer_id.is_unique
    assert (rows.value - rows.measured).abs().mean() == pytest.approx(scores["gp", "random"]["mae"])
    assert card.model_id == trained_store.read().space.model_id
    assert "fused" not in card.features


def test_a_logarithmic_property_is_scored_in_decades(trained_store):
    scores = saved.read_cards(trained_store.read())[1].scores[0]
    assert scores["unit"].startswith("log10")
    assert scores["mae"] < 4


def test_the_command_runs_no_encoder_and_plots(own_store, cli, tmp_path, monkeypatch):
    monkeypatch.delattr(Embedder, "embed")
    arguments = "train --property td --cv 2 --no-compare --split cluster --format json --plot"
    result = cli(*arguments.split(), tmp_path / "td.svg", store=own_store)
    (row,) = json.loads(result.stdout)
    assert list(row)[:7] == ["property", "head", "n", "r2", "r2_std", "mae", "rmse"]
    assert (row["head"], row["split"]) == ("blend", "cluster")
    assert "Measured td (K)" in (tmp_path / "td.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"property": "glass"}, "no property 'glass'"),
        ({"where": "value > 1e6"}, "needs 12 polymers"),
        ({"where": "colour = 1"}, "--where failed"),
        ({"cv": 5000}, "folds"),
        ({"split": "scaffold"}, "no split"),
        ({"use_known": "Tg"}, "itself"),
        ({"plot": "tg.txt"}, "picture format"),
        ({"snapshot": "never"}, "no snapshot"),
    ],
)
def test_mistakes_are_refused_and_save_nothing(example_store, options, message):
    with pytest.raises(UnipolyError, match=message):
        example_store.train(**{"property": "tg"} | options)
    assert not example_store.read().catalog.heads


def test_new_labels_make_a_head_stale_and_a_snapshot_keeps_the_old_ones(own_trained_store, write_csv, caplog):
    store = own_trained_store
    before = heads(store)["tg", "gp"]
    assert before["stale"] is None
    store.snapshot("create", "first")
    store.ingest(write_csv("bound.csv", "smiles,Tg (K)\n*CC(*)c1ccccc1,>900\n"))
    assert heads(store)["tg", "gp"]["stale"] is None
    store.ingest(write_csv("more.csv", "smiles,Tg (K)\n*CC(*)c1ccccc1,400\n"))
    assert heads(store)["tg", "gp"]["stale"] == "the labels changed"
    assert heads(store)["resistivity", "gp"]["stale"] is None
    store.predict("tg", "*CC(*)C")
    assert "is stale" in caplog.text
    store.train("tg", snapshot="first", **QUICK)
    assert heads(store)["tg", "gp"]["data_version"] == before["data_version"]


def test_a_head_for_other_vectors_is_refused(own_trained_store):
    with own_trained_store.write() as transaction:
        catalog = transaction.catalog
        catalog.spaces["other"], catalog.active_space = catalog.spaces[catalog.active_space], "other"
        card_file = transaction.state.head_folder("tg:gp") / saved.CARD_FILE
    assert json.loads(card_file.read_text())["space"] != "other"
    assert heads(own_trained_store)["tg", "gp"]["stale"] == "the model changed"
    with pytest.raises(UnipolyError, match="the model changed"):
        own_trained_store.predict("tg", "*CC(*)C")


def test_text_heads_are_scored_both_ways_and_follow_the_captions(own_store):
    options = {"features": "text_vec", "where": "value < 240", **QUICK}
    stored, bare = own_store.train("tg", **options).to_pylist()
    assert (stored["inputs"], bare["inputs"]) == ("stored captions", "captions from SMILES")
    assert stored["mae"] != bare["mae"]
    with own_store.write() as transaction:
        set_captions(transaction, {held_out(own_store)["polymer_id"][0].as_py(): "A soft rubber."}, "user")
    assert heads(own_store)["tg", "gp-text_vec-value-240"]["stale"] == "the captions changed"


def test_polymers_that_a_finetuned_model_saw_are_not_scored(own_store, monkeypatch):
    labelled = own_store.features("td", "descriptors")
    monkeypatch.setattr(Embedder, "trained_on", frozenset(labelled.smiles[:25]))
    assert own_store.train("td", features="fused_structure", **QUICK)["n"][0].as_py() == len(labelled.ids) - 25
    assert set(held_out(own_store)["polymer_id"].to_pylist()) == set(labelled.ids[25:])
    monkeypatch.setattr(Embedder, "trained_on", frozenset(labelled.smiles))
    with pytest.raises(UnipolyError, match="finetuned"):
        own_store.train("td", features="fused_structure", **QUICK)


def test_known_properties_are_reported_apart(own_store, write_csv, caplog):
    melting = own_store.features("tm", "descriptors")
    lines = [f"{smiles},{2 * value}" for smiles, value in zip(melting.smiles[:50], melting.y, strict=False)]
    own_store.ingest(write_csv("twice.csv", "\n".join(["smiles,twice", *lines])))
    scores = {row["inputs"]: row for row in own_store.train("tm", use_known=["twice"], **QUICK).to_pylist()}
    assert "all but determined by twice" in caplog.text
    assert list(scores) == ["known", "known: twice", "known: none", "structure"]
    assert (scores["known"]["head"], scores["structure"]["head"]) == ("gp+known", "gp")
    assert scores["known: twice"]["mae"] < 0.3 * scores["known: none"]["mae"]
    helped, alone = own_store.predict("tm", [melting.smiles[0], "*CC(*)c1ccc(I)cc1"]).to_pylist()
    assert (helped["helpers"], alone["helpers"]) == ("twice", "none")
    assert helped["upper"] - helped["lower"] < 0.5 * (alone["upper"] - alone["lower"])


def test_features_are_aligned_with_the_views(example_store):
    chosen = example_store.features(["tg", "resistivity"], ["descriptors", "fused"], where="value > 300")
    query = "SELECT * FROM properties JOIN descriptors USING (polymer_id) JOIN embeddings USING (polymer_id)"
    rows = example_store.sql(query).to_pandas().set_index("polymer_id")
    assert set(chosen.ids) == set(rows.query("tg > 300 or resistivity > 300").index)
    rows = rows.loc[chosen.ids]
    np.testing.assert_allclose(chosen.y, rows[["tg", "resistivity"]].where(lambda values: values > 300))
    np.testing.assert_allclose(chosen.X[:, chosen.columns.index("huckel_gap")], rows.huckel_gap)
    np.testing.assert_allclose(chosen.X[:, -256:], np.stack(rows.fused))
    everything = example_store.features(features="counts")
    assert everything.X.shape == (example_store.read().count("polymers"), 2048)
    assert everything.y.shape == (len(everything.ids), 0)
