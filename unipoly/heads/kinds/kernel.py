"""The Gaussian process's kernel, and how its parameters are learned.

k(x, x') = a·Matérn-5/2(ℓ·|z - z'|) + b·z·z' + c·Tanimoto(x, x') + 1, where z is the dense design with a relevance
weight on each column. The parameters maximise the marginal likelihood. A log-normal prior holds each column's weight
near that of its feature, so a few hundred labels cannot overfit hundreds of weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from unipoly.heads.features.design import Design
from unipoly.heads.features.tanimoto import row_blocks, tanimoto
from unipoly.heads.kinds.adam import Adam

START = np.array([0.0, -2.0, -2.0, -2.0, -3.0])  # Logarithms of a, b, c, ℓ² and the noise variance.
SHARED_PRIOR = 3.0  # Standard deviations of the logarithms: of those five, and of each feature's weight.
COLUMN_PRIOR = 1.3
LEAST_NOISE = 3e-4  # Above the rounding error of single-precision kernels.
SINGLE_NOISE = 4e-3
FIRST_BATCH = 350  # For the first half of the steps, which only find the way.
BATCH = 600  # The likelihood of a larger set is followed on a new sample at each step.
STEPS = 18
RATE = 0.3
SHARED_SPEED = 1.5


@dataclass(frozen=True)
class Kernel:
    """A kernel with its parameters."""

    smooth: float
    linear: float
    substructure: float
    sharpness: float
    noise: float
    weights: np.ndarray  # float32 [columns]

    def __call__(self, first: Design, second: Design) -> np.ndarray:
        """Covariances without noise, float64 [first, second]."""
        matrix = np.empty((len(first), len(second)))
        for rows in row_blocks(len(first), 8 * len(second)):
            part = first.take(rows)
            smooth, _, linear = matern(part.dense, second.dense, self.weights, self.sharpness)
            matrix[rows] = (
                self.smooth * smooth + self.linear * linear + self.substructure * substructure_term(part, second)
            )
        return np.add(matrix, 1, out=matrix)


def posterior_means(kernels: Sequence[Kernel], queries: Design, points: Design, coefficients: np.ndarray) -> np.ndarray:
    """``kernel(queries, points) @ coefficients`` for each kernel, [kernels, queries], in blocks that fit a cache.

    The linear and constant terms need no matrix. Two more columns make one product give the squared distances.
    """
    means, single = np.empty((len(kernels), len(queries))), coefficients.astype(np.float32)
    for mean, kernel, own in zip(means, kernels, coefficients, strict=True):
        mean[:] = kernel.linear * (queries.dense @ (kernel.weights * (own @ points.dense))) + own.sum()
    for rows in row_blocks(len(queries), 8 * len(points)) if queries.prints and points.prints else []:
        shared = single @ np.transpose(substructure_term(queries.take(rows), points))
        means[:, rows] += shared * np.array([[kernel.substructure] for kernel in kernels])
    for mean, kernel, own in zip(means, kernels, single, strict=True):
        ours, theirs = (each.dense * np.sqrt(5 * kernel.sharpness * kernel.weights) for each in (queries, points))
        ours = np.column_stack([ours, np.einsum("ij,ij->i", ours, ours), np.ones(len(ours), np.float32)])
        theirs = np.vstack([-2 * theirs.T, np.ones(len(theirs), np.float32), np.einsum("ij,ij->i", theirs, theirs)])
        for rows in row_blocks(len(queries), 16 * len(points)):
            mean[rows] += kernel.smooth * (_matern_of(ours[rows] @ theirs)[0] @ own)
    return means


def substructure_term(first: Design, second: Design) -> np.ndarray | float:
    """It has no parameter, so all kernels share it."""
    return tanimoto(first.prints, second.prints) if first.prints and second.prints else 0.0


def matern(
    first: np.ndarray, second: np.ndarray, weights: np.ndarray, sharpness: float = 1.0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Matérn-5/2 of weighted distances, minus its derivative by their square, and the weighted dot products."""
    ours = first * np.sqrt(weights)
    theirs = ours if second is first else second * np.sqrt(weights)  # NumPy then computes only one triangle.
    products = ours @ theirs.T
    squared = products * (-10 * sharpness)
    squared += 5 * sharpness * np.einsum("ij,ij->i", ours, ours)[:, None]
    squared += 5 * sharpness * np.einsum("ij,ij->i", theirs, theirs)
    smooth, slope = _matern_of(squared)
    return smooth, np.multiply(slope, 5 / 6 * sharpness, out=slope), products


def _matern_of(squared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(1 + d + d²/3)·exp(-d) and (1 + d)·exp(-d), given d², which is overwritten."""
    distance = np.sqrt(np.maximum(squared, 0, out=squared))
    decay = np.negative(distance)
    slope = np.multiply(np.add(distance, 1, out=distance), np.exp(decay, out=decay), out=distance)
    squared *= np.multiply(decay, 1 / 3, out=decay)
    return np.add(squared, slope, out=squared), slope


def likelihood_pull(covariance: np.ndarray, noise: float, targets: np.ndarray) -> np.ndarray:
    """W = (K⁻¹y yᵀK⁻¹ - K⁻¹) / 2. The derivative of the log likelihood by any parameter θ is Σ W ∘ ∂K/∂θ.

    Single precision is enough for a gradient, unless the noise is so low that K is nearly singular.
    """
    factor = cholesky(covariance.astype(np.float32 if noise > SINGLE_NOISE else float, copy=False), noise)
    lower, _ = lapack.get_lapack_funcs("potri", (factor,))(factor, lower=True, overwrite_c=True)
    inverse = lower + lower.T
    np.fill_diagonal(inverse, lower.diagonal())
    solved = inverse @ targets.astype(inverse.dtype)
    inverse -= np.outer(solved, solved)
    return np.multiply(inverse, -0.5, dtype=np.float32)


def of_distances(pull: np.ndarray, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The derivative of -Σ pull ∘ (squared distances among ``points``) by the logarithm of each column's weight."""
    return 2 * weights * (((pull @ points) * points).sum(axis=0) - pull.sum(axis=1) @ points**2)


def of_products(pull: np.ndarray, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The derivative of Σ pull ∘ (dot products among ``points``) by the logarithm of each column's weight."""
    return weights * ((pull @ points) * points).sum(axis=0)


def cholesky(covariance: np.ndarray, noise: float | np.ndarray) -> np.ndarray:
    """The lower factor of ``covariance`` with ``noise`` on its diagonal, raised if rounding errors need that."""
    noisy = np.array(covariance.T, order="F")
    noisy[np.diag_indices_from(noisy)] += noise
    factor, failed = lapack.get_lapack_funcs("potrf", (noisy,))(noisy, lower=True, overwrite_a=True)
    return cholesky(covariance, 4 * noise) if failed else factor


def learn_kernel(design: Design, targets: np.ndarray, seed: int) -> Kernel:
    """Follow the gradient of the log posterior for a fixed number of steps."""
    random = np.random.default_rng(seed)
    features = design.groups.max() + 1
    shared = len(START) + features
    logs = np.zeros(shared + len(design.groups))
    priors = np.where(np.arange(len(logs)) < shared, SHARED_PRIOR, COLUMN_PRIOR)
    speeds = np.where(np.arange(len(logs)) < shared, SHARED_SPEED, 1.0)
    optimiser = Adam(logs, momentum=0.7, memory=0.95)
    steps = int(STEPS * np.clip(len(targets) / BATCH, 1, 16) ** 0.5)
    known = substructure_term(design, design) if len(design) <= 3 * BATCH else None
    for step in range(steps):
        rows = np.sort(random.permutation(len(design))[: FIRST_BATCH if 2 * step < steps else BATCH])
        if isinstance(known, np.ndarray):
            among: np.ndarray | float = known[rows][:, rows]
        else:
            among = substructure_term(part := design.take(rows), part)
        kernel = _kernel(logs * speeds, design.groups)
        of_scalars, of_columns = _gradient(kernel, design.dense[rows], among, targets[rows])
        likelihood = np.concatenate([of_scalars, np.bincount(design.groups, of_columns), of_columns])
        optimiser.step(
            logs * speeds / priors**2 - likelihood * len(targets) / len(rows), RATE * min(1.0, 3 * (1 - step / steps))
        )
    return _kernel(logs * speeds, design.groups)


def starting_kernel(groups: np.ndarray) -> Kernel:
    """The kernel from which learning starts, for a design whose columns have these ``groups``."""
    return _kernel(np.zeros(len(START) + groups.max() + 1 + len(groups)), groups)


def _kernel(logs: np.ndarray, groups: np.ndarray) -> Kernel:
    smooth, linear, substructure, sharpness, noise = np.exp(START + logs[: len(START)]).tolist()
    of_features, of_columns = logs[len(START) : -len(groups)], logs[-len(groups) :]
    share = 1 / np.sqrt(np.bincount(groups)[groups])  # A narrow feature starts with more weight on each column.
    weights = np.exp(of_features[groups] + of_columns) * share / share.sum()
    return Kernel(smooth, linear, substructure, sharpness, noise + LEAST_NOISE, weights.astype(np.float32))


def _gradient(
    kernel: Kernel, points: np.ndarray, shared: np.ndarray | float, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Differentiate the log likelihood by the logarithms of the five scalars and of the column weights.

    ``of_distances`` and ``of_products`` are both linear in their pull, so one product with the points serves the two.
    """
    smooth, slope, linear = matern(points, points, kernel.weights, kernel.sharpness)
    terms = kernel.smooth * smooth, kernel.linear * linear, kernel.substructure * shared + 0 * linear[:1]
    pull = likelihood_pull(terms[0] + terms[1] + terms[2] + 1, kernel.noise, targets)
    of_amplitudes = [np.einsum("ij,ij->", pull, term) for term in terms]
    on_distances = np.multiply(slope, pull, out=slope)
    on_distances *= 2 * kernel.smooth
    of_columns = of_products(on_distances + kernel.linear * pull, points, kernel.weights)
    of_columns -= kernel.weights * (on_distances.sum(axis=1) @ points**2)
    of_noise = (kernel.noise - LEAST_NOISE) * np.trace(pull)
    return np.array([*of_amplitudes, of_columns.sum() - of_amplitudes[1], of_noise]), of_columns
