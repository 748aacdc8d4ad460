"""The ``gp`` head: exact Gaussian process regression that discounts outlying labels."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_solve, lapack

from unipoly.heads.features.design import Design
from unipoly.heads.features.tanimoto import row_blocks
from unipoly.heads.kinds.kernel import Kernel, cholesky, learn_kernel
from unipoly.heads.kinds.task import Fit, Task

LARGEST_EXACT = 8000  # Labels. A larger set is split into regions, so that cost grows linearly.
LARGEST_BAGGED = 1200  # Above this one kernel is as good as the mean of several.
OUTLYING = 1.5  # Leave-one-out errors beyond this many standard deviations raise a label's noise.


@dataclass(frozen=True)
class Region:
    """The training polymers of one region of feature space, with their coefficients under each kernel."""

    points: Design
    coefficients: np.ndarray  # float [kernels, polymers]


@dataclass(frozen=True)
class GaussianProcess:
    """The mean of the posterior means under each kernel. A polymer is predicted by the region that is nearest."""

    kernels: list[Kernel]
    regions: list[Region]
    centres: np.ndarray  # float32 [regions, columns of the design's table]

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [polymers]."""
        homes = np.argmin((self.centres**2).sum(axis=1) - 2 * design.table() @ self.centres.T, axis=1)
        values = np.zeros(len(design))
        for index, region in enumerate(self.regions):
            members = np.flatnonzero(homes == index)
            for block in row_blocks(len(members), len(region.points)):
                queries = design.take(members[block])
                for kernel, coefficients in zip(self.kernels, region.coefficients, strict=True):
                    values[members[block]] += kernel(queries, region.points) @ coefficients
        return values / len(self.kernels)


def fit(task: Task) -> Fit:
    """Fit the head."""
    model, left_out = fit_with_leave_one_out(task)
    return Fit(model, left_out[task.held_out])


def fit_with_leave_one_out(task: Task) -> tuple[GaussianProcess, np.ndarray]:
    """Learn each kernel without one holdout, then condition it on every label.

    Also gives a leave-one-out prediction for each polymer. For a held-out one, its kernel never saw the label either.
    """
    holdouts = task.holdouts if len(task.targets) <= LARGEST_BAGGED else [task.held_out]
    design = replace(task.design, modalities={}, polymers=None)
    kernels = []
    for member, holdout in enumerate(holdouts):
        rows = task.without(holdout)
        kernels.append(learn_kernel(design.take(rows), task.targets[rows], task.seed + member))

    table = design.table()
    parts = _partition(table, np.arange(len(table)))
    regions, left_out = [], np.empty((len(kernels), len(table)))
    for rows in parts:
        points = design.take(rows)
        solved = np.array([_condition(kernel, points, task.targets[rows]) for kernel in kernels])
        regions.append(Region(points, solved[:, 0]))
        left_out[:, rows] = solved[:, 1]
    unseen = left_out.mean(axis=0)
    for member, holdout in enumerate(holdouts):
        unseen[holdout] = left_out[member, holdout]
    return GaussianProcess(kernels, regions, np.array([table[rows].mean(axis=0) for rows in parts])), unseen


def _condition(kernel: Kernel, points: Design, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the coefficients K⁻¹y and the leave-one-out predictions yᵢ - (K⁻¹y)ᵢ / (K⁻¹)ᵢᵢ.

    The coefficients come from a second solve, in which labels that their neighbours contradict have more noise.
    """
    covariance = kernel(points, points)
    factor = cholesky(covariance, kernel.noise)
    solved = cho_solve((factor, True), targets, check_finite=False)
    factor, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
    variances = 1 / np.einsum("ij,ij->j", factor, factor)
    del factor
    surprise = np.abs(solved) * np.sqrt(variances)
    surprise /= max(np.sqrt(np.mean(surprise**2)), 1e-12)
    noise = kernel.noise + variances * np.maximum(surprise / OUTLYING - 1, 0)
    return cho_solve((cholesky(covariance, noise), True), targets, check_finite=False), targets - solved * variances


def _partition(table: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """Halve ``rows`` across their first principal axis until each part can be solved exactly."""
    if len(rows) <= LARGEST_EXACT:
        return [rows]
    centred = table[rows] - table[rows].mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    halves = np.array_split(rows[np.argsort(centred @ axis, kind="stable")], 2)
    return [part for half in halves for part in _partition(table, half)]
