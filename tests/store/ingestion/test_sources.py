"""What happens when files are repeated, copied, grown, corrected and removed."""

import shutil

import pytest

from unipoly_store import PolymerStore, UnipolyError

LAB = """
name,smiles,Modulus (MPa)
PS,*CC(*)c1ccccc1,3000
PVC,*CC(*)Cl,2800
"""


def values(store):
    rows = store.sql("SELECT value FROM measurements WHERE property = 'modulus' ORDER BY value")
    return rows["value"].to_pylist()


def test_a_second_run_changes_and_computes_nothing(own_store, write_csv, monkeypatch):
    file = write_csv("lab.csv", LAB)
    own_store.ingest(file)
    before = own_store.read().catalog
    monkeypatch.setattr("unipoly.embedding.embedder.Embedder.embed", None)
    summary = own_store.ingest(file)
    assert (summary.polymers_added, summary.polymers_known, summary.measurements["modulus"].added) == (0, 2, 0)
    assert own_store.read().catalog == before


def test_a_renamed_copy_adds_only_a_source(own_store, write_csv):
    own_store.ingest([write_csv("lab.csv", LAB), write_csv("copy.csv", LAB)])
    assert values(own_store) == [2800, 3000]
    sources = own_store.sql("SELECT DISTINCT source, sources FROM measurements WHERE property = 'modulus'")
    assert sources.to_pylist() == [{"source": "lab.csv", "sources": ["lab.csv", "copy.csv"]}]
    assert own_store.remove(source="lab.csv").measurements == 0
    assert own_store.remove(source="copy.csv").measurements == 2
    assert "modulus" not in own_store.sql("FROM properties").column_names


def test_a_grown_file_adds_its_new_rows_and_replicates(own_store, write_csv):
    own_store.ingest(write_csv("lab.csv", LAB))
    grown = LAB.replace("PS,", "PS,*C(c1ccccc1)C*,3000\nPP,*CC(*)C,1500\nPS,")
    assert own_store.ingest(write_csv("lab.csv", grown)).measurements["modulus"].added == 2
    assert values(own_store) == [1500, 2800, 3000, 3000]


@pytest.mark.parametrize(("flag", "expected"), [("replace", [2900, 3000]), ("append", [2800, 2900, 3000])])
def test_a_corrected_value_needs_a_decision(own_store, write_csv, flag, expected):
    own_store.ingest(write_csv("lab.csv", LAB))
    file = write_csv("lab.csv", LAB.replace("2800", "2900"))
    with pytest.raises(UnipolyError, match=r"modulus 2800.* row 3.*--replace.*--append"):
        own_store.ingest(file)
    assert values(own_store) == [2800, 3000]
    own_store.ingest(file, **{flag: True})
    own_store.ingest(file)
    assert values(own_store) == expected


def test_a_corrected_unit(own_store, write_csv):
    file = write_csv("lab.csv", "smiles,tm,modulus\n*CC(*)c1ccccc1,240,3\n")
    own_store.ingest(file, units={"tm": "K", "modulus": "kg"})
    with pytest.raises(UnipolyError, match="--replace"):
        own_store.ingest(file, units={"tm": "C", "modulus": "kg"})
    own_store.ingest(file, units={"tm": "C", "modulus": "GPa"}, replace=True)
    rows = own_store.sql("SELECT value, unit FROM measurements WHERE source = 'lab.csv' ORDER BY 1").to_pylist()
    assert rows == [{"value": 3, "unit": "GPa"}, {"value": pytest.approx(513.15), "unit": "K"}]


def test_a_corrected_structure_takes_the_wrong_polymer_with_it(own_store, write_csv):
    size = own_store.read().count("polymers")
    own_store.ingest(write_csv("lab.csv", "name,smiles\nX,*CC(*)CCCI\n"))
    summary = own_store.ingest(write_csv("lab.csv", "name,smiles\nX,*CC(*)CCI\n"), replace=True)
    assert (summary.polymers_added, summary.polymers_removed) == (1, 1)
    assert own_store.read().count("embeddings") == size + 1
    assert own_store.show("X")["smiles"].to_pylist() == ["*CC(*)CCI"]


def test_files_of_one_name_in_two_folders_are_two_sources(own_store, write_csv):
    own_store.ingest(write_csv("a/lab.csv", LAB))
    own_store.ingest(write_csv("b/lab.csv", LAB.replace("2800", "2900")))
    assert values(own_store) == [2800, 2900, 3000, 3000]


def test_a_copied_project_still_knows_its_files(own_store, write_csv, tmp_path_factory):
    own_store.ingest(write_csv("lab.csv", LAB))
    moved = shutil.copytree(own_store.path.parent, tmp_path_factory.mktemp("elsewhere") / "project")
    (moved / "lab.csv").write_text(LAB.lstrip().replace("2800", "2900"))
    with pytest.raises(UnipolyError, match="--replace"):
        PolymerStore(moved / own_store.path.name).ingest(moved / "lab.csv")


def test_removing_a_polymer_and_ingesting_it_again(own_store, write_csv):
    file = write_csv("lab.csv", LAB)
    own_store.ingest(file)
    removed = own_store.remove(polymer="*C(Cl)C*")
    assert (removed.removed, removed.polymers) == ("*CC(*)Cl", 1)
    assert values(own_store) == [3000]
    own_store.ingest(file)
    assert values(own_store) == [2800, 3000]
    assert own_store.check().num_rows == 0


@pytest.mark.parametrize(
    ("text", "options", "says"),
    [
        ("smiles,Tg (K)\n*CC*,200\n*CC(*)C,soft\n", {"strict": True}, "row 3"),
        ("smiles,Tg (K)\n*CC,200\n", {}, "no row could be used"),
        ("smiles,Tg (K)\n*CC*,200\n", {"units": {"tm": "C"}}, "'tm'"),
        ("smiles,Tg (K)\n*CC*,200\n", {"model": "nowhere"}, "no model"),
    ],
)
def test_a_refusal_creates_nothing(empty_store, write_csv, text, options, says):
    with pytest.raises(UnipolyError, match=says):
        empty_store.ingest(write_csv("lab.csv", text), **options)
    assert not empty_store.path.exists()


def test_a_caption_column_replaces_the_caption_and_its_vectors(own_store, write_csv):
    query = "SELECT * FROM polymers JOIN embeddings USING (polymer_id) WHERE smiles = '*CC(*)Cl'"
    (before,) = own_store.sql(query).to_pylist()
    own_store.ingest(write_csv("lab.csv", "smiles,caption\n*CC(*)Cl,A rigid plastic for drain pipes.\n"))
    (after,) = own_store.sql(query).to_pylist()
    assert (after["caption"], after["caption_source"]) == ("A rigid plastic for drain pipes.", "user")
    assert [name for name in before if name.endswith("_vec") and before[name] != after[name]] == ["text_vec"]
    assert after["fused"] != before["fused"]
    assert after["fused_structure"] == before["fused_structure"]
