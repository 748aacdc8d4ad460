"""Normalised conformal intervals that widen with novelty."""

import math
from dataclasses import dataclass

import numpy as np

COVERAGE = 0.9
FLOOR = 0.15  # Added to novelty: even a familiar polymer's label has noise.
POWERS = np.linspace(0.5, 3.0, 11)


@dataclass(frozen=True)
class Calibration:
    """An interval's half-width is ``quantile * (novelty + FLOOR) ** power``."""

    quantile: float
    power: float

    @classmethod
    def of(cls, errors: np.ndarray, novelty: np.ndarray) -> "Calibration":
        """Calibrate on the errors made for polymers that the model was not fitted to.

        The power is its posterior mean for Laplace errors. It is always positive, so intervals always widen.
        """
        scales = (novelty + FLOOR) ** POWERS[:, None]
        misfit = np.log((np.abs(errors) / scales).mean(axis=1) + 1e-12) + np.log(scales).mean(axis=1)
        posterior = np.exp((misfit.min() - misfit) * len(errors))
        power = float(posterior @ POWERS / posterior.sum())
        return cls(conformal_quantile(np.abs(errors) / (novelty + FLOOR) ** power), power)

    def half_widths(self, novelty: np.ndarray) -> np.ndarray:
        """How far each interval reaches either side of its prediction."""
        return self.quantile * (novelty + FLOOR) ** self.power


def conformal_quantile(scores: np.ndarray) -> float:
    """The score that a new one stays under with probability ``COVERAGE``; the largest if there are fewer than nine."""
    rank = math.ceil((len(scores) + 1) * COVERAGE)
    return float(np.sort(scores)[min(rank, len(scores)) - 1])
