"""How hard a polymer is to predict, and so how wide its interval is.

The scale of its error is Π sᵏ over four signs s: its novelty, its distance from the training polymers' descriptors, the
disagreement of the head's members, and the held-out errors in its family. The exponents k are fitted to those errors,
taken as Laplace, under a normal prior. A conformal quantile of the scaled errors then gives the width.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from unipoly.heads.features.design import Design
from unipoly.heads.features.tanimoto import best_of, row_blocks
from unipoly.heads.kinds.kernel import Kernel, starting_kernel
from unipoly.heads.series.product import ProductKernel
from unipoly.heads.uncertainty.conformal import FLOOR, conformal_quantile
from unipoly.labels.target import TINY

USUAL_EXPONENTS, DOUBT = np.array([0.3, 0.5, 0.3, 0.55]), 0.3
FLOORS = np.array([FLOOR, 0.3, 0.7, 0.67])  # Added to each sign. All but novelty are relative to their mean.
MOST_POINTS = 600
NEAREST, FAMILY = 3, 8
MOST_BETWEEN_LABS = 0.65  # As a share of the usual half-width: labels that agree closely are of one method.


class HeldOut(NamedTuple):
    """Rows that a head was not fitted to. All are [rows]."""

    design: Design
    errors: np.ndarray
    novelty: np.ndarray
    disagreement: np.ndarray
    apart: np.ndarray  # Rows with one number were held out together.
    kernel: Kernel | ProductKernel  # The head's, or else one that is not learned.

    def take(self, rows: np.ndarray) -> "HeldOut":
        errors, novelty, disagreement = self.errors[rows], self.novelty[rows], self.disagreement[rows]
        return HeldOut(self.design.take(rows), errors, novelty, disagreement, self.apart[rows], self.kernel)


@dataclass(frozen=True)
class Difficulty:
    """A sample of the held-out rows, and what was learned from all of them."""

    points: np.ndarray  # float32 [sample, columns]: dense columns times ``scales``
    scales: np.ndarray  # float32 [columns]
    errors: np.ndarray  # float [sample]: absolute
    usual: np.ndarray  # float [signs]: what each is relative to
    exponents: np.ndarray  # float [signs]
    most_novelty: float  # No error speaks for a polymer past this, so its width grows in proportion as well.
    quantile: float = 1.0
    between_labs: float = 0.0  # A half-width that is added in quadrature.
    shifts: tuple[tuple[float, float, float], ...] = ()  # Each a factor that sets in between two distances.

    @classmethod
    def of(cls, held_out: HeldOut, weights: np.ndarray | None, between_labs: float) -> Self:
        """Learn from these rows. ``weights`` are as in ``Calibration.of``."""
        sample, scales = sample_of(len(held_out.errors)), np.sqrt(starting_kernel(held_out.design.groups).weights)
        errors = np.abs(held_out.errors)
        points, most_novelty = held_out.design.dense[sample] * scales, float(np.quantile(held_out.novelty, 0.98))
        found = cls(points, scales, errors[sample], np.ones(len(FLOORS)), USUAL_EXPONENTS, most_novelty)
        signs = found.signs(held_out.design, held_out.novelty, held_out.disagreement, held_out.apart, sample)
        found = replace(found, usual=np.r_[1.0, signs[:, 1:3].mean(axis=0) + 1e-12, signs[:, 3].mean() + TINY])
        found = replace(found, exponents=_exponents(np.log(signs / found.usual + FLOORS), errors, weights))
        quantile = conformal_quantile(errors / found.scale(signs), weights)
        most = MOST_BETWEEN_LABS * quantile * float(np.median(found.scale(signs)))
        return replace(found, quantile=quantile, between_labs=min(between_labs, most))

    def half_widths(self, design: Design, novelty: np.ndarray, disagreement: np.ndarray) -> np.ndarray:
        """How far each row's interval reaches either side of its prediction."""
        signs = self.signs(design, novelty, disagreement)
        factors = [np.interp(signs[:, 1], [near, far], [1, factor]) for near, far, factor in self.shifts]
        factors.append(np.maximum((novelty + FLOOR) / (self.most_novelty + FLOOR), 1))
        widths = self.quantile * self.scale(signs) * np.max(factors, axis=0)
        return np.hypot(widths, self.between_labs)

    def scale(self, signs: np.ndarray) -> np.ndarray:
        """The size of the errors to expect, up to a factor, [rows]."""
        return np.exp(np.log(signs / self.usual + FLOORS) @ self.exponents)

    def signs(
        self,
        design: Design,
        novelty: np.ndarray,
        disagreement: np.ndarray,
        blocks: np.ndarray | None = None,
        sample: np.ndarray | None = None,
    ) -> np.ndarray:
        """[rows, signs]. Given the rows' ``blocks``, and which are the ``sample``, each is judged without its own."""
        queries, near = design.dense * self.scales, np.empty((len(design), 2))
        for rows in row_blocks(len(queries), 16 * len(self.points)):
            squares = queries[rows] @ (-2 * self.points.T)
            squares += np.einsum("ij,ij->i", self.points, self.points)
            if blocks is not None:
                squares[blocks[rows, None] == blocks[sample]] = np.inf
            places, found = best_of(np.negative(squares, out=squares), min(FAMILY, len(self.points)))
            exists = np.isfinite(found)  # Blocks may leave too few.
            squares = np.where(exists, np.einsum("ij,ij->i", queries[rows], queries[rows])[:, None] - found, 0)
            near[rows, 0] = np.sqrt(squares[:, :NEAREST].clip(0)).sum(axis=1) / exists[:, :NEAREST].sum(axis=1).clip(1)
            near[rows, 1] = np.where(exists, self.errors[places], self.errors.mean()).mean(axis=1)
        return np.column_stack([novelty, near[:, 0], disagreement, near[:, 1]])


def sample_of(size: int) -> np.ndarray:
    """Which of so many held-out rows are kept as points."""
    return np.unique(np.linspace(0, size - 1, MOST_POINTS).astype(int))


def _exponents(logs: np.ndarray, errors: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """The posterior mode, by Fisher scoring. None is negative, so every sign can only widen an interval."""
    table = np.column_stack([np.ones(len(logs)), logs - logs.mean(axis=0)])
    weighted = table.T * (1.0 if weights is None else weights)
    prior, precision = np.r_[0, USUAL_EXPONENTS], np.diag(np.r_[1e-6, np.full(len(USUAL_EXPONENTS), DOUBT**-2)])
    found, sizes = prior, errors / (errors.mean() + TINY)
    for _ in range(20):
        slope = weighted @ (np.minimum(sizes * np.exp(-table @ found), 6) - 1) - precision @ (found - prior)
        found = (found + np.linalg.solve(weighted @ table + precision, slope)).clip([-5, 0.1, 0, 0, 0], 2)
    return found[1:]
