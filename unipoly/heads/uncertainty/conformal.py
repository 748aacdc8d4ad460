"""Normalised conformal intervals that widen with novelty."""

from dataclasses import dataclass

import numpy as np

from unipoly.labels.forecast import COVERAGE
from unipoly.labels.target import TINY

NORMAL_REACH = 1.645  # The half-width of such an interval for normal errors, in standard deviations.
FLOOR = 0.15  # Added to novelty: even a familiar polymer's label has noise.
MOST_WEIGHT = 10.0  # A polymer counts for its rows in a calibration, up to this many times the median.
POWERS = np.linspace(0.5, 3.0, 11)


@dataclass(frozen=True)
class Calibration:
    """An interval's half-width is ``quantile * (novelty + FLOOR) ** power``."""

    quantile: float
    power: float

    @classmethod
    def of(cls, errors: np.ndarray, novelty: np.ndarray, weights: np.ndarray | None = None) -> "Calibration":
        """Calibrate on the errors made for polymers that the model was not fitted to.

        The power is its posterior mean for Laplace errors. It is always positive, so intervals always widen. Errors
        that are not independent have ``weights``, which add up to the number of independent ones that they are worth.
        """
        scales = (novelty + FLOOR) ** POWERS[:, None]
        sizes = np.average(np.abs(errors) / scales, 1, weights) + TINY
        misfit = np.log(sizes) + np.average(np.log(scales), 1, weights)
        posterior = np.exp((misfit.min() - misfit) * (len(errors) if weights is None else weights.sum()))
        power = float(posterior @ POWERS / posterior.sum())
        return cls(conformal_quantile(np.abs(errors) / (novelty + FLOOR) ** power, weights), power)

    def half_widths(self, novelty: np.ndarray) -> np.ndarray:
        """How far each interval reaches either side of its prediction."""
        return self.quantile * (novelty + FLOOR) ** self.power


def conformal_quantile(scores: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The score that a new one stays under with probability ``COVERAGE``; the largest if there are fewer than nine."""
    order = np.argsort(scores)
    ranks = np.arange(1, len(scores) + 1) if weights is None else np.cumsum(weights[order])
    return float(scores[order[min(int(np.searchsorted(ranks, (ranks[-1] + 1) * COVERAGE)), len(scores) - 1)]])


def error_weights(polymers: np.ndarray, apart: np.ndarray, rows: np.ndarray) -> np.ndarray | None:
    """What the errors of ``rows``, a draw from all rows, count for in a calibration. None if all are independent.

    They stand for all rows of their polymers, but no polymer counts for more than ``MOST_WEIGHT`` times the median. In
    all they are worth one error for each thing that was held out whole.
    """
    whole = len(np.unique(apart[rows]))
    if whole == len(rows):
        return None
    sizes = np.bincount(polymers)
    weights = (
        np.minimum(sizes, MOST_WEIGHT * np.median(sizes))[polymers[rows]] / np.bincount(polymers[rows])[polymers[rows]]
    )
    return weights * whole / weights.sum()
