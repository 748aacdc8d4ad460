"""The condition registry: what a value may depend on besides the polymer, with each one's type and stored unit."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal


@dataclass(frozen=True)
class Condition:
    """A fact about the sample or the test.

    ``spellings`` is a pattern for its other names, without spaces or underscores. A number is kept in ``unit``, which
    is "" for a pure number and None for an amount, whose units do not all convert to one. ``possible`` is the closed
    interval in which it lies, and ``forms`` are the functions of it in which properties tend to be linear.
    """

    name: str
    type: Literal["number", "category", "molecule"]
    spellings: str = ""
    unit: str | None = None
    possible: tuple[float, float] = (0.0, math.inf)
    forms: tuple[Literal["linear", "log", "reciprocal"], ...] = ("linear", "log")


_TEST = "(test(ing)?|meas(urement|uring)?|exp(erimental)?|ambient|operating|sample)?"
_MASS = "(molarmass|mol(ecular)?(weight|wt|mass))"
_AMOUNT = "(amount|content|loading|conc(entration)?|(mole?|weight|mass|volume)?fraction|ratio|wt|mol|vol|phr)"
_NAMED = "(name|type|smiles)?"
_PERCENT = (0.0, 100.0)
_BUILTIN = (
    Condition(
        "temperature", "number", rf"{_TEST}temp(erature)?|t|measuredat", "K", (0, 5000), ("linear", "reciprocal")
    ),
    Condition("pressure", "number", rf"({_TEST}|feed|upstream|gas|vapou?r)press(ure)?|p", "MPa"),
    Condition("humidity", "number", r"(rel(ative)?)?humidity|rh", "%", _PERCENT, ("linear",)),
    Condition("frequency", "number", rf"{_TEST}freq(uency)?", "Hz", forms=("log",)),
    Condition("shear_rate", "number", "", "1/s", forms=("log",)),
    Condition("strain_rate", "number", "", "1/s", forms=("log",)),
    Condition("heating_rate", "number", r"(heat(ing)?|scan(ning)?|ramp)rate", "K/min", forms=("log",)),
    Condition("cooling_rate", "number", "", "K/min", forms=("log",)),
    Condition("weight_loss", "number", r"(weight|mass|wt)loss", "%", _PERCENT),
    Condition("mn", "number", rf"(numberaverage)?{_MASS}mn|numberaverage{_MASS}", "g/mol", forms=("log", "reciprocal")),
    Condition("mw", "number", rf"(weightaverage)?{_MASS}mw|weightaverage{_MASS}", "g/mol", forms=("log", "reciprocal")),
    Condition("molar_mass", "number", rf"(viscosityaverage)?{_MASS}(mv)?|mv", "g/mol", forms=("log", "reciprocal")),
    Condition("dp", "number", r"dpn|degreeofpolymeri[sz]ation", "", forms=("log", "reciprocal")),
    Condition("dispersity", "number", r"(poly)?dispersity(index)?|pdi|mwmn|[đð]m?", "", forms=("log",)),
    Condition("crystallinity", "number", r"cryst|(degreeof|percent)crystallinity", "%", _PERCENT, ("linear",)),
    Condition("thickness", "number", r"(film|sample|membrane)thickness", "µm", forms=("log",)),
    Condition("wavelength", "number", "", "nm", forms=("reciprocal",)),
    Condition("time", "number", rf"{_TEST}time", "s"),
    Condition("ph", "number", "", "", (-2, 16), ("linear",)),
    Condition("molality", "number", r"saltmolality", "mol/kg"),
    Condition("concentration", "number", r"(polymer)?conc(entration)?"),
    Condition("tacticity", "category", r"stereoregularity"),
    Condition("method", "category", rf"{_TEST}(methods?|technique)"),
    Condition("atmosphere", "category", rf"{_TEST}atmosphere|purgegas"),
    Condition("solvent", "molecule", rf"(solvent|penetrant|sorbate|permeant){_NAMED}|smilessolvent"),
    Condition("salt", "molecule", rf"(li(thium)?)?salt{_NAMED}|smilessalt"),
    Condition("gas", "molecule", rf"(feed|test)?gas{_NAMED}|smilesgas"),
    Condition("additive", "molecule", rf"(additive|plastici[sz]er|dopant|filler){_NAMED}|smilesadditive"),
    Condition("solvent_amount", "number", rf"solvent{_AMOUNT}"),
    Condition("salt_amount", "number", rf"salt{_AMOUNT}"),
    Condition("gas_amount", "number", rf"gas{_AMOUNT}"),
    Condition("additive_amount", "number", rf"(additive|plastici[sz]er|dopant|filler){_AMOUNT}"),
)
CONDITIONS: dict[str, Condition] = {entry.name: entry for entry in _BUILTIN}


@lru_cache(maxsize=4096)
def find_condition(name: str) -> Condition | None:
    """The registered condition that a snake-cased name spells, if any."""
    letters = name.replace("_", "")
    found = (each for each in _BUILTIN if re.fullmatch(rf"{each.name.replace('_', '')}|{each.spellings}", letters))
    return next(found, None) if letters else None
