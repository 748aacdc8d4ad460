"""A condition that is one of a few names."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from unipoly.labels.conditions import Variable

MOST_LEVELS = 64  # Rarer values get no column of their own.
UNSEEN = 0.5  # How far outside training a new value is taken to be, as a share of a number's whole range.


@dataclass(frozen=True)
class CategoryCoder:
    """Gives a column for each value. An unset one is the commonest."""

    name: str
    levels: list[str]  # The commonest first.

    @classmethod
    def of(cls, variable: Variable, column: np.ndarray) -> "CategoryCoder":
        """Learn from ``column`` [rows], None where unknown."""
        return cls(variable.name, by_frequency(column))

    @property
    def variable(self) -> Variable:
        """The condition that it codes."""
        return Variable(self.name, "category")

    @property
    def typical(self) -> str | None:
        """The commonest value."""
        return self.levels[0] if self.levels else None

    def __call__(self, column: np.ndarray) -> np.ndarray:
        filled = np.array([value or self.typical for value in column], dtype=object)
        return indicators(filled, self.levels if len(self.levels) > 1 else [])

    def judge(self, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far outside training each value is, and whether it was seen there."""
        seen = {None, "", *self.levels}
        inside = np.array([value in seen for value in column], dtype=bool)
        return UNSEEN * ~inside, inside


def by_frequency(column: np.ndarray) -> list[str]:
    """The distinct values but None, the commonest first."""
    return [value for value, _ in Counter(column).most_common() if value is not None]


def indicators(column: np.ndarray, levels: list[str]) -> np.ndarray:
    """[rows, levels]: two where a row has that value and else zero, so that an even flag has unit variance."""
    return 2.0 * (column[:, None] == np.array(levels[:MOST_LEVELS], dtype=object))
