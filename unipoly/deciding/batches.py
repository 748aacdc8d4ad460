"""Choosing a batch of experiments, one after another, each as if the earlier ones had come out a little badly.

That lowers the hopes and the doubts of whatever errs together with them, and so spreads the batch (the "constant liar"
of Ginsbourger et al., 2010, with the shrinking variance of GP-BUCB, Desautels et al., JMLR 2014, 15, 4053).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unipoly.deciding.process import Posterior
from unipoly.heads.uncertainty.conformal import NORMAL_REACH
from unipoly.labels.forecast import Forecast

FEW_LABELS = 50  # Up to here the process counts as much as the head. Its weight then falls as one over the labels.
HOPE = 1.0  # In standard deviations, at 20 labels. Exploring pays only early, so it falls as their square.
LEAST_HOPE = 0.2
DISAPPOINTMENT = 0.5  # In standard deviations.
TWINS = 0.1  # A Tanimoto distance. Less counts where all the candidates are close, as in a sweep of compositions.
_NOISE = 0.1  # A measurement's variance, as a share of the usual candidate's.


@dataclass
class Belief:
    """What is believed of one quantity for each candidate. ``sign`` is +1 to maximise it, -1 to minimise it, or 0."""

    mean: np.ndarray
    covariance: np.ndarray
    sign: int = 0
    hope: float = 0.0

    @classmethod
    def of(cls, forecast: Forecast, process: Posterior, labels: int, sign: int, has_opinion: bool) -> "Belief":
        """A head's forecast with the process's correlations, and with its opinion too if it ``has_opinion``."""
        weight = 0.5 * min(1.0, FEW_LABELS / max(labels, 1)) * has_opinion
        own = np.sqrt(np.diag(process.covariance).clip(1e-300))
        scale = (forecast.half_width / NORMAL_REACH / own) ** (1 - 2 * weight)
        mean = (1 - weight) * forecast.centre + weight * process.mean
        hope = float(np.clip(HOPE * (20 / max(labels, 1)) ** 2, LEAST_HOPE, HOPE))
        return cls(mean, process.covariance * np.outer(scale, scale), sign, hope)

    @classmethod
    def certain(cls, values: np.ndarray, sign: int) -> "Belief":
        """Of a number that is known, such as a price. One that is missing counts as the worst."""
        known = values[np.isfinite(values)]
        worst = sign * (sign * known).min() if len(known) else 0.0
        return cls(np.where(np.isfinite(values), values, worst), np.zeros((len(values), len(values))), sign)

    @property
    def spread(self) -> np.ndarray:
        return np.sqrt(np.diag(self.covariance).clip(0))

    @property
    def hoped(self) -> np.ndarray:
        """More is better."""
        return self.sign * self.mean + self.hope * self.spread

    def after(self, row: int, noise: float) -> "Belief":
        """Once this candidate has been measured, and has disappointed."""
        shared = self.covariance[row] / np.sqrt(self.covariance[row, row] + noise or 1.0)
        mean = self.mean - self.sign * DISAPPOINTMENT * shared
        return Belief(mean, self.covariance - np.outer(shared, shared), self.sign, self.hope)


@dataclass(frozen=True)
class Choice:
    """``teaches`` is the share of all the candidates' variance that measuring it removes, after the earlier ones."""

    row: int
    teaches: float


def choose_batch(
    beliefs: Sequence[Belief], similarity: np.ndarray, probability: np.ndarray | None, count: int
) -> list[Choice]:
    """Up to ``count`` candidates. ``probability`` is that each meets the wants, or None if nothing is wanted.

    With objectives, a candidate's worth is its hoped value times that probability; several objectives take turns to
    lead, so that the batch lies along their trade-off. With wants alone, its doubt stands for the hoped value. With
    neither, its worth is what it teaches about all the others (Cohn et al., JAIR 1996, 4, 129). A near twin of an
    earlier choice, by ``similarity`` [candidates, candidates], loses worth however sure the head is of both.
    """
    size = len(beliefs[0].mean)
    choices: list[Choice] = []
    noises = [_NOISE * float(np.median(belief.spread)) ** 2 for belief in beliefs]
    totals = [float(np.trace(belief.covariance)) for belief in beliefs]
    chances = np.ones(size) if probability is None else probability.clip(1e-12)
    ranges = [_range(belief.hoped, chances) for belief in beliefs if belief.sign]
    distance = 1 - similarity
    near = float(np.clip(np.quantile(distance, 1 / count), 1e-6, TWINS))
    for turn in range(min(count, size)):
        doubted = [
            (belief, noise, total) for belief, noise, total in zip(beliefs, noises, totals, strict=True) if total
        ]
        teaches = np.mean(
            [(b.covariance**2).sum(axis=0) / (b.spread**2 + noise) / total for b, noise, total in doubted], axis=0
        )
        if ranges:
            worth = _merit([belief for belief in beliefs if belief.sign], ranges, turn)
        else:
            worth = (
                teaches if probability is None else np.mean([b.spread / total**0.5 for b, _, total in doubted], axis=0)
            )
        taken = [choice.row for choice in choices]
        worth = worth * chances * (distance[taken].min(axis=0, initial=near) / near).clip(1e-6)
        worth[taken] = -np.inf
        choices.append(Choice(row := int(worth.argmax()), float(teaches[row])))
        beliefs = [belief.after(row, noise) for belief, noise in zip(beliefs, noises, strict=True)]
    return choices


def _range(values: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The mean and the spread among the candidates that are likely to meet the wants."""
    mean = float(np.average(values, weights=weights))
    return mean, float(np.average((values - mean) ** 2, weights=weights)) ** 0.5 or 1.0


def _merit(objectives: Sequence[Belief], ranges: Sequence[tuple[float, float]], turn: int) -> np.ndarray:
    """Positive, and rising with each objective. First all count equally, then each leads in turn, and so on."""
    scores = np.array([(each.hoped - mean) / spread for each, (mean, spread) in zip(objectives, ranges, strict=True)])
    weights = 1 + 3 * (np.arange(len(objectives)) == turn % (len(objectives) + 1) - 1)
    return np.exp(weights @ np.log(np.logaddexp(0, scores.clip(-30))) / weights.sum())
