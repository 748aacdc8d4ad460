"""What every head takes and gives."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from unipoly.heads.features.design import Design


class Model(Protocol):
    """A fitted head: a dataclass of arrays and plain values, so that it can be saved."""

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [rows]."""
        ...


@dataclass(frozen=True)
class Task:
    """A training set. Each member of an ensemble leaves out one of ``holdouts``."""

    design: Design
    targets: np.ndarray  # float [rows]: z-scored
    holdouts: list[np.ndarray]  # Disjoint lists of rows.
    seed: int
    groups: np.ndarray  # int [rows]: each row's polymer. Holdouts split none, unless there are too few polymers.
    weights: np.ndarray | None = None  # float [rows], of mean one: what each row counts for in a loss. None if equal.

    @property
    def held_out(self) -> np.ndarray:
        """The rows of all holdouts, end to end."""
        return np.concatenate(self.holdouts)

    def without(self, holdout: np.ndarray) -> np.ndarray:
        """The rows that are not in ``holdout``."""
        return np.setdiff1d(np.arange(len(self.targets)), holdout)


@dataclass(frozen=True)
class Fit:
    """A model, and what it predicted for ``Task.held_out`` without having been fitted to those labels."""

    model: Model
    held_out: np.ndarray
