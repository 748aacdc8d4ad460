"""Which labels are held out: the folds of a cross-validation, and the holdouts inside one fit."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse

HELD_OUT_ROWS = 600  # Enough to weigh a blend and to place the 90% quantile of the errors.
LARGE_SET_SHARE = 0.05
MOST_MEMBERS = 5
CLUSTERS_PER_FOLD = 6
LARGEST_SAMPLE = 10_000  # Polymers from which cluster centres are learned.


def make_folds(
    split: str, points: Callable[[np.ndarray], sparse.csr_array], rows: np.ndarray, folds: int, seed: int
) -> list[np.ndarray]:
    """Deal ``rows`` into test folds. Empty if they cannot be split so that each fold leaves enough to train on.

    ``points`` gives the fingerprints of some rows as unit vectors, for the split by cluster.
    """
    tests = random_folds(len(rows), folds, seed) if split == "random" else cluster_folds(points(rows), folds, seed)
    return [rows[test] for test in tests] if all(len(rows) - len(test) >= MOST_MEMBERS for test in tests) else []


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


def inner_holdouts(rows: np.ndarray, least_members: int, seed: int) -> list[np.ndarray]:
    """Choose the rows that ensemble members leave out: five fifths of a small set, a small share of a large one."""
    each = max(HELD_OUT_ROWS // 2, int(len(rows) * LARGE_SET_SHARE))
    parts = np.array_split(np.random.default_rng(seed).permutation(rows), max(MOST_MEMBERS, len(rows) // each))
    return parts[: max(least_members, min(MOST_MEMBERS, round(HELD_OUT_ROWS / len(parts[0]))))]
