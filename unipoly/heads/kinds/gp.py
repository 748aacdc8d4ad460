"""The ``gp`` head: exact Gaussian process regression that discounts outlying labels."""

from dataclasses import dataclass, replace

import numpy as np

from unipoly.heads.features.design import Design
from unipoly.heads.features.tanimoto import row_blocks
from unipoly.heads.kinds.kernel import Kernel, learn_kernel, posterior_means
from unipoly.heads.kinds.solving import solve_robustly
from unipoly.heads.kinds.task import Fit, Task
from unipoly.heads.series.product import ProductKernel, learn_product

LARGEST_EXACT = 8000  # Labels. A larger set is split into regions, so that cost grows linearly.
LARGEST_BAGGED = 1200  # Above this one kernel is as good as the mean of several.


@dataclass(frozen=True)
class Region:
    """The training rows of one region of feature space, with their coefficients under each kernel."""

    points: Design
    coefficients: np.ndarray  # float [kernels, rows]


@dataclass(frozen=True)
class GaussianProcess:
    """The mean of the posterior means under each kernel. A polymer is predicted by the region that is nearest."""

    kernels: list[Kernel | ProductKernel]
    regions: list[Region]
    centres: np.ndarray  # float32 [regions, columns of the design's table]

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [rows]."""
        return self.opinions(design).mean(axis=0)

    def opinions(self, design: Design) -> np.ndarray:
        homes = np.zeros(len(design), int)
        if self.regions[1:]:
            homes = np.argmin((self.centres**2).sum(axis=1) - 2 * design.table() @ self.centres.T, axis=1)
        values = np.zeros((len(self.kernels), len(design)))
        for index, region in enumerate(self.regions):
            members = np.flatnonzero(homes == index)
            values[:, members] = _means(self.kernels, design.take(members) if self.regions[1:] else design, region)
        return values


@dataclass(frozen=True)
class Committee:
    """The mean of several processes, each conditioned on its own draw of the rows."""

    members: list[GaussianProcess]

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [rows]."""
        return self.opinions(design).mean(axis=0)

    def opinions(self, design: Design) -> np.ndarray:
        return np.array([member.predict(design) for member in self.members])


def _means(kernels: list[Kernel | ProductKernel], queries: Design, region: Region) -> np.ndarray:
    """The posterior mean under each kernel, [kernels, queries]."""
    if plain := [kernel for kernel in kernels if isinstance(kernel, Kernel)]:
        return posterior_means(plain, queries, region.points, region.coefficients)
    means = np.empty((len(kernels), len(queries)))
    for rows in row_blocks(len(queries), len(region.points)):
        for mean, kernel, coefficients in zip(means, kernels, region.coefficients, strict=True):
            mean[rows] = kernel(queries.take(rows), region.points) @ coefficients
    return means


def fit(task: Task) -> Fit:
    """Fit the head."""
    model, left_out = fit_with_leave_one_out(task)
    first = model.members[0] if isinstance(model, Committee) else model
    return Fit(model, left_out[task.held_out], kernel=first.kernels[0])


def fit_with_leave_one_out(task: Task) -> tuple[GaussianProcess | Committee, np.ndarray]:
    """Learn each kernel without one holdout, then condition it on every polymer.

    Also gives each row's prediction without the labels of any row that ``task.apart`` holds out with it, or NaN if
    the row was never drawn. For a held-out one, its kernel never saw those labels either.
    """
    design, everything = replace(task.design, modalities={}, polymers=None), np.arange(len(task.targets))
    holdouts = task.holdouts if task.apart.max() < LARGEST_BAGGED else [task.held_out]
    samples = [task.without(holdout) for holdout in holdouts]
    learn = learn_product if design.varying else learn_kernel
    kernels: list[Kernel | ProductKernel] = [
        learn(design.take(rows), task.targets[rows], task.seed + member) for member, rows in enumerate(samples)
    ]
    model: GaussianProcess | Committee
    if task.is_thinned:
        members = zip(kernels, samples, holdouts, strict=True)
        fits = [_condition([kernel], design, task, np.union1d(rows, holdout)) for kernel, rows, holdout in members]
        model, left_out = Committee([process for process, _ in fits]), np.vstack([values for _, values in fits])
    else:
        model, left_out = _condition(kernels, design, task, everything)
    unseen = np.ma.masked_invalid(left_out).mean(axis=0).filled(np.nan)
    for member, holdout in enumerate(holdouts):
        unseen[holdout] = left_out[member, holdout]
    return model, unseen


def _condition(
    kernels: list[Kernel | ProductKernel], design: Design, task: Task, drawn: np.ndarray
) -> tuple[GaussianProcess, np.ndarray]:
    """Condition on the rows ``drawn``. Also gives their left-out predictions, in an array [kernels, all rows]."""
    table = design.table()
    parts = halve(table, drawn, LARGEST_EXACT)
    regions, left_out = [], np.full((len(kernels), len(table)), np.nan)
    for rows in parts:
        points, targets, blocks = design.take(rows), task.targets[rows], task.apart[rows]
        solved = np.array([solve_robustly(each(points, points), each.noise, targets, blocks) for each in kernels])
        regions.append(Region(points, solved[:, 0]))
        left_out[:, rows] = solved[:, 1]
    return GaussianProcess(kernels, regions, np.array([table[rows].mean(axis=0) for rows in parts])), left_out


def halve(table: np.ndarray, rows: np.ndarray, largest: int) -> list[np.ndarray]:
    """Halve ``rows`` across their first principal axis until no part has more than ``largest``."""
    if len(rows) <= largest:
        return [rows]
    centred = table[rows] - table[rows].mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    halves = np.array_split(rows[np.argsort(centred @ axis, kind="stable")], 2)
    return [part for half in halves for part in halve(table, half, largest)]
