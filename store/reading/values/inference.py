"""Inferring a unit that a file does not state, where one reading alone is plausible."""

from collections.abc import Sequence

from unipoly_store.schemas.properties import Property

_ZERO_CELSIUS = 273.15
_USUAL_SHARE = 0.98  # A few typing mistakes in a large export do not hide its unit.


def infer_unit(prop: Property, values: Sequence[float], has_pid: bool) -> tuple[str, str] | None:
    """The unit of a built-in property's bare values and the reason, or None if the user must be asked."""
    if prop.name == "density":
        return _density_unit(prop, values)
    if prop.unit == "K" and prop.usual is not None:
        return _temperature_unit(prop, values, has_pid)
    return None


def _density_unit(prop: Property, values: Sequence[float]) -> tuple[str, str] | None:
    low, high = prop.possible
    possible = [value for value in values if low < value < high * 1000]
    for unit, scale in (("g/cm³", 1.0), ("kg/m³", 0.001)):
        if _mostly_usual(prop, [value * scale for value in possible]):
            return unit, "the range of the values"
    return None


def _temperature_unit(prop: Property, values: Sequence[float], has_pid: bool) -> tuple[str, str] | None:
    possible = [value for value in values if -_ZERO_CELSIUS < value < prop.possible[1]]
    cold = sum(value < 100 for value in possible)
    if not _mostly_usual(prop, [value + _ZERO_CELSIUS for value in possible]):
        return None
    if has_pid:
        return "°C", "the PID column"
    if cold >= 3 and 10 * cold >= len(possible):
        return "°C", f"{cold} of {len(possible)} values being below 100"
    return None


def _mostly_usual(prop: Property, values: Sequence[float]) -> bool:
    low, high = prop.usual or prop.possible
    return bool(values) and sum(low <= value <= high for value in values) >= _USUAL_SHARE * len(values)
