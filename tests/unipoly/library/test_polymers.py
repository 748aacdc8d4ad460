"""Each known polymer's unit is what its monomers give, and it is found by any spelling."""

from collections import Counter

import pytest
import rdkit
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from unipoly.chem.identity import IDENTITY_VERSION, canonical_smiles
from unipoly.chem.polymerisation.reactions import polymerise
from unipoly.library import polymers
from unipoly.library.meanings import find_meanings
from unipoly.library.monomers import read_monomer
from unipoly.library.polymers import CANONICAL_UNDER, all_polymers, known_polymer


def test_each_structure_has_one_row_with_its_canonical_smiles():
    assert CANONICAL_UNDER[0] == IDENTITY_VERSION
    keys = [canonical_smiles(polymer.smiles) for polymer in all_polymers()]
    assert keys == [polymer.key for polymer in all_polymers()]
    assert len(set(keys)) == len(keys) >= 1000


def test_each_unit_is_what_its_monomers_give():
    made = [polymer for polymer in all_polymers() if polymer.monomers]
    assert len(made) >= 1000
    for polymer in made:
        monomers = [read_monomer(name).smiles for name in polymer.monomers]
        (product,) = polymerise(monomers, {monomers[0]: polymer.way} if polymer.way else {})
        assert canonical_smiles(product.unit) == polymer.key, polymer.name


def test_each_name_has_one_meaning():
    names = [(name, polymer) for polymer in all_polymers() for name in polymer.names]
    assert [name for name, polymer in names if find_meanings(name).polymers != (polymer,)] == []
    short = [(name, polymer) for polymer in all_polymers() for name in polymer.abbreviations]
    assert [name for name, polymer in short if polymer not in find_meanings(name).polymers] == []


def test_values_are_possible():
    limits = {
        "tg": (120, 750),
        "tm": (220, 800),
        "td": (450, 1000),
        "density": (0.7, 2.3),
        "refractive_index": (1.29, 1.8),
    }
    for polymer in all_polymers():
        assert all(limits[name][0] < value < limits[name][1] for name, value in polymer.values.items()), polymer.name
        assert polymer.values.get("tg", 0) < polymer.values.get("tm", 1000), polymer.name
    assert Counter(polymer.well_known for polymer in all_polymers())[True] == 56


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("polytetrafluoroethylene", ["PTFE", "ptfe", "Teflon", "poly(tetrafluoroethylene)", "poly(TFE)"]),
        ("nylon 66", ["PA66", "PA 6.6", "Nylon-6,6", "nylon 6/6", "poly(hexamethylene adipamide)"]),
        ("6FDA-ODA", ["6FDA/ODA", "ODA–6FDA", "6FDA-4,4'-ODA"]),
        ("poly(4-methylstyrene)", ["poly(p-methylstyrene)", "Poly(4-methyl styrene)"]),
        ("poly(lauryl methacrylate)", ["poly(dodecyl methacrylate)", "polydodecyl methacrylate"]),
        ("cis-1,4-polyisoprene", ["natural rubber", "poly(cis-1,4-isoprene)"]),
        ("polyethersulfone", ["PESU", "polyether sulphone"]),
        ("poly(ethylene succinate)", ["PESu"]),
    ],
)
def test_spellings(name, spellings):
    assert [[each.name for each in find_meanings(text).polymers] for text in spellings] == [[name]] * len(spellings)


@pytest.mark.parametrize("text", ["PEI", "pei", "PI", "PA", "PVA", "PPO", "PU", "poly(VP)", "poly(BD)"])
def test_an_abbreviation_may_have_several_meanings(text):
    assert find_meanings(text).is_ambiguous


@pytest.mark.parametrize("text", ["", "-", "polys", "polystirene", "styrene", "S-AN", "6FDA", "PS-b-PMMA", "x-" * 9000])
def test_a_near_miss_or_a_copolymer_means_nothing(text):
    assert not any(find_meanings(text))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(all_polymers()), st.integers(1, 1000))
def test_any_spelling_of_a_unit_is_found(polymer, seed):
    (spelling,) = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(polymer.smiles), 1, seed)
    assert known_polymer(spelling) == polymer


@pytest.mark.parametrize("text", ["*CC(*)c1ccccc1I", "*CCO* + *C*", "C(C", ""])
def test_other_structures_are_unknown(text):
    assert known_polymer(text) is None


def test_under_another_rdkit_the_shipped_smiles_is_not_trusted(monkeypatch):
    respelled = find_meanings("PS").polymers[0]._replace(smiles="c1ccccc1C(*)C*")
    monkeypatch.setattr(rdkit, "__version__", "1999.01")
    monkeypatch.setattr(polymers, "_by_atoms", lambda: {polymers._atoms(respelled.smiles): [respelled]})
    assert respelled.key == canonical_smiles("*CC(*)c1ccccc1")
    assert known_polymer(respelled.key) == respelled
