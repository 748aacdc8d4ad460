"""A condition that is a number, in the forms in which properties tend to be linear."""

from dataclasses import dataclass

import numpy as np

from unipoly.labels.conditions import Variable


@dataclass(frozen=True)
class NumberCoder:
    """Gives a centred and scaled column for each form."""

    name: str
    unit: str | None
    forms: list[str]
    typical: float | None
    least: float
    centre: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, variable: Variable, column: np.ndarray) -> "NumberCoder":
        """Learn from ``column`` [rows], NaN where unknown."""
        known = column[np.isfinite(column)]
        least = float(known[known > 0].min()) / 2 if (known > 0).any() else 1.0
        block = _forms(known if len(known) else np.ones(1), list(variable.forms), least)
        typical = float(np.median(known)) if len(known) else None
        scale = np.where(np.ptp(block, axis=0) > 0, block.std(axis=0), np.inf)
        return cls(variable.name, variable.unit, list(variable.forms), typical, least, block.mean(axis=0), scale)

    @property
    def variable(self) -> Variable:
        """The condition that it codes."""
        return Variable(self.name, "number", self.unit, tuple(self.forms))

    def __call__(self, column: np.ndarray) -> np.ndarray:
        filled = np.where(np.isfinite(column), column, self.typical or 0.0)
        return (_forms(filled, self.forms, self.least) - self.centre) / self.scale


def _forms(values: np.ndarray, forms: list[str], least: float) -> np.ndarray:
    positive = np.maximum(values, least)
    columns = {"linear": values, "log": np.log(positive), "reciprocal": 1 / positive}
    return np.column_stack([columns[form] for form in forms])
