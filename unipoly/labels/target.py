"""A property as models learn it: on its own scale or as log10, and z-scored."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Target:
    """A property. With ``log``, it is learned and scored as log10 of the value in ``unit``."""

    name: str
    unit: str | None = None
    log: bool = False
    possible: tuple[float, float] = (-math.inf, math.inf)  # In ``unit``. Predictions are kept within it.

    @property
    def error_unit(self) -> str | None:
        """The unit of its MAE and RMSE."""
        return f"log10({self.unit or self.name})" if self.log else self.unit

    def to_model_scale(self, values: np.ndarray) -> np.ndarray:
        """Values in ``unit``, as they are learned and scored."""
        return np.log10(values) if self.log else values

    def to_stored_unit(self, values: np.ndarray) -> np.ndarray:
        """Undo ``to_model_scale``, and keep within what is physically possible."""
        return np.clip(10 ** np.clip(values, -300, 300) if self.log else values, *self.possible)


def centre_and_spread(targets: np.ndarray) -> tuple[float, float]:
    """The mean and standard deviation for z-scoring. Labels that are all equal are scaled by one."""
    return float(targets.mean()), float(targets.std()) or 1.0
