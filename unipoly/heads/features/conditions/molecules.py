"""A condition that is a second molecule: a solvent, salt, gas or additive."""

from dataclasses import dataclass

import numpy as np

from unipoly.heads.features.conditions.categories import by_frequency, indicators
from unipoly.labels.conditions import Variable


@dataclass(frozen=True)
class MoleculeCoder:
    """Gives a column for each molecule. Having none is a state of its own."""

    name: str
    levels: list[str]

    @classmethod
    def of(cls, variable: Variable, column: np.ndarray) -> "MoleculeCoder":
        """Learn from ``column`` [rows], None where there is no molecule."""
        return cls(variable.name, by_frequency(column))

    @property
    def variable(self) -> Variable:
        """The condition that it codes."""
        return Variable(self.name, "molecule")

    @property
    def typical(self) -> None:
        """No molecule stands in for another."""

    def __call__(self, column: np.ndarray) -> np.ndarray:
        return indicators(column, self.levels)
