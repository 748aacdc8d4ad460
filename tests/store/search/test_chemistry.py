import pytest

from unipoly_store.search.chemistry import chemistry_scores, named_chemistry


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Naphthalene-based polyester with a good gas barrier", ["naphthalene", "polyester"]),
        ("bisphenol AF polysulfones", ["bisphenol af", "polysulfones"]),
        ("polyfluorene with adamantyl groups", ["fluorene", "adamantane"]),
        ("polyester from isosorbide and an anhydride", ["polyester", "isosorbide"]),
        ("polyester to replace polycarbonate", ["polyester"]),
        ("nylon-like, with chlorine resistance", []),
        ("leads lithium ions at 60 C", []),
    ],
)
def test_only_chemistry_of_the_polymer_itself_is_asked_for(text, terms):
    assert named_chemistry(text) == terms


def test_a_score_is_the_share_of_terms_in_any_unit():
    polymers = ["*CC(*)c1ccc(Cl)cc1", "*CC(*)Cl", "*CC*", "*CC(*)c1ccccc1 50 mol% + *CC(*)Cl 50 mol%"]
    assert chemistry_scores(polymers, ["chlorinated", "styrenics"]).tolist() == [1, 0.5, 0, 1]


def test_named_chemistry_outweighs_a_matching_trait(example_store):
    assert "C#N" in example_store.search(text="good gas barrier", k=1)["smiles"][0].as_py()
    (hit,) = example_store.search(text="naphthalene polyester with a good gas barrier", k=1).to_pylist()
    assert "naphthalate" in hit["name"]
