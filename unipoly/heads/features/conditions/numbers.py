"""A condition that is a number, in the forms in which properties tend to be linear.

Tg is linear in 1/Mn (Fox and Flory, 1950), the logarithm of a rate in 1/T (Arrhenius), and that of an uptake in log p.
"""

from dataclasses import dataclass

import numpy as np

from unipoly.heads.features.scalers import WIDEST_RANGE
from unipoly.labels.conditions import Variable

DECADES = 100.0  # A number with no forms of its own also gets its logarithm, if its values span this ratio.
MANY_VALUES = 20
SLACK = 0.01  # A value this share of the trained range beyond it is still inside: 298 K is 25 °C.


@dataclass(frozen=True)
class NumberCoder:
    """Gives a centred and scaled column for each form. An unset value is the median."""

    name: str
    unit: str | None
    stated: list[str]  # The forms of the ``Variable``.
    forms: list[str]  # Those that the training values allow. Empty if they do not vary.
    typical: float | None
    bounds: list[float]  # The least and the greatest training value. Empty if there was none.
    shift: float  # Added before a logarithm or reciprocal is taken, if zero was among the values.
    centre: np.ndarray  # float [forms]
    scale: np.ndarray  # float [forms]
    quartiles: list[float]  # Of the scaled logarithm, or else of the first form. Empty if there are few values.

    @classmethod
    def of(cls, variable: Variable, column: np.ndarray) -> "NumberCoder":
        """Learn from ``column`` [rows], NaN where unknown."""
        known, stated = column[np.isfinite(column)], list(variable.forms)
        typical, bounds = (
            (float(np.median(known)), [float(known.min()), float(known.max())]) if len(known) else (None, [])
        )
        if len(values := np.unique(known)) < 2:
            return cls(variable.name, variable.unit, stated, [], typical, bounds, 0.0, np.empty(0), np.empty(0), [])
        positive = values[values > 0]
        if values[0] < 0:
            forms = ["linear"]
        else:
            forms = ["linear", "log"] if stated == ["linear"] and positive[-1] >= DECADES * positive[0] else stated
        shift = float(np.quantile(positive, 0.05)) / 2 if values[0] == 0 else 0.0
        block = _in_forms(known, forms, shift, bounds[0])
        scale = np.maximum(block.std(axis=0), np.ptp(block, axis=0) / (2 * WIDEST_RANGE))
        centre = block.mean(axis=0)
        quartiles = np.quantile(((block - centre) / scale)[:, _evenest(forms)], [0.25, 0.5, 0.75])
        bulk = quartiles.tolist() if len(values) >= MANY_VALUES and np.ptp(quartiles) > 0 else []
        return cls(variable.name, variable.unit, stated, forms, typical, bounds, shift, centre, scale, bulk)

    @property
    def variable(self) -> Variable:
        """The condition that it codes."""
        return Variable(self.name, "number", self.unit, tuple(self.stated))

    def __call__(self, column: np.ndarray) -> np.ndarray:
        """The forms, and a column that spreads out the bulk of the values, which a few extreme ones would squeeze."""
        block = self.in_forms(column)
        if not self.quartiles:
            return block
        lower, middle, upper = self.quartiles
        return np.column_stack([block, 2 * np.tanh((block[:, _evenest(self.forms)] - middle) / (upper - lower))])

    def in_forms(self, column: np.ndarray) -> np.ndarray:
        """The scaled forms, [rows, forms]."""
        if not self.forms:
            return np.empty((len(column), 0))
        filled = np.where(np.isfinite(column), column, self.typical or 0.0)
        return (_in_forms(filled, self.forms, self.shift, self.bounds[0]) - self.centre) / self.scale

    def judge(self, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each value lies beyond the trained range, as a share of that range, and whether it is inside.

        The share is the largest of any form. If training had one value only, any other counts as a whole range.
        """
        if not self.forms:
            inside = ~np.isfinite(column) | np.isclose(
                column, np.nan if self.typical is None else self.typical, 1e-3, 0
            )
            return 1.0 - inside, inside
        block, ends = self.in_forms(column), np.sort(self.in_forms(np.array(self.bounds)), axis=0)
        beyond = (np.abs(block - block.clip(*ends)) / (ends[1] - ends[0])).max(axis=1)
        return beyond, beyond <= SLACK


def _evenest(forms: list[str]) -> int:
    return forms.index("log") if "log" in forms else 0


def _in_forms(values: np.ndarray, forms: list[str], shift: float, least: float) -> np.ndarray:
    """[values, forms]. Towards zero, where a logarithm or reciprocal has no bound, they stop far below ``least``."""
    positive = np.maximum(values + shift, 1e-3 * (least + shift)) if forms != ["linear"] else np.ones(len(values))
    columns = {"linear": values, "log": np.log(positive), "reciprocal": 1 / positive}
    return np.column_stack([columns[form] for form in forms])
