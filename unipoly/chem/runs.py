"""Arithmetic on flat arrays that hold a run of items for each polymer of a batch."""

import numpy as np


class Runs:
    """Runs of ``sizes`` items, end to end. Each method turns [items] into [runs].

    Items are taken one by one and in order, so a run's result does not depend on the other runs, to the last bit.
    """

    def __init__(self, sizes: np.ndarray | list[int]) -> None:
        self.sizes = np.asarray(sizes, dtype=np.intp)
        self.starts = self.sizes.cumsum() - self.sizes
        self.owner = np.repeat(np.arange(len(self.sizes)), self.sizes)

    def places(self, first: np.ndarray | int = 0) -> np.ndarray:
        """Number each run's items from ``first`` [runs]: int [items]."""
        return np.arange(len(self.owner)) + np.repeat(first - self.starts, self.sizes)

    def select(self, kept: np.ndarray) -> "Runs":
        """The runs that the items marked in ``kept`` [items] make."""
        return Runs(np.bincount(self.owner[kept], minlength=len(self.sizes)))

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.owner, values, len(self.sizes))

    def mean(self, values: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        """The mean of all items, or of those marked in ``among``. It is zero where there are none."""
        if among is None:
            return self.sum(values) / np.maximum(self.sizes, 1)
        return self.sum(values * among) / np.maximum(self.sum(among), 1)

    def max(self, values: np.ndarray, initial: float = -np.inf) -> np.ndarray:
        highest = np.full(len(self.sizes), float(initial))
        np.maximum.at(highest, self.owner, values.astype(float, copy=False))
        return highest

    def min(self, values: np.ndarray) -> np.ndarray:
        return -self.max(-values)
