"""A prediction as a distribution, from which its interval and the probability of any range both follow."""

from dataclasses import dataclass

import numpy as np

from unipoly.labels.target import TINY, Target

COVERAGE = 0.9
FREEDOM = 4  # Held-out errors have heavier tails than a normal distribution.


@dataclass(frozen=True)
class Forecast:
    """On the target's scale, each row is Student's t about ``centre``, with ``COVERAGE`` within ``half_width``."""

    target: Target
    centre: np.ndarray  # float [rows]
    half_width: np.ndarray  # float [rows]

    def interval(self) -> dict[str, np.ndarray]:
        """``value``, which is the median, ``lower`` and ``upper``, in the stored unit."""
        signs = {"value": 0, "lower": -1, "upper": 1}
        return {name: self.target.to_stored_unit(self.centre + sign * self.half_width) for name, sign in signs.items()}

    def below(self, limit: float | np.ndarray) -> np.ndarray:
        """The probability that a measurement comes out under ``limit``, which is in the stored unit."""
        from scipy.special import stdtr

        least, most = self.target.possible
        with np.errstate(divide="ignore", invalid="ignore"):
            distance = (self.target.to_model_value(np.asarray(limit, float)) - self.centre) / self._spread()
        return np.where(limit <= least, 0.0, np.where(limit >= most, 1.0, np.nan_to_num(stdtr(FREEDOM, distance))))

    def quantile(self, level: float | np.ndarray) -> np.ndarray:
        """The value, in the stored unit, that a measurement stays under with this probability."""
        from scipy.special import stdtrit

        return self.target.to_stored_unit(self.centre + self._spread() * stdtrit(FREEDOM, level))

    def take(self, rows: np.ndarray) -> "Forecast":
        """The rows at these positions."""
        return Forecast(self.target, self.centre[rows], self.half_width[rows])

    def _spread(self) -> np.ndarray:
        from scipy.special import stdtrit

        return np.maximum(self.half_width, TINY) / stdtrit(FREEDOM, (1 + COVERAGE) / 2)
