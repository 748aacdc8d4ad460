"""What a user is after: ranges that must hold, and quantities to make as high or as low as possible."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from unipoly.deciding.chances import joint_probability
from unipoly.labels.forecast import Forecast


@dataclass(frozen=True)
class Want:
    """A closed range of one quantity, in its stored unit. ``text`` and ``unit`` are as they were typed."""

    text: str
    name: str
    low: float = -math.inf
    high: float = math.inf
    unit: str | None = None

    def is_met(self, values: np.ndarray) -> np.ndarray:
        """False where a value is NaN."""
        return (self.low <= values) & (values <= self.high)

    def shortfall(self, values: np.ndarray) -> np.ndarray:
        """How far each value lies outside the range, as a share of the limit that it misses."""
        nearest = values.clip(self.low, self.high)
        return np.abs(values - nearest) / np.where(np.abs(nearest) > 1e-300, np.abs(nearest), 1.0)


@dataclass(frozen=True)
class Goal:
    """``directions`` has +1 for each quantity to maximise, and -1 for each to minimise."""

    wants: tuple[Want, ...]
    directions: Mapping[str, int]

    @property
    def names(self) -> list[str]:
        """Every quantity that it speaks of."""
        return list(dict.fromkeys([*(want.name for want in self.wants), *self.directions]))

    def limits(self, name: str) -> tuple[float, float]:
        """The range that all wants of one quantity leave."""
        own = [want for want in self.wants if want.name == name]
        return max((each.low for each in own), default=-math.inf), min((each.high for each in own), default=math.inf)

    def costs(self, values: Mapping[str, np.ndarray], size: int) -> np.ndarray:
        """The objectives as [size, objectives], in which less is better and an unknown value is worst."""
        costs = np.array([-sign * values[name] for name, sign in self.directions.items()], float)
        return np.where(np.isnan(costs), np.inf, costs).reshape(len(self.directions), size).T

    def probability(self, forecasts: Mapping[str, Forecast], correlation: np.ndarray) -> np.ndarray:
        """The probability that measurements meet every want. ``correlation`` is in the order of ``forecasts``."""
        wanted = [place for place, name in enumerate(forecasts) if any(want.name == name for want in self.wants)]
        levels = np.array([[_level(each, end) for end in self.limits(name)] for name, each in forecasts.items()])
        return joint_probability(levels[wanted, 0].T, levels[wanted, 1].T, correlation[np.ix_(wanted, wanted)])


def _level(forecast: Forecast, limit: float) -> np.ndarray:
    return forecast.below(limit) if math.isfinite(limit) else np.full(len(forecast.centre), float(limit > 0))
