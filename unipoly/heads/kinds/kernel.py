"""The Gaussian process's kernel, and how its parameters are learned.

k(x, x') = a·Matérn-5/2(ℓ·|z - z'|) + b·z·z' + c·Tanimoto(x, x') + 1, where z is the dense design with a relevance
weight on each column. The parameters maximise the marginal likelihood. A log-normal prior holds each column's weight
near that of its feature, so a few hundred labels cannot overfit hundreds of weights.
"""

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
            matrix[rows] = self.combine(self.terms(first.take(rows), second))
        return matrix

    def terms(self, first: Design, second: Design) -> dict[str, np.ndarray]:
        """The three kernels apart, and the Matérn's ``slope``: minus its derivative by the squared distance."""
        smooth, slope, linear = matern(first.dense, second.dense, self.weights, self.sharpness)
        shared = tanimoto(first.prints, second.prints) if first.prints and second.prints else 0 * smooth
        return {"smooth": smooth, "linear": linear, "substructure": shared, "slope": slope}

    def combine(self, terms: dict[str, np.ndarray]) -> np.ndarray:
        """Add up the result of ``terms``."""
        total = self.smooth * terms["smooth"] + self.linear * terms["linear"]
        return (total + self.substructure * terms["substructure"]).astype(float) + 1


def matern(
    first: np.ndarray, second: np.ndarray, weights: np.ndarray, sharpness: float = 1.0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Matérn-5/2 of weighted distances, minus its derivative by their square, and the weighted dot products."""
    weighted = first * weights
    products = weighted @ second.T
    squared = (weighted * first).sum(axis=1)[:, None] + second**2 @ weights - 2 * products
    distance = np.sqrt(np.maximum(squared, 0) * (5 * sharpness))
    decay = np.exp(-distance)
    slope = (1 + distance) * decay
    return slope + distance * distance * decay / 3, slope * (5 / 6 * sharpness), products


def likelihood_pull(covariance: np.ndarray, noise: float, targets: np.ndarray) -> np.ndarray:
    """W = (K⁻¹y yᵀK⁻¹ - K⁻¹) / 2. The derivative of the log likelihood by any parameter θ is Σ W ∘ ∂K/∂θ."""
    lower, _ = lapack.dpotri(cholesky(covariance.astype(float, copy=False), noise), lower=True, overwrite_c=True)
    inverse = lower + np.tril(lower, -1).T
    solved = inverse @ targets
    return ((np.outer(solved, solved) - inverse) / 2).astype(np.float32)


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
    factor, failed = lapack.dpotrf(noisy, lower=True, overwrite_a=True)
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
    for step in range(steps):
        rows = random.permutation(len(design))[:BATCH]
        of_scalars, of_columns = _gradient(_kernel(logs * speeds, design.groups), design.take(rows), targets[rows])
        likelihood = np.concatenate([of_scalars, np.bincount(design.groups, of_columns), of_columns])
        prior = logs * speeds / priors**2 * len(rows) / len(targets)
        optimiser.step(prior - likelihood, RATE * min(1.0, 3 * (1 - step / steps)))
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


def _gradient(kernel: Kernel, design: Design, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Differentiate the log likelihood by the logarithms of the five scalars and of the column weights."""
    terms = kernel.terms(design, design)
    outer = likelihood_pull(kernel.combine(terms), kernel.noise, targets)
    of_smooth = of_distances(outer * terms["slope"] * kernel.smooth, design.dense, kernel.weights)
    of_linear = of_products(outer, design.dense, kernel.linear * kernel.weights)
    amplitudes = {"smooth": kernel.smooth, "linear": kernel.linear, "substructure": kernel.substructure}
    of_amplitudes = [amplitude * np.vdot(outer, terms[name]) for name, amplitude in amplitudes.items()]
    of_noise = (kernel.noise - LEAST_NOISE) * np.trace(outer)
    return np.array([*of_amplitudes, of_smooth.sum(), of_noise]), of_smooth + of_linear
