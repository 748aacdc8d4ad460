"""The ``blend`` head: a weighted mean of the Gaussian process, the trees and the networks.

Copolymers add a member: a mixing rule where they are few, and sequence networks where they are many.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from unipoly.heads.features.design import Design
from unipoly.heads.kinds import gp, mlp, trees
from unipoly.heads.kinds.task import Ensemble, Fit, Model, Task
from unipoly.labels.polymers import makeup
from unipoly.labels.target import TINY

PARTS = {"gp": gp.fit, "trees": trees.fit, "mlp": mlp.fit}
GRID = 20  # Candidate weights are multiples of one part in this many.
FEWEST_MIXED = 4  # Copolymers from which a mixing rule is learned.
MANY_MIXED = 1500  # Copolymers from which sequence networks are learned instead.
LIBRARY = 8000  # With this many, each unit in ``REUSED`` of them on average, the networks stand alone.
REUSED = 20
RULE_FAVOUR = 0.08  # A mixing rule gives up half its weight only if that lowers the error by about 6%.


@dataclass(frozen=True)
class Blend:
    """Fitted heads and their weights, which sum to one."""

    parts: dict[str, Model]
    weights: dict[str, float]

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [polymers]."""
        return self.assess(design)[0]

    def assess(self, design: Design) -> tuple[np.ndarray, np.ndarray]:
        predictions, disagreement = self.consult(design)
        return np.array([self.weights[name] for name in self.parts]) @ predictions, disagreement

    def consult(self, design: Design) -> tuple[np.ndarray, np.ndarray]:
        """Each part's prediction [parts, polymers], and their disagreement.

        A held-out row was seen by one member of each part. So members are compared one by one, and not their means.
        """
        parts = self.parts.values()
        opinions = [
            part.opinions(design) if isinstance(part, Ensemble) else part.predict(design)[None] for part in parts
        ]
        rounds = np.arange(max(map(len, opinions)))
        disagreement = np.std([each[rounds % len(each)] for each in opinions], axis=0).mean(axis=0)
        return np.array([each.mean(axis=0) for each in opinions]), disagreement


@dataclass(frozen=True)
class RuledBlend:
    """A blend and a mixing rule. Copolymers of known units have weights of their own, in which the rule takes part."""

    usual: Blend
    rule: Model  # Predicts NaN where it does not apply.
    weights: np.ndarray  # float [parts + 1]: the rule's last

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [polymers]."""
        return self.assess(design)[0]

    def assess(self, design: Design) -> tuple[np.ndarray, np.ndarray]:
        predictions, disagreement = self.usual.consult(design)
        return self.combine(np.vstack([predictions, self.rule.predict(design)])), disagreement

    def combine(self, predictions: np.ndarray) -> np.ndarray:
        """Weigh ``predictions`` [parts + 1, polymers]."""
        usual = np.array([self.usual.weights[name] for name in self.usual.parts]) @ predictions[:-1]
        return np.where(np.isnan(predictions[-1]), usual, self.weights @ predictions)


def fit(task: Task) -> Fit:
    """Fit each part, and weigh them by what they predicted for the inner holdouts."""
    copolymers, units = _count_mixed(task.design)
    parts = PARTS
    if copolymers >= MANY_MIXED:
        from unipoly.heads.kinds import sequence  # It loads RDKit.

        parts = ({} if copolymers >= max(LIBRARY, REUSED * units) else PARTS) | {"sequence": sequence.fit}
    fits = {name: fit_part(task) for name, fit_part in parts.items()}
    held_out = np.array([part.held_out for part in fits.values()])
    weights = blend_weights(held_out, task.targets[task.held_out], task.groups[task.held_out])
    model = Blend({name: part.model for name, part in fits.items()}, dict(zip(fits, weights.tolist(), strict=True)))
    ruled = _with_rule(task, model, held_out) if FEWEST_MIXED <= copolymers < MANY_MIXED else None
    kernel = fits["gp"].kernel if "gp" in fits else None
    return replace(ruled or Fit(model, weights @ held_out), disagreement=held_out.std(axis=0), kernel=kernel)


def _with_rule(task: Task, usual: Blend, held_out: np.ndarray) -> Fit | None:
    """Add a mixing rule to parts that predicted ``held_out`` [parts, rows]. None if no holdout can judge it."""
    from unipoly.heads.kinds import mixing  # It loads RDKit.

    rule = mixing.fit(task)
    held_out, ruled = np.vstack([held_out, rule.held_out]), ~np.isnan(rule.held_out)
    if not ruled.any():
        return None
    rows = task.held_out[ruled]
    weights = blend_weights(held_out[:, ruled], task.targets[rows], task.groups[rows], RULE_FAVOUR)
    model = RuledBlend(usual, rule.model, weights)
    return Fit(model, model.combine(held_out))


def _count_mixed(design: Design) -> tuple[int, int]:
    """The distinct copolymers, and the distinct units of all polymers. None count unless the head reads structures."""
    if design.polymers is None or design.prints is None:
        return 0, 0
    polymers = [makeup(key).units for key in set(design.polymers)]
    return sum(len(units) > 1 for units in polymers), len(set().union(*polymers))


def blend_weights(
    predictions: np.ndarray, targets: np.ndarray, polymers: np.ndarray, favour: float = 0.0
) -> np.ndarray:
    """The posterior mean of the weights of ``predictions`` [parts, rows], for Laplace errors.

    The rows of each of ``polymers`` [rows] err together, so they count as one label. With few labels the weights stay
    near equal, where the single best ones would follow the noise. The prior is flat but for a factor, for each label,
    of the last weight to the power ``favour``.
    """
    shares = product(range(GRID + 1), repeat=len(predictions))
    candidates = np.array([weights for weights in shares if sum(weights) == GRID]) / GRID
    errors = np.abs(candidates @ predictions - targets).mean(axis=1) + TINY
    errors /= (candidates[:, -1] + 1e-3) ** favour
    posterior = (errors.min() / errors) ** len(np.unique(polymers))
    return posterior @ candidates / posterior.sum()
