"""A Gaussian process's kernel for rows with conditions: a sum of products of a polymer's kernel and a condition's.

k = Σᵢⱼ aᵢⱼ·pᵢ(polymer, polymer')·cⱼ(conditions, conditions') + b·same·Matérn(conditions, conditions')

The pᵢ are a constant, a Matérn, a linear and a Tanimoto kernel, and "same", which is one for rows of one polymer. The
cⱼ are a constant, a Matérn and a linear kernel. So there is a curve for all polymers, one that follows chemistry, and
one that is each polymer's own (compare Bonilla, Chai and Williams, 2008). The last term has length scales of its own,
and takes up what the rows of one sample share. Through "same", many rows of a polymer count for little more than a few.
"""

from dataclasses import dataclass

import numpy as np

from unipoly.heads.features.design import Design
from unipoly.heads.features.tanimoto import row_blocks, tanimoto
from unipoly.heads.kinds.adam import Adam
from unipoly.heads.kinds.kernel import likelihood_pull, matern, of_distances, of_products
from unipoly.labels.polymers import members_of, number_distinct

# The logarithms of the aᵢⱼ at the start, for all polymers at once, and for each polymer apart from the others.
TOGETHER = np.array([[0.0, -1, -1], [-1, -2, -3], [-2, -4, -4], [-2, -3, -3], [-3, -4, -4]])
APART = np.vstack([np.full((4, 3), -np.inf), [-1, -1, -2]])
OWN, NOISE = -3.0, -4.0  # Those of b and of the noise variance.
SCALARS = TOGETHER.size + 2
SHARPNESS = (0.15, 0.3, 1.0, 3.0)  # The sums at the start of the four sets of weights.
LEAST_NOISE = 1e-4
SHARED_PRIOR, COLUMN_PRIOR = 2.0, 0.7  # Standard deviations of the logarithms.
BATCH = 500
STEPS = 30
RATE = 0.3


@dataclass(frozen=True)
class ProductKernel:
    """A kernel with its parameters. The weights are float32, one for each column that they apply to."""

    amplitudes: np.ndarray  # [5, 3]: the aᵢⱼ
    own: float
    noise: float
    polymer: np.ndarray  # Weights of the polymer's columns.
    smooth: np.ndarray  # Weights of the conditions' columns: in the Matérn kernel,
    linear: np.ndarray  # in the linear kernel,
    local: np.ndarray  # and in the last term.

    def __call__(self, first: Design, second: Design) -> np.ndarray:
        """Covariances without noise, float64 [first, second]."""
        matrix, (across, others) = np.empty((len(first), len(second))), _distinct(second)
        members, theirs = members_of(across), second.conditions
        for rows in row_blocks(len(first), 16 * len(second)):
            (down, polymers), ours, block = _distinct(first.take(rows)), first.conditions[rows], matrix[rows]
            factors = self._factors(polymers, others)[0]
            alone, by_smooth, by_linear = np.tensordot(self.amplitudes.T, factors, 1)[:, :, across][:, down]
            smooth = matern(ours, theirs, self.smooth)[0]
            block[:] = alone + by_smooth * smooth + by_linear * ((ours * self.linear) @ theirs.T)
            for one, other in zip(*np.nonzero(factors[-1]), strict=True):
                here, there = np.flatnonzero(down == one), members[other]
                block[np.ix_(here, there)] += self.own * matern(ours[here], theirs[there], self.local)[0]
        return matrix

    def gradient(self, design: Design, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Differentiate the log likelihood by the logarithms of the scalars, and by those of the weights."""
        (which, polymers), columns = _distinct(design), design.conditions
        factors, polymer_slope = self._factors(polymers, polymers)
        alone, by_smooth, by_linear = np.tensordot(self.amplitudes.T, factors, 1)[:, :, which][:, which]
        smooth, slope, _ = matern(columns, columns, self.smooth)
        local, local_slope, _ = matern(columns, columns, self.local)
        linear, own = (columns * self.linear) @ columns.T, self.own * factors[-1][:, which][which]
        pull = likelihood_pull(alone + by_smooth * smooth + by_linear * linear + own * local, self.noise, targets)

        members = (np.arange(len(polymers))[:, None] == which).astype(np.float32)
        pooled = np.array([members @ each @ members.T for each in (pull, pull * smooth, pull * linear)])
        of_amplitudes = self.amplitudes * np.tensordot(factors, pooled, ([1, 2], [1, 2]))
        on_smooth, on_linear = np.tensordot(self.amplitudes[1:3], pooled, 1)
        dense = polymers.dense[:, : len(self.polymer)]
        of_weights = [
            of_distances(on_smooth * polymer_slope, dense, self.polymer) + of_products(on_linear, dense, self.polymer),
            of_distances(pull * by_smooth * slope, columns, self.smooth),
            of_products(pull * by_linear, columns, self.linear),
            of_distances(pull * own * local_slope, columns, self.local),
        ]
        of_noise = (self.noise - LEAST_NOISE) * np.trace(pull)
        return np.array([*of_amplitudes.ravel(), np.vdot(pull * own, local), of_noise]), np.concatenate(of_weights)

    def _factors(self, first: Design, second: Design) -> tuple[np.ndarray, np.ndarray]:
        """The pᵢ [5, first, second], and the slope of their Matérn kernel."""
        width = len(self.polymer)
        smooth, slope, linear = matern(first.dense[:, :width], second.dense[:, :width], self.polymer)
        shared = tanimoto(first.prints, second.prints) if first.prints and second.prints else 0 * smooth
        return np.array([np.ones_like(smooth), smooth, linear, shared, first.marks[:, None] == second.marks]), slope


def learn_product(design: Design, targets: np.ndarray, seed: int, apart: bool = False) -> ProductKernel:
    """Follow the gradient of the log posterior, on a new sample of rows at each step.

    With ``apart``, rows of different polymers are independent, and each sample is of whole polymers.
    """
    random, start = np.random.default_rng(seed), APART if apart else TOGETHER
    groups = _weight_groups(design)[0]
    logs = np.zeros(SCALARS + groups.max() + 1 + len(groups))
    priors = np.where(np.arange(len(logs)) < len(logs) - len(groups), SHARED_PRIOR, COLUMN_PRIOR)
    optimiser = Adam(logs, momentum=0.7, memory=0.95)
    drawn = number_distinct(design.marks)[0] if apart else np.arange(len(design))
    for step in range(STEPS):
        rows = np.argsort(random.permutation(len(design))[drawn])[:BATCH]
        of_scalars, of_weights = _kernel(logs, start, design).gradient(design.take(rows), targets[rows])
        likelihood = np.concatenate([of_scalars, np.bincount(groups, of_weights), of_weights])
        optimiser.step(logs / priors**2 - likelihood, RATE * min(1.0, 3 * (1 - step / STEPS)))
    return _kernel(logs, start, design)


def _weight_groups(design: Design) -> tuple[np.ndarray, np.ndarray]:
    """For the four sets of weights end to end, the group in which each is learned, and its value at the start."""
    of_polymer, of_conditions = np.split(design.groups, [-design.varying])
    groups: list[np.ndarray] = []
    starts = []
    for columns, sharpness in zip([of_polymer, *[of_conditions] * 3], SHARPNESS, strict=True):
        _, which, sizes = np.unique(columns, return_inverse=True, return_counts=True)
        groups.append(which + (groups[-1].max() + 1 if groups else 0))
        starts.append(sharpness * sizes[which] ** -0.5 / np.sqrt(sizes).sum())
    return np.concatenate(groups), np.concatenate(starts)


def _kernel(logs: np.ndarray, start: np.ndarray, design: Design) -> ProductKernel:
    groups, weights = _weight_groups(design)
    *amplitudes, own, noise = np.exp(np.r_[start.ravel(), OWN, NOISE] + logs[:SCALARS]).tolist()
    weights = (weights * np.exp(logs[SCALARS : -len(groups)][groups] + logs[-len(groups) :])).astype(np.float32)
    sets = np.split(weights, design.varying * np.array([-3, -2, -1]))
    return ProductKernel(np.array(amplitudes, np.float32).reshape(start.shape), own, noise + LEAST_NOISE, *sets)


def _distinct(design: Design) -> tuple[np.ndarray, Design]:
    """Number the rows by all that does not depend on conditions, and give the first row of each number."""
    fixed = [design.dense[:, : -design.varying], *([design.prints.frequent] if design.prints else [])]
    which, firsts = number_distinct(
        list(zip(design.marks.tolist(), map(np.ndarray.tobytes, np.hstack(fixed)), strict=True))
    )
    return which, design.take(firsts)
