"""Monomers are found by any usual spelling, and never by a near miss."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from unipoly.chem.polymerisation.reactions import AmbiguousMonomer
from unipoly.errors import StructureError
from unipoly.library.monomers import all_monomers, find_monomers, read_monomer

SPELLINGS = {
    "styrene": ["S", "St", "STYRENE ", "Styrene (St)", "St (styrene)", "styrene monomer"],
    "n-butyl acrylate": ["BA", "nBA", "n-BA", "butyl acrylate", "n‑Butyl\u00a0acrylate", "butylacrylate"],
    "tert-butyl acrylate": ["tBA", "t-butyl acrylate", "t-BuA"],
    "methyl acrylate": ["MA"],
    "methacrylic acid": ["MAA", "methacrylic acid (MA)"],
    "maleic anhydride": ["MAh", "MAH", "MAn", "MA (maleic anhydride)"],
    "methacrylonitrile": ["MAN"],
    "isobutyl methacrylate": ["iBMA", "i-butyl methacrylate", "iso-butyl methacrylate"],
    "ε-caprolactone": ["CL", "ε-CL", "epsilon-caprolactone", "ϵ-Caprolactone"],
    "4-methylstyrene": ["p-methylstyrene", "para-methylstyrene"],
    "4,4'-oxydianiline": ["ODA", "4,4′-oxydianiline", "4,4-Oxydianiline", "4,4’-ODA"],
    "4,4'-diaminodiphenyl sulfone": ["4,4'-diaminodiphenyl sulphone"],
    "vinyl chloride": ["VC"],
    "carbon monoxide": ["CO"],
}


@pytest.mark.parametrize(("name", "spellings"), SPELLINGS.items())
def test_spellings(name, spellings):
    assert {text: read_monomer(text).name for text in spellings} == dict.fromkeys(spellings, name)


@pytest.mark.parametrize(
    "text",
    [
        *("", "-", "our new monomer", "our new monomer (MA)", "styrne", "polystyrene", "5-methylstyrene"),
        *("lactide (L)", "(-)-lactide", "styrene (d8)", "acrylic acid (Na)", "allylamine (HCl)", "3,4-butadiene"),
        *("BCP", "NBS", "C=CC propene", "C=C(", "C" * 30_000),
    ],
    ids=lambda text: text[:30],
)
def test_a_near_miss_is_unknown(text):
    assert find_monomers(text) == []
    with pytest.raises(StructureError) as error:
        read_monomer(text)
    assert error.value.cause == "unknown monomer"


def test_an_unknown_name_is_shown_with_close_ones():
    with pytest.raises(StructureError, match=r"'methyl metacrylate'.*Close names: .*methyl methacrylate"):
        read_monomer("methyl metacrylate")


def test_an_abbreviation_with_two_meanings_is_asked_about():
    with pytest.raises(AmbiguousMonomer) as error:
        read_monomer("HPMA")
    assert set(error.value.choices) == {"2-hydroxypropyl methacrylate", "N-(2-hydroxypropyl)methacrylamide"}
    assert all(read_monomer(name).smiles == smiles for name, smiles in error.value.choices.items())


@pytest.mark.parametrize("smiles", ["C=CC(=O)OC", "OCCO", "C[Si](C)(Cl)Cl", "*CC*"])
def test_smiles_stay_as_they_are(smiles):
    assert read_monomer(smiles).smiles == smiles


@pytest.mark.parametrize(
    ("name", "unit"), [("1,4-butadiene", "*CC=CC*"), ("1,2-BD", "*CC(*)C=C"), ("1,4-cis-isoprene", r"*C/C(C)=C\C*")]
)
def test_a_name_may_say_how_a_diene_adds(name, unit):
    monomer = read_monomer(name)
    assert monomer.smiles == unit
    assert read_monomer(monomer.name) == monomer


def test_each_structure_has_one_row_and_each_name_one_meaning():
    monomers = all_monomers()
    assert len(monomers) >= 400
    assert max(Counter(Chem.CanonSmiles(monomer.smiles) for monomer in monomers).values()) == 1
    assert [name for m in monomers for name in m.names if find_monomers(name) != [m]] == []
    assert [short for m in monomers for short in m.abbreviations if m not in find_monomers(short)] == []


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(all_monomers()), st.sampled_from([str.upper, str.title, str.lower]), st.sampled_from("-–‐"))
def test_case_and_dashes_do_not_matter(monomer, case, dash):
    assert find_monomers(case(monomer.name).replace("-", dash)) == [monomer]
