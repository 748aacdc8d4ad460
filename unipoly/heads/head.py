"""What every head takes and gives."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from unipoly.heads.design import Design

HELD_OUT_ROWS = 600  # Enough to weigh a blend and to place the 90% quantile of the errors.
LARGE_SET_SHARE = 0.05
MOST_MEMBERS = 5


class Model(Protocol):
    """A fitted head: a dataclass of arrays and plain values, so that it can be saved."""

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [polymers]."""
        ...


@dataclass(frozen=True)
class Task:
    """A training set. Each member of an ensemble leaves out one of ``holdouts``."""

    design: Design
    targets: np.ndarray  # float [polymers]: z-scored
    holdouts: list[np.ndarray]  # Disjoint lists of rows.
    seed: int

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


def inner_holdouts(rows: np.ndarray, least_members: int, seed: int) -> list[np.ndarray]:
    """Choose the rows that ensemble members leave out: five fifths of a small set, a small share of a large one."""
    each = max(HELD_OUT_ROWS // 2, int(len(rows) * LARGE_SET_SHARE))
    parts = np.array_split(np.random.default_rng(seed).permutation(rows), max(MOST_MEMBERS, len(rows) // each))
    return parts[: max(least_members, min(MOST_MEMBERS, round(HELD_OUT_ROWS / len(parts[0]))))]
