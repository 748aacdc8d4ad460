"""The probability that several properties all fall in their ranges, when their errors are correlated.

Each forecast gives the levels of its range's ends, and a Gaussian copula joins them. The integral is by Genz's
separation of variables (J. Comput. Graph. Stat. 1992, 1, 141) on fixed points, so it is the same on every run.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

_POINTS = 128
_DOUBT = 10  # A correlation among this many polymers counts half.
_MOST_CORRELATION = 0.98


def joint_probability(lower: np.ndarray, upper: np.ndarray, correlation: np.ndarray) -> np.ndarray:
    """The probability [rows] of lying between the cumulative levels ``lower`` and ``upper``, both [rows, properties].

    >>> lower, upper = np.zeros((1, 2)), np.full((1, 2), 0.5)
    >>> joint_probability(lower, upper, np.array([[1, 0.5], [0.5, 1]])).round(2).tolist()
    [0.33]
    """
    from scipy.special import ndtr, ndtri

    count = lower.shape[1]
    if np.array_equal(correlation, np.eye(count)):
        return (upper - lower).clip(0).prod(axis=1)
    from scipy.stats.qmc import Sobol

    factor, points = np.linalg.cholesky(correlation), Sobol(count, scramble=False).random(_POINTS) + 0.5 / _POINTS
    chance, drawn = np.ones((len(lower), _POINTS)), np.zeros((len(lower), _POINTS, count))
    for place in range(count):
        shift = drawn @ factor[place]
        start, end = (ndtr((ndtri(level[:, place, None]) - shift) / factor[place, place]) for level in (lower, upper))
        chance *= (end - start).clip(0)
        drawn[:, :, place] = ndtri((start + points[:, place] * (end - start)).clip(1e-12, 1 - 1e-12))
    return chance.mean(axis=1)


def error_correlation(errors: Sequence[Mapping[str, float]]) -> np.ndarray:
    """How the properties' held-out errors go together, [properties, properties], from each one's errors by polymer.

    It is the correlation of normal scores over the polymers that two properties share, shrunk where those are few.
    """
    matrix = np.eye(len(errors))
    for first, second in combinations(range(len(errors)), 2):
        shared = sorted(errors[first].keys() & errors[second].keys())
        if len(shared) > 2:
            one, other = (_normal_scores([errors[place][polymer] for polymer in shared]) for place in (first, second))
            found = one @ other / (np.linalg.norm(one) * np.linalg.norm(other) or 1.0)
            matrix[first, second] = matrix[second, first] = found * len(shared) / (len(shared) + _DOUBT)
    least = np.linalg.eigvalsh(matrix).min(initial=1.0)  # Pairs that share different polymers need not agree.
    kept = min(1.0, _MOST_CORRELATION / max(1 - least, 1e-9))
    return kept * matrix + (1 - kept) * np.eye(len(errors))


def _normal_scores(values: Sequence[float]) -> np.ndarray:
    from scipy.special import ndtri
    from scipy.stats import rankdata

    return ndtri(rankdata(values) / (len(values) + 1))
