"""The unit in which a condition's number is kept, so that equal conditions give equal numbers."""

import re
from collections.abc import Mapping
from functools import lru_cache

from unipoly_store.reading.cells.spellings import standard_spelling
from unipoly_store.reading.cells.text import plain_signs
from unipoly_store.reading.cells.units import Conversion, conversion, is_unit
from unipoly_store.schemas.conditions import CONDITIONS

MOLAR_MASSES = ("mn", "mw", "molar_mass")

# An amount or an unregistered condition is kept in the first of these that it converts to.
_PREFERRED = "K s MPa µm g/mol 1/s K/min mm/min mol/L mol/kg g/L g mL V N J W deg"
_BASES = {"wt": r"wt|weight|mass|w/w", "mol": r"mol|mole|molar", "vol": r"vol|volume|v/v"}
_PERCENT = r"(?:%|pct|percent)"
_AMOUNTS = {
    **{f"{basis}%": rf"({words})\.?[ -]?{_PERCENT}|{_PERCENT} ?\(?(by )?({words})" for basis, words in _BASES.items()},
    **{f"{basis} fraction": rf"({words})\.? ?frac(tion)?" for basis, words in _BASES.items()},
    "phr": "phr",
}
# Spellings that mean something only for one condition: the unit in which it is kept, and the factor to that.
_OWN: dict[str, Mapping[str, float]] = {
    "g/mol": {"u": 1, "amu": 1, "kd": 1e3, "k": 1e3, "m": 1e6},
    "mol/kg": {"m": 1},
    "%": dict.fromkeys(("rh", "%loss", "%weightloss", "%massloss", "%wtloss", "wt%loss"), 1),
    "s": {"d": 86_400, "hrs": 3600, "mins": 60},
}


def amount_unit(text: str) -> str | None:
    """The kind of share that a text names, such as "wt%" or "mol fraction". These do not convert to one another."""
    words = plain_signs(text).replace("_", " ").lower()
    return next((unit for unit, found in _AMOUNTS.items() if re.search(rf"(?<![a-z])({found})(?![a-z])", words)), None)


def stored_number(name: str, number: float, unit: str) -> tuple[float, str] | None:
    """A condition's number and unit as they are kept, or None if the unit cannot be this condition's."""
    found = _converter(name, unit)
    return None if found is None else (float(f"{found[0].value(number):.10g}") + 0.0, found[1])


@lru_cache(maxsize=4096)
def _converter(name: str, unit: str) -> tuple[Conversion, str] | None:
    kept = CONDITIONS[name].unit if name in CONDITIONS else None
    unit = plain_signs(unit)
    if kept is None:
        return _preferred(unit)
    if factor := _OWN.get(kept, {}).get(unit.replace(" ", "").lower()):
        return Conversion(factor), kept
    converter = conversion(unit, kept)
    return None if converter is None else (converter, kept)


def _preferred(unit: str) -> tuple[Conversion, str] | None:
    if share := amount_unit(unit):
        return Conversion(100.0 if "fraction" in share else 1.0), share.replace(" fraction", "%")
    unit = standard_spelling(unit)
    if unit in ("", "%", *_PREFERRED.split()):
        return Conversion(), unit
    if not is_unit(unit):
        return None
    found = ((converter, kept) for kept in _PREFERRED.split() if (converter := conversion(unit, kept)))
    return next(found, (Conversion(), unit))
