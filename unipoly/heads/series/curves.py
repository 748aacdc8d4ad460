"""Each training polymer's own curve: what its measurements say beyond the head, at other conditions.

A head is made to predict new polymers, and sees only a share of a well-measured one's rows. For a polymer that was
trained on, a Gaussian process over the conditions adds what the head leaves unexplained in that polymer's rows. Its
kernel is learned from the errors made for polymers that were held out, so its posterior variance is that of a new
polymer far from all rows, and falls to the noise among them. A conformal factor turns that into a 90% interval.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve_triangular

from unipoly.heads.features.design import Design
from unipoly.heads.features.tanimoto import row_blocks
from unipoly.heads.kinds.kernel import cholesky
from unipoly.heads.kinds.solving import left_out_errors, solve_robustly
from unipoly.heads.series.product import ProductKernel, learn_product
from unipoly.heads.uncertainty.conformal import conformal_quantile
from unipoly.labels.polymers import members_of, number_distinct

MOST_ROWS = 1000  # Of one polymer.
FEWEST_REPEATS = 10  # Held-out rows beyond each polymer's first, from which the kernel is learned.


@dataclass(frozen=True)
class Curves:
    """The training rows' conditions, with their coefficients. Values are on the scale of the labels."""

    kernel: ProductKernel
    points: Design  # Sorted by mark.
    coefficients: np.ndarray  # float [points]
    reach: float  # An interval's half-width for each posterior standard deviation.

    @classmethod
    def of(cls, held_out: Design, errors: np.ndarray, fitted: Design, residuals: np.ndarray, seed: int) -> "Curves":
        """Learn from the ``errors`` for held-out rows, and fit the ``residuals`` that the head leaves in training."""
        held_out, scale = _conditions_of(held_out), float(np.sqrt(np.mean(errors**2))) or 1.0
        kernel = learn_product(held_out, errors / scale, seed, apart=True)
        scores = [_scores(kernel, held_out.take(rows), errors[rows]) for rows in members_of(held_out.marks)]
        points, polymers = _conditions_of(fitted), members_of(fitted.marks)
        covariances = (kernel(points.take(rows), points.take(rows)) for rows in polymers)
        solved = [
            solve_robustly(covariance, kernel.noise, residuals[rows])[0]
            for covariance, rows in zip(covariances, polymers, strict=True)
        ]
        reach = conformal_quantile(np.concatenate(scores))
        return cls(kernel, points.take(np.concatenate(polymers)), np.concatenate(solved), reach)

    def predict(self, design: Design) -> tuple[np.ndarray, np.ndarray]:
        """What to add to the head's prediction, and the half-width: zero and NaN for a polymer not trained on."""
        design, kernel = _conditions_of(design), self.kernel
        shifts, variances = np.zeros(len(design)), np.full(len(design), np.nan)
        for rows, own in self._by_polymer(design.marks):
            points = self.points.take(own)
            factor = cholesky(kernel(points, points), kernel.noise)
            for block in (rows[part] for part in row_blocks(len(rows), len(points))):
                between = kernel(design.take(block), points)
                shifts[block] = between @ self.coefficients[own]
                constant, smooth, linear = kernel.amplitudes[-1]
                prior = constant + smooth + linear * design.conditions[block] ** 2 @ kernel.linear + kernel.own
                explained = (solve_triangular(factor, between.T, lower=True, check_finite=False) ** 2).sum(axis=0)
                variances[block] = np.maximum(prior - explained, 0) + kernel.noise
        return shifts, self.reach * np.sqrt(variances)

    def _by_polymer(self, marks: np.ndarray) -> Iterator[tuple[np.ndarray, slice]]:
        """For each of these polymers that was trained on, its rows and its points."""
        known = np.flatnonzero(np.isin(marks, self.points.marks))
        for rows in (known[places] for places in members_of(marks[known])):
            first, last = (np.searchsorted(self.points.marks, marks[rows[0]], side) for side in ("left", "right"))
            yield rows, slice(first, last)


def _conditions_of(design: Design) -> Design:
    """Keep the conditions, and the column of zeros before them."""
    kept = slice(-design.varying - 1, None)
    return replace(
        design, dense=design.dense[:, kept], groups=design.groups[kept], prints=None, modalities={}, polymers=None
    )


def _scores(kernel: ProductKernel, points: Design, errors: np.ndarray) -> np.ndarray:
    """One polymer's errors in posterior standard deviations, with each value of each condition left out in turn."""
    covariance, scores = kernel(points, points), [np.empty(0)]
    for columns in members_of(points.groups):
        values = number_distinct([row.tobytes() for row in points.dense[:, columns]])[0]
        if values.any():
            missed, variances = left_out_errors(covariance, kernel.noise, errors, values)
            scores.append(np.abs(missed) / np.sqrt(variances))
    return np.concatenate(scores)
