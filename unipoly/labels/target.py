"""A property as models learn it: on its own scale or as log10, within its bounds, and z-scored."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

TINY = 1e-200  # Keeps an error or a width from zero. It must be far below any label: permeabilities in SI reach 1e-20.


@dataclass(frozen=True)
class Target:
    """A property. With ``log``, it is learned and scored as log10 of ``offset`` plus the value in ``unit``.

    A model may overshoot a bound. Within ``margins`` of one, its values bend away: at a distance d inside a bound with
    the margin m, d < m becomes m / (2 - d / m). That is smooth at m, keeps the order, and never reaches the bound.
    """

    name: str
    unit: str | None = None
    log: bool = False
    possible: tuple[float, float] = (-math.inf, math.inf)  # In ``unit``. Predictions are kept within it.
    offset: float = 0.0  # Lets a logarithmic scale hold zeros.
    margins: tuple[float, float] = (0.0, 0.0)

    @property
    def scale(self) -> str:
        """The name of the scale on which it is learned and scored."""
        return "log10" if self.log else "linear"

    @property
    def error_unit(self) -> str | None:
        """The unit of its MAE and RMSE."""
        shift = f" + {self.offset:.3g}" if self.offset else ""
        return f"log10({self.unit or self.name}{shift})" if self.log else self.unit

    def bounded(self, possible: tuple[float, float], values: np.ndarray) -> Self:
        """With these bounds, and margins that reach half way from them to the labels ``values``."""
        gaps = values.min() - possible[0], possible[1] - values.max()
        below, above = (float(gap / 2) if 0 < gap < math.inf else 0.0 for gap in gaps)
        return replace(self, possible=possible, margins=(0.0 if self.log and possible[0] <= 0 else below, above))

    def to_model_scale(self, values: np.ndarray) -> np.ndarray:
        """Values in ``unit``, as they are learned and scored."""
        return np.log10(values + self.offset) if self.log else values

    def to_stored_unit(self, values: np.ndarray) -> np.ndarray:
        """A model's values in ``unit``, and within the bounds."""
        values = 10 ** np.clip(values, -300, 300) - self.offset if self.log else values
        for bound, margin, inward in zip(self.possible, self.margins, (1, -1), strict=True):
            if margin:
                share = np.minimum(inward * (values - bound) / margin, 1)
                values = np.where(share < 1, bound + inward * margin / (2 - share), values)
        return np.clip(values, *self.possible)

    def to_model_value(self, values: np.ndarray) -> np.ndarray:
        """The inverse of ``to_stored_unit``, for values that are strictly inside the bounds."""
        for bound, margin, inward in zip(self.possible, self.margins, (1, -1), strict=True):
            if margin:
                share = inward * (values - bound) / margin
                values = np.where((share > 0) & (share < 1), bound + inward * margin * (2 - 1 / share), values)
        return self.to_model_scale(values)


def centre_and_spread(targets: np.ndarray) -> tuple[float, float]:
    """The mean and standard deviation for z-scoring. Labels that are all equal are scaled by one."""
    return float(targets.mean()), float(targets.std()) or 1.0
