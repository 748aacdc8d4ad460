"""Rows that are a polymer under conditions, from the file to the prediction. The values are made up."""

import shutil

import numpy as np
import pytest

from unipoly_store import PolymerStore, UnipolyError

PS = "*CC(*)c1ccccc1"
MASSES = (2, 4, 10, 30, 200)
SOLVENTS = {"water": 2.0, "methanol": 1.0, "toluene": 0.2}


@pytest.fixture(scope="module")
def samples(example_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    store = PolymerStore(shutil.copytree(example_store.path, folder / "store"))
    query = (
        "SELECT smiles, tg FROM polymers JOIN properties USING (polymer_id) WHERE tg > 0 ORDER BY smiles = ? DESC, 1"
    )
    known = store.sql(f"{query} LIMIT 32", [PS]).to_pylist()
    rows = [f"S{n},{row['smiles']},{mn},{row['tg'] - 100 / mn:.2f}" for row in known for n, mn in enumerate(MASSES)]
    (folder / "masses.csv").write_text("\n".join(["Sample ID,smiles,Mn (kg/mol),Softening (K)", *rows]))
    rows = [
        f"{row['smiles']},{name},{chi + row['tg'] / 1000:.3f}" for row in known[:12] for name, chi in SOLVENTS.items()
    ]
    (folder / "chi.csv").write_text("\n".join(["smiles,solvent,chi", *rows]))
    store.ingest([folder / "masses.csv", folder / "chi.csv"])
    for name in ("softening", "chi"):
        store.train(name, head="gp", cv=2, compare=False)
    return store


def test_values_that_vary_with_a_condition_are_no_conflict_and_say_so(samples, tmp_path):
    stats = {row["property"]: row for row in samples.show(PS)["properties"][0].as_py()}
    assert [(stats[name]["varies_with"], stats[name]["conflict"]) for name in ("softening", "chi", "tg")] == [
        (["mn"], False),
        (["solvent"], False),
        (None, False),
    ]
    hits = samples.search(PS, k=1, show=["chi", "tg"])
    assert hits.column_names[5:] == ["chi", "chi_varies_with", "tg"]
    query = "SELECT DISTINCT number, c.unit FROM conditions c JOIN measurements USING (measurement_id)"
    assert samples.sql(f"{query} WHERE name = 'mn' ORDER BY 1").to_pylist() == [
        {"number": 1e3 * mn, "unit": "g/mol"} for mn in MASSES
    ]


def test_a_head_learns_the_flory_fox_curve(samples):
    found = [samples.predict("softening", PS, at={"Mn": f"{mn} kg/mol"}).to_pylist()[0] for mn in (3, 15, 100)]
    assert [row["value"] for row in found] == pytest.approx([373.15 - 100 / mn for mn in (3, 15, 100)], abs=3)
    assert (found[0]["conditions"], found[0]["in_domain"]) == ("mn=3000 g/mol", True)
    assert samples.predict("softening", PS)["conditions"].to_pylist() == ["mn=10000 g/mol (typical)"]
    assert not samples.predict("softening", PS, at={"mn": 200})["in_domain"][0].as_py()


def test_folds_never_split_a_polymer(samples):
    from unipoly_store.learning import saved

    state = samples.read()
    held_out = saved.held_out(state, saved.read_card(state, "softening:gp")).to_pandas()
    assert (len(held_out), held_out.groupby("polymer_id")["fold"].nunique().max()) == (160, 1)


def test_a_file_gives_each_row_its_own_conditions_in_order(samples, write_csv):
    file = write_csv("ask.csv", f"smiles,solvent\n{PS},toluene\n{PS},\n{PS},O\n")
    first, missing, last = samples.predict("chi", file=file).to_pylist()
    assert (first["value"], last["value"]) == pytest.approx((0.573, 2.373), abs=0.1)
    assert "solvent" in missing["reason"]
    assert samples.predict("chi", file=file, at={"solvent": "CO"})["conditions"][1].as_py() == "solvent=CO"


@pytest.mark.parametrize(
    ("name", "at", "message"),
    [
        ("chi", {}, "--at solvent="),
        ("softening", {"temperature": "25C"}, "They read mn"),
        ("softening", {"mn": "3 MPa"}, "mn"),
    ],
)
def test_conditions_that_are_missing_or_not_learned_are_refused(samples, name, at, message):
    with pytest.raises(UnipolyError, match=message):
        samples.predict(name, PS, at=at)


def test_conditions_can_be_named_or_turned_off(samples):
    quick = {"head": "gp", "cv": 2, "compare": False, "save": False}
    assert samples.train("softening", conditions="none", **quick)["n"][0].as_py() == 32
    with pytest.raises(UnipolyError, match="They have mn"):
        samples.train("softening", conditions="sample_id", **quick)


def test_one_series_is_scored_on_its_own_rows(empty_store, write_csv):
    masses = np.geomspace(1500, 3e5, 14).round()
    empty_store.ingest(
        write_csv("ps.csv", "smiles,Mn (g/mol),Tg (K)\n" + "".join(f"{PS},{m},{373 - 1e5 / m}\n" for m in masses))
    )
    (score,) = empty_store.train("tg", cv=3, compare=False).to_pylist()
    assert (score["split"], score["n"]) == ("conditions", 14)
    assert empty_store.predict("tg", PS, at={"mn": 2500})["value"][0].as_py() == pytest.approx(333, abs=3)


def test_features_have_a_row_for_each_set_of_conditions(samples):
    data = samples.features("chi", "fused")
    assert (data.X.shape, data.columns[-1], len(set(data.ids))) == ((36, 259), "solvent=O", 12)
    assert samples.features("chi", "fused", conditions="none").X.shape == (12, 256)


def test_a_finetuned_model_reads_conditions_too(samples, tmp_path):
    samples.finetune("softening", tmp_path / "model", epochs=12)
    roles = [line.split(",")[0] for line in (tmp_path / "model" / "split.csv").read_text().splitlines()]
    assert len(roles) == len(set(roles)) == 33
    low, high = (samples.predict("softening", PS, model=tmp_path / "model", at={"mn": mn}) for mn in (2000, 200_000))
    assert high["value"][0].as_py() > low["value"][0].as_py() + 3
