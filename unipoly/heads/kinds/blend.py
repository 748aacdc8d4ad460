"""The ``blend`` head: a weighted mean of the Gaussian process, the trees and the networks."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from unipoly.heads.features.design import Design
from unipoly.heads.kinds import gp, mlp, trees
from unipoly.heads.kinds.task import Fit, Model, Task

PARTS = {"gp": gp.fit, "trees": trees.fit, "mlp": mlp.fit}
GRID = 20  # Candidate weights are multiples of one part in this many.


@dataclass(frozen=True)
class Blend:
    """Fitted heads and their weights, which sum to one."""

    parts: dict[str, Model]
    weights: dict[str, float]

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [polymers]."""
        return np.sum([self.weights[name] * part.predict(design) for name, part in self.parts.items()], axis=0)


def fit(task: Task) -> Fit:
    """Fit each part, and weigh them by what they predicted for the inner holdouts."""
    fits = {name: fit_part(task) for name, fit_part in PARTS.items()}
    held_out = np.array([part.held_out for part in fits.values()])
    weights = blend_weights(held_out, task.targets[task.held_out])
    model = Blend({name: part.model for name, part in fits.items()}, dict(zip(fits, weights.tolist(), strict=True)))
    return Fit(model, weights @ held_out)


def blend_weights(predictions: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The posterior mean of the weights of ``predictions`` [parts, polymers], for Laplace errors and a flat prior.

    With few labels it stays near equal weights, where the single best weights would follow the noise.
    """
    shares = product(range(GRID + 1), repeat=len(predictions))
    candidates = np.array([weights for weights in shares if sum(weights) == GRID]) / GRID
    errors = np.abs(candidates @ predictions - targets).mean(axis=1) + 1e-12
    posterior = (errors.min() / errors) ** len(targets)
    return posterior @ candidates / posterior.sum()
