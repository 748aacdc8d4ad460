"""A multivariate normal distribution fitted to, and used on, rows with missing values."""

from dataclasses import dataclass

import numpy as np

ITERATIONS = 30
PRIOR_ROWS = 0.3  # The weight of a diagonal prior, which keeps nearly dependent columns solvable.


@dataclass(frozen=True)
class Gaussian:
    """A mean [columns] and a covariance [columns, columns]."""

    mean: np.ndarray
    covariance: np.ndarray

    @classmethod
    def of(cls, table: np.ndarray) -> "Gaussian":
        """Fit by expectation maximisation to ``table`` [rows, columns], NaN where missing."""
        observed = np.ma.masked_invalid(table)
        variances = observed.var(axis=0).filled(0)
        prior = np.diag(np.where(variances > 0, variances, 1.0))
        gaussian = cls(observed.mean(axis=0).filled(0), prior)
        for _ in range(ITERATIONS):
            filled, uncertainty = gaussian.fill(table)
            centred = filled - filled.mean(axis=0)
            scatter = centred.T @ centred + uncertainty + PRIOR_ROWS * prior
            gaussian = cls(filled.mean(axis=0), scatter / (len(table) + PRIOR_ROWS))
        return gaussian

    def fill(self, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Replace each NaN by its conditional mean. Also gives the sum over rows of the conditional covariance."""
        filled, uncertainty = table.copy(), np.zeros_like(self.covariance)
        for missing, rows in rows_by_pattern(np.isnan(table)):
            seen = ~missing
            between = self.covariance[np.ix_(seen, missing)]
            slopes = np.linalg.solve(self.covariance[np.ix_(seen, seen)], between)
            filled[np.ix_(rows, missing)] = self.mean[missing] + (table[np.ix_(rows, seen)] - self.mean[seen]) @ slopes
            among = np.ix_(missing, missing)
            uncertainty[among] += len(rows) * (self.covariance[among] - between.T @ slopes)
        return filled, uncertainty


def rows_by_pattern(flags: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Group the rows of a boolean table: each distinct row, with the positions at which it occurs."""
    patterns, which = np.unique(flags, axis=0, return_inverse=True)
    return [(pattern, np.flatnonzero(which.ravel() == index)) for index, pattern in enumerate(patterns)]
