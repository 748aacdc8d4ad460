import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.polymer import compose
from unipoly.chem.sequences import junction, mole_fractions, neighbour_shares, piece_shares
from unipoly.chem.statement import KINDS, Statement

UNITS = ("*CC*", "*CC(*)c1ccccc1", "*OC(C)C(*)=O", "*c1ccc(*)s1", "*CC(*)CC(*)*")


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("*CC(*)Cl", "*CC(*)C#N", "*CC(Cl)CC(*)C#N"),
        ("*CC*", "*CC(*)C", "*CCCC(*)C"),
        ("*OC(C)C(*)=O", "*C(=O)OC*", "*OC(C)C(=O)OCC(*)=O"),
    ],
)
def test_units_join_head_to_tail(first, second, joined):
    assert junction(canonical_smiles(first), canonical_smiles(second)) == canonical_smiles(joined)


def test_a_blend_and_a_branched_unit_have_no_junction():
    for line in (f"blend: {UNITS[0]} 30 wt% + {UNITS[1]}", f"{UNITS[4]} 30 wt% + {UNITS[1]}"):
        polymer = read_polymer(line)
        assert list(piece_shares(polymer)) == [each.smiles for each in polymer.components]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.dictionaries(st.sampled_from(UNITS), st.integers(1, 99), min_size=2), st.sampled_from(KINDS[1:]))
def test_neighbours_hold_each_unit_as_often_as_the_polymer_does(shares, kind):
    polymer = compose(Statement(tuple(shares), tuple(shares.values()), None, "mol", kind))
    neighbours = neighbour_shares(polymer)
    held = [
        sum(share * pair.count(each.smiles) / 2 for pair, share in neighbours.items()) for each in polymer.components
    ]
    assert held == pytest.approx(mole_fractions(polymer))
    assert sum(piece_shares(polymer).values()) == pytest.approx(1)
