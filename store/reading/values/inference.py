"""Inferring a unit that a file does not state, where one reading alone is plausible."""

from collections.abc import Sequence
from itertools import accumulate

from unipoly_store.schemas.differences import ZERO_CELSIUS
from unipoly_store.schemas.properties import Property

_USUAL_SHARE = 0.98  # A few typing mistakes in a large export do not hide its unit.
_APART = (218.0, 360.0)  # Between the means of a column's °C and K values: 273, and what their polymers differ by.
_CLEAR_GAP = 60.0


def infer_unit(prop: Property, values: Sequence[float], has_pid: bool) -> tuple[str, str] | None:
    """The unit of a built-in property's bare values and the reason, or None if the user must be asked."""
    if prop.name == "density":
        return _density_unit(prop, values)
    if prop.unit == "K" and prop.usual is not None:
        return _temperature_unit(prop, values, has_pid)
    return None


def two_groups(prop: Property, values: Sequence[float], has_pid: bool) -> str | None:
    """Words for the two groups into which a built-in property's bare values fall, if they may be in two units."""
    if prop.name == "density":
        light, heavy = sum(0.1 <= value <= 5 for value in values), sum(100 <= value <= 5000 for value in values)
        is_mixed = min(light, heavy) > (1 - _USUAL_SHARE) * len(values)
        return "its values fall into two groups about 1,000 times apart, like g/cm³ and kg/m³" if is_mixed else None
    possible = sorted(value for value in values if -ZERO_CELSIUS < value < prop.possible[1])
    if prop.unit != "K" or has_pid or not looks_like_celsius(possible):
        return None
    means = _means_apart(possible)
    if means is None:
        return None
    return f"its values fall into two groups about 273 apart, around {means[0]:.0f} and {means[1]:.0f}, like °C and K"


def looks_like_celsius(values: Sequence[float]) -> bool:
    """Whether a tenth of some transition temperatures, and at least three, are too low to be in K."""
    cold = sum(-ZERO_CELSIUS < value < 100 for value in values)
    return cold >= 3 and 10 * cold >= len(values)


def _means_apart(values: list[float]) -> tuple[float, float] | None:
    """The means of the lower and upper part of sorted values, if a natural cut leaves them about 273 apart.

    A cut is natural at a clear gap, or where it explains the most variance: k (n - k) (difference of means)², for k of
    n values below it, as in two-means clustering.
    """
    count, sums = len(values), list(accumulate(values))

    def means(cut: int) -> tuple[float, float]:
        return sums[cut - 1] / cut, (sums[-1] - sums[cut - 1]) / (count - cut)

    def apart(cut: int) -> float:
        low, high = means(cut)
        return high - low

    best = max(range(1, count), key=lambda cut: cut * (count - cut) * apart(cut) ** 2)
    gaps = [cut for cut in range(1, count) if values[cut] - values[cut - 1] >= _CLEAR_GAP and values[cut] >= 120]
    return next((means(cut) for cut in (best, *gaps) if _APART[0] <= apart(cut) <= _APART[1]), None)


def _density_unit(prop: Property, values: Sequence[float]) -> tuple[str, str] | None:
    low, high = prop.possible
    possible = [value for value in values if low < value < high * 1000]
    for unit, scale in (("g/cm³", 1.0), ("kg/m³", 0.001)):
        if _mostly_usual(prop, [value * scale for value in possible]):
            return unit, "the range of the values"
    return None


def _temperature_unit(prop: Property, values: Sequence[float], has_pid: bool) -> tuple[str, str] | None:
    possible = [value for value in values if -ZERO_CELSIUS < value < prop.possible[1]]
    if not _mostly_usual(prop, [value + ZERO_CELSIUS for value in possible]):
        return None
    if has_pid:
        return "°C", "the PID column"
    if looks_like_celsius(possible):
        return "°C", f"{sum(value < 100 for value in possible)} of {len(possible)} values being below 100"
    return None


def _mostly_usual(prop: Property, values: Sequence[float]) -> bool:
    low, high = prop.usual or prop.possible
    return bool(values) and sum(low <= value <= high for value in values) >= _USUAL_SHARE * len(values)
