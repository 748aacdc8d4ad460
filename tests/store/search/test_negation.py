import pyarrow as pa
import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly_store.search import text
from unipoly_store.search.negation import Query, read_query
from unipoly_store.search.structure_terms import term_matcher
from unipoly_store.search.words import stances


@pytest.mark.parametrize(
    "query",
    [
        "fluorine-free polyimide",
        "Fluorine free polyimide",
        "fluorine\u2011free polyimide",
        "F-free polyimide",
        "polyimide without fluorine",
        "polyimide with no fluorine atoms",
        "polyimide free of fluorine",
        "non-fluorinated polyimide",
        "nonfluorinated polyimide",
        "unfluorinated polyimide",
        "polyimide that is not fluorinated",
        "polyimide that doesn't contain any fluorine",
    ],
)
def test_each_form_rules_the_term_out_and_drops_it(query):
    wanted, (term,), words = read_query(query)
    assert (wanted, words) == ("polyimide", ())
    assert list(map(term_matcher(term), ["*CC(*)F", "*CC(*)Cl"])) == [True, False]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("film free from chlorine, bromine or iodine", Query("film", ("chlorine", "bromine", "iodine"))),
        ("sulfur- and chlorine-free film", Query("film", ("sulfur", "chlorine"))),
        ("no fluorine, aromatic polyimide", Query("aromatic polyimide", ("fluorine",))),
        ("non-stick fluorine-free coating", Query("non-stick coating", ("fluorine",))),
        ("not biodegradable polyester", Query("polyester", (), ("biodegradable",))),
        ("not brittle and clear", Query("clear", (), ("brittle",))),
        ("not heat resistant", Query("polymer", (), ("heat resistant",))),
        ("no oxygen barrier", Query("polymer", (), ("oxygen barrier",))),
        ("no PS", Query("polymer", (), ("ps",))),
        ("takes up no water", Query("low moisture uptake", (), ("hydrophilic",))),
        ("does not burn", Query("non-flammable")),
        ("not soluble in water", Query("hydrophobic", (), ("hydrophilic",))),
    ],
)
def test_a_negation_reaches_as_far_as_its_terms(query, expected):
    assert read_query(query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "non-stick  pan",
        "non-flammable foam",
        "non-polar",
        "nonlinear optics",
        "nonyl acrylate",
        "high free volume",
        "free-radical polymerisation",
        "living free radical route",
        "low surface free energy",
        "thin free-standing film",
        "unsaturated polyester",
        "NO release",
        "not only clear but tough",
        "zero shear viscosity",
        "not",
    ],
)
def test_what_only_looks_negated_is_left_as_typed(query):
    assert read_query(query) == Query(query)


@pytest.mark.parametrize(
    ("term", "has", "lacks"),
    [
        ("halogens", "*CC* 99 mol% + *CC(*)Cl 1 mol%", "*CC* 99 mol% + *CC(*)O 1 mol%"),
        ("halogen", "*CCCCCC[N+](*)(C)C.[Br-]", "*CCN*"),
        ("metal", "*CC(*)C(=O)[O-].[Na+]", "*O[Si](*)(C)C"),
        ("ionic", "*CC(*)C(=O)[O-].[Na+]", "*CC(*)[N+](=O)[O-]"),
        ("aromatic", "*CC(*)c1ccccc1", "*CC(*)C1CCCCC1"),
        ("rings", "*CC(*)C1CCCCC1", "*CC*"),
        ("hydrogen", "*CC(*)(F)F", "*C(F)(F)C(*)(F)F"),
        ("ester", "*OCCCC(*)=O", "*CCO*"),
        ("polyester", "blend: *OCCCC(*)=O 20 wt% + *CC* 80 wt%", "*CC(*)C(=O)OC"),
        ("bpa", "*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1", "*OCCCOC(*)=O"),
        ("isosorbide", "*OC1COC2C(OC(*)=O)COC12", "*OCCCOC(*)=O"),
        ("carbazole", "*CC(*)n1c2ccccc2c2ccccc21", "*CC(*)n1ccc2ccccc21"),
        ("side groups", "*CC(*)C", "*NCCCCCC(*)=O"),
    ],
)
def test_terms_are_judged_by_structure(term, has, lacks):
    assert [term_matcher(term)(read_polymer(line).key) for line in (has, lacks)] == [True, False]


def test_a_caption_that_denies_a_word_does_not_affirm_it():
    captions = pa.chunked_array([["It is toxic.", "Non-toxic.", "Of low toxicity.", "Not very toxic.", "Clear."]])
    affirmed, denied = stances(captions, "toxic")
    assert affirmed.tolist() == [True, False, False, False, False]
    assert denied.tolist() == [False, True, True, True, False]


def test_a_term_of_stop_words_alone_is_matched_whole():
    affirmed, _ = stances(pa.chunked_array([["It is plastic-like.", "A plastic."]]), "plastic-like")
    assert affirmed.tolist() == [True, False]


def test_negated_words_neither_match_nor_attract(example_store):
    plain = example_store.search(text="polyimide", k=1000).to_pylist()
    assert any("F" in hit["smiles"] for hit in plain[:10])
    hits = example_store.search(text="fluorine-free polyimide", k=5)["smiles"].to_pylist()
    assert hits == [hit["smiles"] for hit in plain if "F" not in hit["smiles"]][:5]


def test_other_terms_are_judged_by_the_caption(example_store):
    hits = example_store.search(text="polyester, not compostable", k=5, show=["caption"])
    assert "polyester" in hits["caption"][0].as_py()
    assert not any("biodegradable" in caption for caption in hits["caption"].to_pylist())


def test_the_search_goes_on_past_candidates_that_are_ruled_out(example_store, monkeypatch):
    monkeypatch.setattr(text, "_CANDIDATES", 3)
    hits = example_store.search(text="non-stick coating without fluorine", k=3)["smiles"].to_pylist()
    assert len(hits) == 3
    assert not any("F" in smiles for smiles in hits)


@pytest.mark.parametrize("query", ["not aromatic", "not brittle"])
def test_a_negation_may_leave_nothing(example_store, query):
    assert example_store.search(text=query, where="name = 'Polystyrene'").num_rows == 0
