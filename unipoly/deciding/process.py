"""A small Gaussian process over the measured polymers and the candidates together.

It says which candidates err together, which no head does. With few labels it is also a second opinion: it scales its
features on the candidates as well, and looks for the single columns along which the labels rise.
"""

from dataclasses import dataclass

import numpy as np

from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.scalers import ColumnScaler
from unipoly.heads.features.tanimoto import Vocabulary, tanimoto
from unipoly.heads.kinds.kernel import matern
from unipoly.labels.target import centre_and_spread

SUBSTRUCTURE, LINEAR = 0.3, 0.2  # The weights of these kernels, beside a Matérn kernel of each block.
NOISES = (0.05, 0.3, 1.5)
TRENDS = 3
SLOPES = np.array([[0.1], [1.0], [10.0]])  # The prior variances of a trend's slope.
_FURTHEST = 5.0


@dataclass(frozen=True)
class Posterior:
    """Of the candidates, on the scale of the labels."""

    mean: np.ndarray  # [candidates]
    covariance: np.ndarray  # [candidates, candidates]


class Process:
    """``inputs`` has the measured polymers and the candidates in any order. Each of its blocks counts equally."""

    def __init__(self, inputs: Inputs) -> None:
        prints = Vocabulary.of(inputs.counts).encode(inputs.counts)
        self.similarity = tanimoto(prints, prints)
        self._kernel = 1 + SUBSTRUCTURE * self.similarity.astype(float)
        scaled = (ColumnScaler.of(block)(block).clip(-_FURTHEST, _FURTHEST) for block in inputs.blocks.values())
        blocks = [block for block in scaled if block.shape[1]]
        for block in blocks:
            smooth, _, linear = matern(
                block, block, np.full(block.shape[1], 0.5 / (block**2).sum(axis=1).mean(), "f4"), 0.25
            )
            self._kernel += smooth + 2 * LINEAR * linear
        self._columns = np.hstack([np.zeros((len(inputs), 1)), *blocks])
        self._odds = np.concatenate([[1e-9], *(np.full(block.shape[1], 1 / block.shape[1]) for block in blocks)])

    def posterior(self, measured: np.ndarray, labels: np.ndarray | None, candidates: np.ndarray) -> Posterior:
        """Given the ``labels`` of the rows ``measured``. Without labels, only the covariance's shape has meaning."""
        rows, count = np.concatenate([measured, candidates]), len(measured)
        kernel, columns = self._kernel[np.ix_(rows, rows)], self._columns[rows]
        if labels is None or not np.ptp(labels):
            reach = np.linalg.solve(kernel[:count, :count] + NOISES[0] * np.eye(count), kernel[:count, count:])
            return Posterior(np.zeros(len(candidates)), kernel[count:, count:] - kernel[count:, :count] @ reach)
        centre, spread = centre_and_spread(labels)
        targets = (labels - centre) / spread
        noise = max(NOISES, key=lambda each: _evidence(kernel[:count, :count] + each * np.eye(count), targets))
        noisy = kernel[:count, :count] + noise * np.eye(count)
        trends = _trend_variances(noisy, columns[:count], targets, self._odds)
        kernel = kernel + (columns * trends) @ columns.T
        inverse = np.linalg.inv(kernel[:count, :count] + noise * np.eye(count))
        across, size = kernel[count:, :count], targets @ inverse @ targets / count
        covariance = (kernel[count:, count:] - across @ inverse @ across.T) * size * spread**2
        return Posterior(centre + spread * across @ inverse @ targets, covariance)


def _evidence(covariance: np.ndarray, targets: np.ndarray) -> float:
    """Twice the log likelihood, with the covariance's overall size at its best."""
    return float(
        -len(targets) * np.log(targets @ np.linalg.solve(covariance, targets)) - np.linalg.slogdet(covariance)[1]
    )


def _trend_variances(covariance: np.ndarray, columns: np.ndarray, targets: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """The variance of a slope along each of ``columns`` [labels, columns], if a few of them carry a trend.

    Each trend in turn is a posterior over which single column it follows, as in the sum of single effects (Wang et al.,
    J. R. Stat. Soc. B 2020, 82, 1273), and adds that posterior's second moment to the kernel.
    """
    count, variances = len(targets), np.zeros((TRENDS, columns.shape[1]))
    for trend in [*range(TRENDS)] * 2:
        variances[trend] = 0
        inverse = np.linalg.inv(covariance + (columns * variances.sum(axis=0)) @ columns.T)
        total, pull = targets @ inverse @ targets, columns.T @ inverse @ targets
        precision = (columns * (inverse @ columns)).sum(axis=0) + 1 / SLOPES
        slope = pull / precision
        rest = (total - pull * slope).clip(1e-9 * total)
        evidence = -count / 2 * np.log(rest) - np.log(SLOPES * precision) / 2
        weights = odds * np.exp(evidence - evidence.max())
        variances[trend] = (weights * (slope**2 * count / rest + 1 / precision)).sum(axis=0) / weights.sum()
    return variances.sum(axis=0)
