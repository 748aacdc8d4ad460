import csv
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from unipoly.chem.chain import Chain
from unipoly.chem.identity import canonical_smiles
from unipoly.errors import StructureError

CASES = Path(__file__).parents[2] / "cases"

# Backbone pieces. Written one after another they make a chain, so rewrites need none of the code under test.
BLOCKS = [
    "C", "O", "N", "S", "C(=O)", "C(C)", "C(F)(F)", "[Si](C)(C)", "C([2H])([2H])", "C(c1ccccc1)", "C=C", "C#C",
    "[C@H](C)", "[C@@H](C)", "[C@](C)(C(=O)OC)", "C/C=C/C", "C/C=C\\C", "C/C(C)=C\\C", "C(C[C@H](C)CC)",
    "c1ccc(cc1)", "c1cccc(c1)", "c1cc(C)c(cc1)", "c1ccc(s1)", "[C@H]1CC[C@H](CC1)", "[C@H]1CC[C@@H](CC1)",
    "N1C(=O)c2ccc(cc2C1=O)",
]  # fmt: skip
units = st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=6)
seeded = settings(max_examples=300, derandomize=True, deadline=None)


def write(blocks):
    return "[1*]" + "".join(blocks) + "[2*]"


def test_listed_spellings_group_exactly():
    groups = defaultdict(set)
    with (CASES / "identity.csv").open() as file:
        for row in csv.DictReader(file):
            groups[row["polymer"]].add(canonical_smiles(row["smiles"]))
    assert {name: found for name, found in groups.items() if len(found) > 1} == {}
    assert len(set.union(*groups.values())) == len(groups)


@seeded
@given(units, st.integers(0, 5), st.integers(1, 3), st.integers(1, 1000))
def test_cut_elsewhere_repeated_and_respelled(blocks, shift, copies, seed):
    shift %= len(blocks)
    moved = Chem.MolFromSmiles(write((blocks[shift:] + blocks[:shift]) * copies))
    (respelled,) = Chem.MolToRandomSmilesVect(moved, 1, randomSeed=seed, kekuleSmiles=seed % 2 == 0)
    canonical = canonical_smiles(write(blocks))
    assert canonical_smiles(respelled) == canonical
    assert canonical_smiles(canonical) == canonical


@seeded
@given(units)
def test_the_canonical_unit_is_the_same_chain(blocks):

    piece = Chem.DeleteSubstructs(Chem.MolFromSmiles(write(blocks)), Chem.MolFromSmarts("[#0]"))
    canonical = canonical_smiles(write(blocks))
    chain = Chain(canonical).oligomer(2 * len(blocks) + 1)
    assert chain.HasSubstructMatch(piece)
    assert canonical_smiles(Chem.MolToSmiles(chain)) == canonical


@pytest.mark.parametrize(
    "spellings",
    [
        ["*/C=C/*", "*/C=C/C=C/*"],
        ["*/C=C\\*", "*/C=C\\C=C/*"],
        ["*C=Cc1ccc(*)cc1", "*=Cc1ccc(C=*)cc1"],
        ["*=c1ccc(=*)s1", "*=C1C=CC(=C2C=CC(=*)S2)S1"],
        ["*N=P(*)(Cl)Cl", "*=NP(=*)(Cl)Cl"],
        ["*CC(C(=O)[O-])CC(*)C(=O)[O-].[Ca+2]", "*" + "CC(C(=O)[O-])" * 4 + "*.[Ca+2].[Ca+2]"],
        ["*CC(*)(C)C", "*C[C@](*)(C)C", " [*:1][CH2:3]C([*:2])(C)C\n"],
        ["*NCCCCCC(*)=O", "[*]N(CCCCCC([*])=O)[H]"],
    ],
)
def test_same_polymer(spellings):
    assert len({canonical_smiles(text) for text in spellings}) == 1


@pytest.mark.parametrize(
    "spellings",
    [
        ["*/C=C/*", "*/C=C\\*", "*C=C*", "*/C=C/C=C\\*"],
        ["*CC(C)C*", "*C[C@H](C)C*", "*C[C@H](C)CC[C@@H](C)C*"],
        ["*C1CCC(*)CC1", "*[C@H]1CC[C@H](*)CC1", "*[C@H]1CC[C@@H](*)CC1"],
        ["*c1cc(C)c(s1)*", "*c1cc(C)c(s1)c1c(C)cc(s1)*"],
    ],
)
def test_different_polymers(spellings):
    assert len({canonical_smiles(text) for text in spellings}) == len(spellings)


@pytest.mark.parametrize(
    ("text", "cause", "says"),
    [
        ("", "no structure", "empty"),
        ("C=Cc1ccccc1", "not a repeat unit", "*CC(*)c1ccccc1"),
        ("*CCO", "not a repeat unit", "two *"),
        ("**", "not a repeat unit", "exactly one atom"),
        ("*=CC*", "not a repeat unit", "bond order"),
        ("*CC(*)c1ccccc", "invalid SMILES", "left open"),
        ("*CC(*)(C)(C)C", "invalid SMILES", "valence"),
        ("*CC(*) Cl", "invalid SMILES", "position 7"),
        ("*CC(*)С", "invalid SMILES", "position 7"),
        ("*CC*.*CC(*)C", "several units", "mol%"),
        ("*CC*, *CC(*)C", "several units", "mol%"),
        ("*" + "C" * 1001 + "*", "too large", "1,000 heavy atoms"),
        ("*" + "C" * 100_000 + "*", "too large", "characters"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_their_cause(text, cause, says):
    with pytest.raises(StructureError) as raised:
        canonical_smiles(text)
    assert raised.value.cause == cause
    assert says in str(raised.value)
    assert "\n" not in str(raised.value)


def test_the_largest_unit_is_reduced():
    assert canonical_smiles("*" + "CCO" * 333 + "*") == canonical_smiles("*CCO*")
