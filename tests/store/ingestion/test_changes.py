"""Independent files, copies, removal and interruptions."""

import pytest

from unipoly_store import UnipolyError
from unipoly_store.ingestion import polymers

PS, PVC, PP = "*CC(*)c1ccccc1", "*CC(*)Cl", "*CC(*)C"


def stats(store, name="x"):
    (row,) = (row for row in store.show(PS)["properties"][0].as_py() if row["property"] == name)
    return row["n"], row["median"]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("differ", ["in another row", "in a note"])
def test_equal_values_from_independent_files_are_replicates(own_store, write_csv, together, differ):
    def text(lab, value):
        return f"smiles,x (K),notes\n{PS},{value}," + (
            f"\n{PVC},35{lab},\n" if differ == "in another row" else f"lab {lab}"
        )

    files = [write_csv(f"lab{lab}.csv", text(lab, value)) for lab, value in enumerate((373, 373, 373, 300))]
    for call in [files] if together else files:
        own_store.ingest(call)
    assert stats(own_store) == (4, 373)
    ids = own_store.sql("SELECT measurement_id FROM measurements")[0].to_pylist()
    assert len(ids) == len(set(ids)) == own_store.info()["measurements"][0].as_py()
    assert own_store.ingest(files).measurements["x"].added == 0


def test_a_copy_a_grown_version_or_an_extract_adds_nothing(own_store, write_csv):
    rows = [f"{PS},373", f"{PVC},354", f"{PP},265"]
    for name, own in {"first": rows[:2], "copy": rows[:2], "grown": rows[::-1], "extract": rows[::2]}.items():
        own_store.ingest(write_csv(f"{name}.csv", "\n".join(["smiles,x (K)", *own])))
    assert own_store.sql("SELECT value FROM measurements WHERE property = 'x' ORDER BY 1")[0].to_pylist() == [
        265,
        354,
        373,
    ]


def test_an_ambiguous_source_name_deletes_nothing(own_store, write_csv, tmp_path, monkeypatch):
    own_store.ingest([write_csv(f"{lab}/data.csv", f"smiles,x (K)\n{PS},{x}\n") for lab, x in (("a", 1), ("b", 3))])
    for folder in ("", "a", "b"):
        monkeypatch.chdir(tmp_path / folder)
        with pytest.raises(UnipolyError, match="Nothing was removed"):
            own_store.remove(source="data.csv")
    assert stats(own_store) == (2, 2)
    own_store.remove(source="a/data.csv")
    assert stats(own_store) == (1, 3)


def test_a_removed_sources_caption_and_names_leave_the_polymer(empty_store, write_csv):
    empty_store.ingest(write_csv("named.csv", f"smiles,name,caption\n{PVC},Secretex,\n{PS},,The first text.\n"))
    empty_store.ingest(write_csv("later.csv", f"smiles,caption\n{PS},The second text.\n"))
    empty_store.ingest(write_csv("bare.smi", f"{PS}\n{PVC}\n"))
    before = empty_store.sql("SELECT fused FROM embeddings ORDER BY polymer_id")
    empty_store.remove(source="later.csv")
    assert empty_store.show(PS)["caption"].to_pylist() == ["The first text."]
    assert "Secretex" in empty_store.show(PVC)["caption"][0].as_py()
    empty_store.remove(source="named.csv")
    assert empty_store.sql("FROM polymers WHERE caption_source != 'offline' OR caption LIKE '%Secretex%'").num_rows == 0
    after = empty_store.sql("SELECT fused FROM embeddings ORDER BY polymer_id")
    assert all(old != new for old, new in zip(before[0], after[0], strict=True))


@pytest.mark.parametrize("then", ["remove", "ingest a changed file"])
def test_an_interrupted_ingest_leaves_no_polymer_without_a_source(empty_store, write_csv, monkeypatch, then):
    file = write_csv("lab.csv", f"smiles,x (K)\n{PS},1\n{PVC},2\n{PP},3\n")
    commit = polymers.commit_chunk

    def interrupted(transaction):
        commit(transaction)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("unipoly.embedding.stream.CHUNK_SIZE", 2)
        patch.setattr(polymers, "commit_chunk", interrupted)
        empty_store.ingest(file)
    assert empty_store.info()["sources"][0].as_py() == [{"source": "lab.csv (unfinished)", "polymers": 2}]
    assert empty_store.check()["issue"].to_pylist() == ["unfinished ingest"]
    if then == "remove":
        assert empty_store.remove(source="lab.csv").polymers == 2
    else:
        summary = empty_store.ingest(write_csv("lab.csv", f"smiles,x (K)\n{PS},1\n"))
        assert (summary.polymers_added, summary.polymers_removed) == (0, 1)
        assert empty_store.info()["sources"][0].as_py() == [{"source": "lab.csv", "polymers": 1}]


def test_a_later_log_is_checked_against_the_stored_values(own_store, write_csv):
    own_store.ingest(write_csv("first.csv", f"smiles,x,z\n{PS},-5,100\n"))
    later = write_csv("later.csv", f"smiles,x,z\n{PS},0.001,1\n")
    with pytest.raises(UnipolyError, match="not positive, such as '-5'"):
        own_store.ingest(later, log=["x"])
    own_store.ingest(later, log=["z"])
    assert stats(own_store, "z") == (2, pytest.approx(10))
