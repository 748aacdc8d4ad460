"""Each training polymer's own curve: what its measurements say beyond the head, at other conditions.

A head is made to predict new polymers, and sees only a share of a well-measured one's rows. For a polymer that was
trained on, a Gaussian process over the conditions adds what the head leaves unexplained in that polymer's rows.

Those residuals understate what is unknown away from the rows, since the head has fitted them. So a second kernel is
learned from the errors made for polymers that were held out. The share u of its variance that a polymer's rows leave
unexplained is near zero among them and one far away. The correction fades with 1 - u, and the interval grows with u
from that of the residuals to that of a new polymer.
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
from unipoly.heads.uncertainty.conformal import NORMAL_REACH, conformal_quantile
from unipoly.labels.polymers import members_of, number_distinct

MOST_ROWS = 1000  # Of one polymer.
SAMPLED_ROWS = 100  # Of one polymer, from which the residuals' kernel is learned.
FEWEST_REPEATS = 10  # Held-out rows beyond each polymer's first, from which the errors' kernel is learned.
AS_NEW = 0.5  # With this share of its variance unexplained, a row has the whole interval of a new polymer.


@dataclass(frozen=True)
class Curves:
    """The training rows' conditions, with their coefficients. Values are on the scale of the labels."""

    of_residuals: ProductKernel
    of_errors: ProductKernel
    points: Design  # Sorted by mark.
    coefficients: np.ndarray  # float [points]
    reach: float  # The residuals' conformal half-width, for each posterior standard deviation.
    least: float  # The half-width of the noise in held-out errors. Residuals hide what the head has fitted of it.

    @classmethod
    def of(cls, held_out: Design, errors: np.ndarray, fitted: Design, residuals: np.ndarray, seed: int) -> "Curves":
        """Learn from the ``errors`` for held-out rows, and fit the ``residuals`` that the head leaves in training."""
        points, polymers, random = _conditions_of(fitted), members_of(fitted.marks), np.random.default_rng(seed)
        samples = [random.permutation(rows)[:SAMPLED_ROWS] for rows in polymers]
        sample, scale = np.concatenate(samples), _size(residuals)
        kernel = learn_product(points.take(sample), residuals[sample] / scale, seed, apart=True)
        scores = [_scores(kernel, points.take(rows), residuals[rows]) for rows in samples if len(rows) > 1]
        covariances = ((kernel(points.take(rows), points.take(rows)), residuals[rows]) for rows in polymers)
        of_errors = learn_product(_conditions_of(held_out), errors / _size(errors), seed, apart=True)
        return cls(
            of_residuals=kernel,
            of_errors=of_errors,
            points=points.take(np.concatenate(polymers)),
            coefficients=np.concatenate([solve_robustly(among, kernel.noise, own)[0] for among, own in covariances]),
            reach=conformal_quantile(np.concatenate([[NORMAL_REACH * scale], *scores])),
            least=NORMAL_REACH * _size(errors) * of_errors.noise**0.5,
        )

    def refine(self, design: Design, values: np.ndarray, half_widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Turn what the head says of a new polymer into what is known of those among these that it was trained on."""
        design, values, half_widths = _conditions_of(design), values.copy(), half_widths.astype(float)
        for rows, own in self._by_polymer(design.marks):
            queries, points = design.take(rows), self.points.take(own)
            between, variances, _ = _posterior(self.of_residuals, queries, points)
            unknown = _posterior(self.of_errors, queries, points)[2]
            values[rows] += (1 - unknown) * (between @ self.coefficients[own])
            among_rows = self.reach**2 * (variances + self.of_residuals.noise)
            as_new = np.minimum(unknown / AS_NEW, 1) * half_widths[rows] ** 2
            half_widths[rows] = np.sqrt(np.maximum(among_rows, self.least**2) + as_new)
        return values, half_widths

    def _by_polymer(self, marks: np.ndarray) -> Iterator[tuple[np.ndarray, slice]]:
        """For each of these polymers that was trained on, its rows and its points."""
        known = np.flatnonzero(np.isin(marks, self.points.marks))
        for rows in (known[places] for places in members_of(marks[known])):
            first, last = (np.searchsorted(self.points.marks, marks[rows[0]], side) for side in ("left", "right"))
            yield from ((rows[part], slice(first, last)) for part in row_blocks(len(rows), int(last - first)))


def _size(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2))) or 1.0


def _posterior(kernel: ProductKernel, queries: Design, points: Design) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For one polymer: the covariances [queries, points], the variances left, and those as shares of the prior's."""
    between, factor = kernel(queries, points), cholesky(kernel(points, points), kernel.noise)
    constant, smooth, linear = kernel.amplitudes[-1]
    prior = constant + smooth + linear * queries.conditions**2 @ kernel.linear + kernel.own
    left = np.maximum(prior - (solve_triangular(factor, between.T, lower=True, check_finite=False) ** 2).sum(axis=0), 0)
    return between, left, left / prior


def _conditions_of(design: Design) -> Design:
    """Keep the conditions, and the column of zeros before them."""
    kept = slice(-design.varying - 1, None)
    return replace(
        design, dense=design.dense[:, kept], groups=design.groups[kept], prints=None, modalities={}, polymers=None
    )


def _scores(kernel: ProductKernel, points: Design, residuals: np.ndarray) -> np.ndarray:
    """One polymer's residuals in posterior standard deviations, with each value of each condition left out in turn."""
    covariance, scores = kernel(points, points), [np.empty(0)]
    for columns in members_of(points.groups):
        values = number_distinct([row.tobytes() for row in points.dense[:, columns]])[0]
        if values.any():
            missed, variances = left_out_errors(covariance, kernel.noise, residuals, values)
            scores.append(np.abs(missed) / np.sqrt(variances))
    return np.concatenate(scores)
