import pytest

from unipoly.errors import UnipolyError


@pytest.mark.parametrize(
    ("query", "name", "match"),
    [
        ("pmma", "Poly(methyl methacrylate)", 1),
        ("poly(styrene)", "Polystyrene", 1),
        ("Nylon-66", "Nylon 6,6", 1),
        ("poly(α-methylstyrene)", "Poly(alpha-methylstyrene)", 1),
        ("Teflon", "Polytetrafluoroethylene", 0.99),
    ],
)
def test_names_and_abbreviations_are_found(example_store, query, name, match, caplog):
    (hit,) = example_store.search(name=query, k=1).to_pylist()
    assert (hit["name"], hit["match"]) == (name, match)
    assert not caplog.text


def test_a_typing_error_gives_near_matches_and_says_so(example_store, caplog):
    hit = example_store.search(name="polystirene").to_pylist()[0]
    assert hit["name"] == "Polystyrene"
    assert hit["match"] < 0.95
    assert "near matches" in caplog.text


def test_an_unknown_name_finds_nothing(example_store):
    assert example_store.search(name="polyxyzzy").num_rows == 0
    with pytest.raises(UnipolyError, match="no letters"):
        example_store.search(name="()")


def test_conditions_apply(example_store):
    hits = example_store.search(name="styrene", contains="Br")
    assert hits["name"].to_pylist() == ["Poly(4-bromostyrene)"]


def test_a_match_is_not_called_similarity(example_store):
    assert example_store.search(name="PS").column_names[:5] == ["rank", "polymer_id", "smiles", "name", "match"]


def test_an_abbreviation_is_never_near_another(example_store, caplog):
    assert "*C*" not in example_store.search(name="PEI")["smiles"].to_pylist()
    assert all(name in caplog.text for name in ("polyetherimide", "polyethylenimine", "poly(ethylene isophthalate)"))
