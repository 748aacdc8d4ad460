from types import SimpleNamespace

import numpy as np
from sklearn.model_selection import KFold

from unipoly.chem.notations.registry import read_polymer
from unipoly.labels.polymers import makeup
from unipoly.labels.splits import held_apart, make_folds, whole_holdouts

UNITS = [f"*C{'C' * length}O*" for length in range(7)]
PAIRS = [
    f"{one} {100 - share} wt% + {other} {share} wt%"
    for one in UNITS
    for other in UNITS
    if one != other
    for share in (10, 30)
]


def folds(split, keys, count=5):
    return make_folds(split, SimpleNamespace(smiles=np.array(keys, dtype=object)), np.arange(len(keys)), count, 3)


def test_random_folds_are_kfold_over_polymers_in_order_of_appearance():
    expected = [test.tolist() for _, test in KFold(5, shuffle=True, random_state=3).split(PAIRS)]
    assert [test.tolist() for test in folds("random", PAIRS)] == expected
    twice = [test + [row + len(PAIRS) for row in test] for test in expected]
    assert [test.tolist() for test in folds("random", PAIRS * 2)] == twice


def test_components_hold_out_whole_pairs_and_never_homopolymers():
    keys = UNITS + PAIRS
    tests = folds("components", keys)
    assert sorted(np.concatenate(tests)) == list(range(len(UNITS), len(keys)))
    assert sum(len({makeup(keys[row]).units for row in test}) for test in tests) == 21
    assert folds("components", UNITS + PAIRS[:2]) == []


def test_too_few_polymers_can_only_be_split_by_conditions():
    assert folds("random", UNITS[:3] * 10) == []
    assert [len(test) for test in folds("conditions", UNITS[:3] * 10)] == [6] * 5


def test_inner_holdouts_take_some_pairs_whole_and_split_others():
    keys = np.array(PAIRS * 2, dtype=object)
    holdouts = whole_holdouts(keys, held_apart(keys, 0), np.arange(len(keys)), 2, 0)
    assert sum(len(set(keys[rows])) for rows in holdouts) == len(PAIRS)
    places = [
        sum(units in {makeup(key).units for key in keys[rows]} for rows in holdouts)
        for units in {makeup(key).units for key in PAIRS}
    ]
    assert 10 <= places.count(1) < 15


def test_a_key_is_taken_apart_as_it_was_put_together():
    for text in ("graft: *CC(*)C(=O)[O-].[Na+] 1 wt% + *CCO* 99 wt%", "*CC* + *CC(*)C", "*CC(*)C[N+](C)(C)C"):
        polymer = read_polymer(text)
        shares = {each.smiles: (each.parts or 500) / 1000 for each in polymer.components}
        kind, units, fractions = makeup(polymer.key)
        assert (kind, dict(zip(units, fractions, strict=True))) == (polymer.kind, shares)
