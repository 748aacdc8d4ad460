"""A store that was written under earlier rules of identity."""

import pytest

from unipoly.chem.polymer import homopolymer

USUAL, SEPARATED = "*Oc1ccc(S(=O)(=O)c2ccc(*)cc2)cc1", "*Oc1ccc([S+2]([O-])([O-])c2ccc(*)cc2)cc1"


@pytest.fixture
def file(write_csv):
    return write_csv(
        "lab.csv", f"name,smiles,Tg (K)\nsecond,{SEPARATED},496\nfirst,{USUAL},498\nradical,*[C]C(*)Cl,354\n"
    )


@pytest.fixture
def store(empty_store, file, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("unipoly_store.ingestion.staging.read_polymer", homopolymer)
        patch.setattr("unipoly_store.storage.rekeying.IDENTITY", "earlier")
        empty_store.ingest(file)
    return empty_store


def test_polymers_that_are_now_one_are_merged_with_all_their_values_and_both_ids(store, write_csv):
    ids = [store.show(name)["polymer_id"][0].as_py() for name in ("second", "first")]
    assert store.show(SEPARATED)["polymer_id"][0].as_py() in ids
    store.snapshot("create", "merged")
    for polymer in (*ids, USUAL, SEPARATED):
        (row,) = store.show(polymer).to_pylist()
        assert (row["polymer_id"], row["names"]) == (ids[0], ["second", "first"])
        assert sorted(each["value"] for each in row["measurements"]) == [496, 498]
    assert store.show("radical")["properties"][0][0]["median"].as_py() == 354
    assert "integrity" not in store.check()["kind"].to_pylist()
    assert store.remove(polymer=ids[1]).measurements == 2


def test_their_file_is_read_again_without_doubling_a_value(store, file):
    store.ingest(file, replace=True)
    assert store.sql("SELECT value FROM measurements ORDER BY 1")[0].to_pylist() == [496, 498]
