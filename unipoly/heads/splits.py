"""Cross-validation folds."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GroupKFold, KFold

from unipoly.heads.head import MOST_MEMBERS
from unipoly.heads.tanimoto import Vocabulary

CLUSTERS_PER_FOLD = 6
LARGEST_SAMPLE = 10_000  # Polymers from which cluster centres are learned.


def make_folds(split: str, counts: sparse.csr_array, rows: np.ndarray, folds: int, seed: int) -> list[np.ndarray]:
    """Deal ``rows`` into test folds. Empty if they cannot be split so that each fold leaves enough to train on."""
    tests = random_folds(len(rows), folds, seed) if split == "random" else cluster_folds(counts[rows], folds, seed)
    return [rows[test] for test in tests] if all(len(rows) - len(test) >= MOST_MEMBERS for test in tests) else []


def random_folds(size: int, folds: int, seed: int) -> list[np.ndarray]:
    """The test rows of scikit-learn's shuffled ``KFold``, as published benchmarks use it."""
    return [test for _, test in KFold(folds, shuffle=True, random_state=seed).split(np.arange(size))]


def cluster_folds(counts: sparse.csr_array, folds: int, seed: int) -> list[np.ndarray]:
    """Test rows that hold out whole families: k-means clusters of the fingerprints, dealt into folds of like size.

    There are fewer folds than asked for if there are fewer distinct fingerprints.
    """
    prints = Vocabulary.of(counts).encode(counts)
    points = sparse.hstack([sparse.csr_array(prints.frequent), prints.rare], format="csr")
    points = sparse.csr_array(points.multiply(prints.squares[:, None] ** -0.5))
    size = len(prints.squares)
    sample = np.random.default_rng(seed).permutation(size)[:LARGEST_SAMPLE]
    clustering = KMeans(min(CLUSTERS_PER_FOLD * folds, max(folds, size // 2), len(sample)), random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stereoisomers share a fingerprint.
        families = clustering.fit(points[sample]).predict(points)
    count = min(folds, len(set(families)))
    return [test for _, test in GroupKFold(count).split(points, groups=families)] if count > 1 else []
