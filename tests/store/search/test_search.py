import pytest
from rdkit import DataStructs

from unipoly.chem.chain import Chain
from unipoly.chem.fingerprint import chain_bits
from unipoly_store import UnipolyError

STYRENE = "*CC(*)c1ccccc1"


@pytest.mark.parametrize("by", ["fused", "fused_structure", "smiles", "graph", "geometry", "fingerprint", "text"])
def test_a_stored_polymer_finds_itself_first(example_store, by):
    hits = example_store.search("*C(c1ccccc1)C*", by=by, k=4)
    assert hits.column_names[:5] == ["rank", "polymer_id", "smiles", "name", "similarity"]
    assert hits["smiles"][0].as_py() == STYRENE
    assert hits["similarity"].to_pylist() == sorted(hits["similarity"].to_pylist(), reverse=True)


@pytest.mark.parametrize("query", [STYRENE, "*CC(*)c1ccc(I)cc1"])
def test_the_neighbours_of_a_styrenic_are_styrenics(example_store, query):
    assert all(
        smiles.startswith("*CC(*)") and "c1" in smiles for smiles in example_store.search(query, k=5)[2].to_pylist()
    )


def test_tanimoto_agrees_with_rdkit(example_store):
    def bits(smiles):
        return DataStructs.CreateFromBinaryText(chain_bits(Chain(smiles)).tobytes())

    for hit in example_store.search(STYRENE, by="tanimoto").to_pylist():
        expected = DataStructs.TanimotoSimilarity(bits(STYRENE), bits(hit["smiles"]))
        assert hit["similarity"] == pytest.approx(expected, abs=1e-5)


def test_conditions_apply_before_ranking(example_store):
    hits = example_store.search(STYRENE, k=5, where="tg < 220 AND formula NOT LIKE '%Si%'", show=["Tg", "formula"])
    assert hits.num_rows == 5
    assert all(hit["tg"] < 220 and "Si" not in hit["formula"] for hit in hits.to_pylist())
    assert example_store.search(STYRENE, where="tg > 5000").num_rows == 0


def test_contains_reaches_far_down_the_ranking(example_store):
    found = example_store.search(STYRENE, k=100, contains="[Si]O[Si]")["smiles"].to_pylist()
    expected = example_store.sql("SELECT smiles FROM polymers WHERE starts_with(smiles, '*O[Si]')")[0].to_pylist()
    assert sorted(found) == sorted(expected) != []


def test_a_file_of_queries_keeps_its_order_and_explains_bad_rows(example_store, write_csv):
    hits = example_store.search(file=write_csv("queries.csv", "smiles\n*COC*\n*CC\n*CC(*)Cl\n"), k=2).to_pylist()
    assert [(hit["input"], hit["rank"]) for hit in hits] == [
        ("*COC*", 1),
        ("*COC*", 2),
        ("*CC", None),
        ("*CC(*)Cl", 1),
        ("*CC(*)Cl", 2),
    ]
    assert "two *" in hits[2]["reason"]
    assert hits[3]["smiles"] == "*CC(*)Cl"


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"by": "colour"}, "tanimoto"),
        ({"where": "tgg > 1"}, "tgg"),
        ({"where": "predicted_tg > 1"}, "predict --property tg --all"),
        ({"show": ["densty"]}, "Did you mean density"),
        ({"name": "PS"}, "one of"),
    ],
)
def test_mistakes(example_store, options, says):
    with pytest.raises(UnipolyError, match=says):
        example_store.search(STYRENE, **options)


def test_a_stored_smiles_with_a_backslash_is_found(example_store):
    assert example_store.show(r"*CC/C=C\*")["smiles"].to_pylist() == [r"*C/C=C\C*"]


def test_hits_are_drawn_in_a_notebook(example_store, tmp_path, monkeypatch):
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    formatter = InteractiveShell.instance().display_formatter
    try:
        assert formatter.format(example_store.search(STYRENE, k=3))[0]["text/html"].count("<svg") == 3
        assert "text/html" not in formatter.format(example_store.sql("SELECT 1"))[0]
    finally:
        InteractiveShell.clear_instance()


def test_a_long_list_of_queries_gives_what_single_ones_do(example_store):
    stored = example_store.sql("SELECT unnest([spellings[1], smiles]) FROM polymers LIMIT 30")[0].to_pylist()
    queries = [*stored, "*OCCOCC*"]
    singly = [polymer for query in queries for polymer in example_store.search(query, k=2)["polymer_id"].to_pylist()]
    assert example_store.search(queries, k=2)["polymer_id"].to_pylist() == singly
