"""Which labels are held out: the folds of a cross-validation, and the holdouts inside one fit."""

import warnings
from typing import Protocol

import numpy as np
from scipy import sparse

from unipoly.labels.polymers import JOINT, makeup, members_of, number_distinct, polymer_marks

HELD_OUT_ROWS = 600  # Enough to weigh a blend and to place the 90% quantile of the errors.
LARGE_SET_SHARE = 0.05
MOST_MEMBERS = 5
FEWEST_POLYMERS = 5  # With fewer, rows are held out in place of whole polymers.
FEWEST_SETS = 10
CLUSTERS_PER_FOLD = 6
LARGEST_SAMPLE = 10_000  # Polymers from which cluster centres are learned.


class Rows(Protocol):
    """What a split reads of the labelled rows."""

    @property
    def smiles(self) -> np.ndarray:
        """The key of each row's polymer."""
        ...

    def unit_points(self, rows: np.ndarray) -> sparse.csr_array:
        """The fingerprints of some rows as unit vectors."""
        ...


def make_folds(split: str, inputs: Rows, rows: np.ndarray, folds: int, seed: int) -> list[np.ndarray]:
    """Deal ``rows`` into test folds. Empty if they cannot be split so that each fold leaves enough to train on.

    "random" deals polymers, "cluster" families of them and "components" all that have the same units. "conditions"
    deals rows, and so scores known polymers under new conditions: it is for fewer than ``FEWEST_POLYMERS`` of them.
    """
    which, firsts = number_distinct(rows if split == "conditions" else inputs.smiles[rows])
    if len(firsts) < folds:
        return []
    if split == "cluster":
        dealt = cluster_folds(inputs.unit_points(rows[firsts]), folds, seed)
    elif split == "components":
        dealt = component_folds(inputs.smiles[rows[firsts]], folds, seed)
    else:
        dealt = random_folds(len(firsts), folds, seed)
    tests = [rows[np.isin(which, members)] for members in dealt]
    return tests if all(len(rows) - len(test) >= MOST_MEMBERS for test in tests) else []


def component_folds(keys: np.ndarray, folds: int, seed: int) -> list[np.ndarray]:
    """Test polymers that hold out whole sets of units. Empty if there are fewer than two sets of several units.

    If those sets can fill the folds, homopolymers are in none, and so are always trained on.
    """
    units = [makeup(key).units for key in keys]
    which, firsts = number_distinct(list(units))
    sets = np.flatnonzero([len(units[first]) > 1 for first in firsts])
    if len(sets) < 2:
        return []
    sets = sets if len(sets) >= folds else np.arange(len(firsts))
    return [np.flatnonzero(np.isin(which, sets[test])) for test in random_folds(len(sets), min(folds, len(sets)), seed)]


def random_folds(size: int, folds: int, seed: int) -> list[np.ndarray]:
    """The test rows of scikit-learn's shuffled ``KFold``, as published benchmarks use it."""
    from sklearn.model_selection import KFold

    return [test for _, test in KFold(folds, shuffle=True, random_state=seed).split(np.arange(size))]


def cluster_folds(points: sparse.csr_array, folds: int, seed: int) -> list[np.ndarray]:
    """Test rows that hold out whole families: k-means clusters of ``points`` [rows, d], dealt into folds of like size.

    There are fewer folds than asked for if there are fewer distinct points.
    """
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.model_selection import GroupKFold

    size = points.shape[0]
    sample = np.random.default_rng(seed).permutation(size)[:LARGEST_SAMPLE]
    clustering = KMeans(min(CLUSTERS_PER_FOLD * folds, max(folds, size // 2), len(sample)), random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stereoisomers share a fingerprint.
        families = clustering.fit(points[sample]).predict(points)
    count = min(folds, len(set(families)))
    return [test for _, test in GroupKFold(count).split(points, groups=families)] if count > 1 else []


def inner_holdouts(rows: np.ndarray, least_members: int) -> list[np.ndarray]:
    """Of shuffled rows, those that members leave out: five fifths of a small set, a small share of a large one."""
    each = max(HELD_OUT_ROWS // 2, int(len(rows) * LARGE_SET_SHARE))
    parts = np.array_split(rows, max(MOST_MEMBERS, len(rows) // each))
    return parts[: max(least_members, min(MOST_MEMBERS, round(HELD_OUT_ROWS / len(parts[0]))))]


def held_apart(keys: np.ndarray, seed: int) -> np.ndarray:
    """Number what an inner holdout takes whole, int [rows]: each polymer, or each row if there are too few polymers.

    Among many sets of units, half are taken whole, so that errors are seen both for a new pair and within a series.
    """
    which, firsts = number_distinct(keys)
    if len(firsts) < FEWEST_POLYMERS:
        return np.arange(len(keys))
    sets = list(dict.fromkeys(makeup(key).units for key in keys[firsts] if JOINT in key))
    if len(sets) < FEWEST_SETS:
        return which
    whole = {sets[place] for place in np.random.default_rng(seed).permutation(len(sets))[::2]}
    return number_distinct([units if (units := makeup(key).units) in whole else key for key in keys])[0]


def whole_holdouts(
    keys: np.ndarray, apart: np.ndarray, unseen: np.ndarray, least_members: int, seed: int
) -> list[np.ndarray]:
    """``inner_holdouts`` that split nothing that ``apart`` numbers, from the rows in ``unseen`` if they are enough.

    They are shuffled by a hash of their polymers' ``keys``, so that one label more or less moves few of the others.
    """
    rows = unseen if len(np.unique(apart[unseen])) >= MOST_MEMBERS else np.arange(len(apart))
    members = [rows[places] for places in members_of(apart[rows])]
    names = [keys[each[0]] for each in members]
    names = names if len(set(names)) == len(names) else [each[0] for each in members]
    parts = inner_holdouts(np.argsort(polymer_marks(f"{seed} {name}" for name in names)), least_members)
    return [np.concatenate([members[number] for number in part]) for part in parts if len(part)]
