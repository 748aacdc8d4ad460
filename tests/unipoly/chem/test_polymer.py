import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem.Descriptors import MolWt

from unipoly.chem.notations.line import write_line
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.polymer import compose
from unipoly.chem.statement import KINDS, Statement
from unipoly.errors import StructureError

# Each unit in two spellings, the second of which may be a repetition.
UNITS = [
    ("*CC*", "*C*"),
    ("*CC(*)C", "[*]C(C)C[*]"),
    ("*CC(*)c1ccccc1", "*CC(c1ccccc1)CC(*)C1=CC=CC=C1"),
    ("*CCO*", "[*:1]COC[*:2]"),
    ("*CC(*)C(=O)[O-].[Na+]", "*CC(*)C(=O)O[Na]"),
    ("*C/C=C\\C*", "*CC/C=C\\*"),
    ("*O[C@@H](C)C(*)=O", "*OC(=O)[C@@H](*)C"),
]
mixes = st.lists(
    st.tuples(st.sampled_from(UNITS), st.integers(1, 10_000)), min_size=2, max_size=5, unique_by=lambda pair: pair[0]
)
kinds = st.sampled_from(KINDS[1:])
seeded = settings(max_examples=100, derandomize=True, deadline=None)


def weight(unit):
    return MolWt(Chem.MolFromSmiles(unit))


def by_mole(mix, kind):
    return Statement(tuple(unit for (unit, _), _ in mix), tuple(moles for _, moles in mix), None, "mol", kind)


@seeded
@given(mixes, kinds, st.randoms(use_true_random=True))
def test_order_spelling_and_basis_do_not_matter(mix, kind, random):
    shuffled = random.sample(mix, len(mix))
    units = tuple(other for (_, other), _ in shuffled)
    masses = [moles * weight(unit) for (unit, _), moles in shuffled]
    by_mass = Statement(units, tuple(100 * mass / sum(masses) for mass in masses), 100, "wt", kind)
    recounted = tuple(mass / weight(unit) for mass, unit in zip(masses, units, strict=True))
    key = compose(by_mole(mix, kind)).key
    assert compose(by_mass).key == key
    assert compose(Statement(units, recounted, None, "mol", kind)).key == key


@seeded
@given(mixes, kinds)
def test_every_written_form_reads_back(mix, kind):
    statement = by_mole(mix, kind)
    polymer = compose(statement)
    assert {read_polymer(text).key for text in (polymer.key, polymer.line, write_line(statement))} == {polymer.key}
    assert sum(each.parts for each in polymer.components) == 1000
    assert min(each.parts for each in polymer.components) >= 1
    assert math.fsum(each.mole_fraction for each in polymer.components) == pytest.approx(1)


@seeded
@given(mixes, kinds)
def test_unknown_shares_read_back(mix, kind):
    polymer = compose(Statement(tuple(unit for (unit, _), _ in mix), kind=kind))
    assert read_polymer(polymer.line).key == polymer.key


@seeded
@given(st.floats(1e-12, 1e-2))
def test_a_trace_is_never_lost(trace):
    polymer = compose(Statement(("*CC*", "*CCO*"), (None, trace), 100, "wt"))
    assert polymer.key == read_polymer(polymer.line).key == "*C* 99.9 wt% + *CCO* 0.1 wt%"


@seeded
@given(st.one_of(st.floats(max_value=-1e-9), st.floats(0, 47.9), st.floats(min_value=52.1), st.just(math.nan)))
def test_shares_far_from_the_whole_are_refused(share):
    with pytest.raises(StructureError) as raised:
        compose(Statement(("*CC*", "*CCO*"), (50, share), 100, "mol"))
    assert raised.value.cause == "bad shares"


def test_zero_shares_drop_out_and_equal_units_merge():
    assert read_polymer("*CC* 60 mol% + *C* 40 mol% + *CCO* 0 mol%").key == "*C*"
