import itertools

import numpy as np
import pytest

from unipoly.deciding.student import design
from unipoly.deciding.triage import Triage
from unipoly.featurise.sketches import sketch_batch

GROUPS = ["C", "O", "C(C)", "C(F)", "C(=O)", "c1ccc(cc1)", "S", "C(Cl)"]
WORTH = [0.0, -2.0, 1.0, 3.0, 4.0, 9.0, -1.0, 5.0]
CHOICES = np.array(list(itertools.product(range(len(GROUPS)), repeat=4)))


@pytest.fixture(scope="module")
def rows():
    """Sorted by their groups. The last one alone has silicon."""
    texts = ["*C" + "C".join(GROUPS[each] for each in choice) + "*" for choice in CHOICES]
    return design(sketch_batch([*texts, "*CCCOC[Si](C)(C)CO*"]))


def settled(rows, values, limits, triage=None, start=0, stop=None):
    triage, dropped, asked = triage or Triage.new(1), [], []
    triage.limits = np.array(limits, float)[:, None]
    for first in range(start, stop or len(values), 2100):

        def ask(positions, is_audit, first=first):
            asked.extend(first + positions)
            return values[first + positions, None]

        dropped.extend(first + triage.settle(rows[first : first + 2100], ask, first))
    assert sorted([*asked, *dropped]) == list(range(start, stop or len(values)))
    return np.array(dropped, int), triage


@pytest.fixture(scope="module")
def values():
    return np.append(np.take(WORTH, CHOICES).sum(axis=1) + np.random.default_rng(0).normal(0, 0.3, len(CHOICES)), 99)


@pytest.mark.parametrize("limits", [(24, np.inf), (-np.inf, -3), (20, 21)])
def test_most_are_dropped_and_none_that_is_wanted(rows, values, limits):
    dropped, _ = settled(rows, values, limits)
    assert len(dropped) > len(values) / 2
    assert not ((limits[0] <= values[dropped]) & (values[dropped] <= limits[1])).any()
    assert len(values) - 1 not in dropped


def test_what_cannot_be_learned_is_not_dropped(rows, values):
    noise = np.random.default_rng(1).normal(size=len(values))
    dropped, _ = settled(rows, noise, (1.9, np.inf))
    assert len(dropped) < len(values) / 20


def test_an_audit_that_finds_misses_stops_the_dropping(rows, values):
    changed = np.where((np.arange(len(values)) >= 2100) & (np.arange(len(values)) % 7 == 0), 30.0, values)
    dropped, triage = settled(rows, changed, (24, np.inf))
    assert triage.caution > 1 and (dropped < 2100).sum() > 1000
    assert not (changed[dropped] >= 24).any()


def test_saved_state_goes_on_alike(rows, values):
    whole, _ = settled(rows, values, (24, np.inf))
    early, triage = settled(rows, values, (24, np.inf), stop=2100)
    late, _ = settled(rows, values, (24, np.inf), Triage.from_arrays(triage.arrays()), start=2100)
    assert [*early, *late] == list(whole)


def test_only_a_readable_homopolymer_has_a_sketch():
    texts = ["*CC(*)C", "junk", "", "*[C]C*", "*CC(*)C 50 mol% + *CCO* 50 mol%", "*CC(*)C*", "*c1cccc1*"]
    assert [each is not None for each in sketch_batch(texts)] == [True] + [False] * 6
