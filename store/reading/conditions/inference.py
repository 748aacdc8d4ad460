"""Inferring the unit of a condition's bare numbers, where one reading alone is plausible."""

from collections.abc import Collection

from unipoly_store.reading.conditions.units import MOLAR_MASSES

_ONLY_UNIT = {"shear_rate": "1/s", "strain_rate": "1/s", "molality": "mol/kg"}
_USUAL = {"heating_rate": (0.5, 100, "K/min"), "cooling_rate": (0.5, 100, "K/min"), "wavelength": (150, 3000, "nm")}


def infer_condition_unit(name: str, values: Collection[float]) -> tuple[str, str] | None:
    """The unit of a column's different bare numbers and the reason, or None if two readings fit."""
    values = [value for value in values if value not in (-999, -9999)]
    if not values:
        return None
    low, high = min(values), max(values)
    if name in _ONLY_UNIT:
        return _ONLY_UNIT[name], "there being no other in use"
    if name == "temperature":
        return _temperature_unit(values)
    if name in MOLAR_MASSES:
        fits = high >= 10_000 and 10 * sum(0 < value < 100 for value in values) < len(values)
        return ("g/mol", f"values up to {high:,.0f}") if fits else None
    if name in ("humidity", "crystallinity", "weight_loss"):
        if high > 1 or high == 0:
            return "%", f"values up to {high:g}"
        return ("fraction", "no value being above 1") if name != "weight_loss" else None
    if name in _USUAL and _USUAL[name][0] <= low and high <= _USUAL[name][1]:
        return _USUAL[name][2], "the range of the values"
    return None


def _temperature_unit(values: Collection[float]) -> tuple[str, str] | None:
    low, high = min(values), max(values)
    if -273.15 < low <= 0:
        return "°C", f"a value of {low:g}"
    if low > 200 and 2 * sum(abs(value % 1 - 0.15) < 1e-6 for value in values) > len(values):
        return "K", "most values ending in .15"
    # A cryogenic series in kelvin goes on to room temperature, or starts lower.
    if 20 <= low <= 40 and high < 250:
        return "°C", f"a lowest value of {low:g}"
    return None
