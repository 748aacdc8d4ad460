"""The condition registry: what a value may depend on besides the polymer, with each one's type and stored unit."""

import math
import re
from dataclasses import dataclass
from functools import cache, lru_cache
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


_TEST = "(test(ing)?|meas(urement|uring|ured)?|exp(erimental|t)?|ambient|operating|sample)?"
_OF_TEST = "((of)?(test|meas(urement)?|exp))?"
_MASS = "(molarmass|mol(ecular)?(weight|wt|mass))"
_SIZED = "(gpc|sec|nmr|mal+s|exp|app|polymer|total)?"
_AMOUNT = (
    "(amount|content|load(ing)?|c|conc(entration)?|(mole?|weight|wt|mass|vol(ume)?)?frac(tion)?|ratio|wt|mol|vol|phr)"
)
_NAMED = "(s|name|type|smiles|species)?"
_PERCENT = (0.0, 100.0)
_CHAIN = (50.0, 1e10)
_MOLECULES = {
    "solvent": "(solvent|penetrant|sorbate|permeant|diluent)",
    "salt": "(li(thium)?)?salt",
    "gas": "(feed|test|probe)?gas",
    "additive": "(additive|plastici[sz]er|dopant|filler)",
}


def _molecule(family: str, place: int) -> tuple[Condition, Condition]:
    """A second molecule and its amount. A sample may have up to three of a family."""
    words = _MOLECULES[family]
    name, mark = (family, "[1a]?") if place == 1 else (f"{family}_{place}", f"[{place}{'abc'[place - 1]}]")
    named = rf"{words}({mark}{_NAMED}|{_NAMED}{mark})|smiles(of)?{words}{mark}"
    amount = rf"{words}({mark}{_AMOUNT}|{_AMOUNT}{mark})|{_AMOUNT}(of)?{words}{mark}"
    # Amounts come first, so that "additive c" is a concentration and no third additive.
    return Condition(f"{name}_amount", "number", amount), Condition(name, "molecule", named)


_BUILTIN = (
    Condition(
        "temperature",
        "number",
        rf"{_TEST}temp(erature)?{_OF_TEST}|t(test|meas)?|measuredat",
        "K",
        (0, 5000),
        ("linear", "reciprocal"),
    ),
    Condition("pressure", "number", rf"({_TEST}|feed|upstream|gas|partial|applied)press(ure)?{_OF_TEST}|p", "MPa"),
    Condition("humidity", "number", rf"{_TEST}((rel(ative)?)?humidity|rh)", "%", _PERCENT, ("linear",)),
    Condition("frequency", "number", rf"({_TEST}|angular)freq(uency)?", "Hz", forms=("log",)),
    Condition("shear_rate", "number", r"gammadot", "1/s", forms=("log",)),
    Condition("strain_rate", "number", "", "1/s", forms=("log",)),
    Condition("heating_rate", "number", r"(dsc|tga)?(heat(ing)?|scan(ning)?|ramp)rate", "K/min", forms=("log",)),
    Condition("cooling_rate", "number", "", "K/min", forms=("log",)),
    Condition("weight_loss", "number", r"(thermaldecomposition)?(weight|mass|wt)loss", "%", _PERCENT),
    Condition(
        "mn",
        "number",
        rf"{_SIZED}mn{_SIZED}|(numberaverage)?{_MASS}mn|numberaverage{_MASS}",
        "g/mol",
        _CHAIN,
        ("log", "reciprocal"),
    ),
    Condition(
        "mw",
        "number",
        rf"{_SIZED}mw{_SIZED}|(weightaverage)?{_MASS}mw|(weight|mass)average{_MASS}",
        "g/mol",
        _CHAIN,
        ("log", "reciprocal"),
    ),
    Condition(
        "molar_mass",
        "number",
        rf"(viscosityaverage|average|polymer)?{_MASS}(mv)?|mv",
        "g/mol",
        _CHAIN,
        ("log", "reciprocal"),
    ),
    Condition("dp", "number", r"dpn|degreeofpolymeri[sz]ation(dp)?", "", forms=("log", "reciprocal")),
    Condition("dispersity", "number", r"((poly)?dispersity(index)?)?(pdi|mwmn|[đðɖ]m?)?", "", (0, 500), ("log",)),
    Condition("crystallinity", "number", r"cryst|(degreeof|percent)crystallinity", "%", _PERCENT, ("linear",)),
    Condition("thickness", "number", r"(film|sample|membrane|specimen)thickness", "µm", forms=("log",)),
    Condition("wavelength", "number", "", "nm", forms=("reciprocal",)),
    Condition("time", "number", rf"{_TEST}time", "s"),
    Condition("ph", "number", "", "", (-2, 16), ("linear",)),
    Condition("molality", "number", r"saltmolality", "mol/kg"),
    Condition("concentration", "number", r"(polymer|solution)?conc(entration)?"),
    Condition("tacticity", "category", r"stereoregularity"),
    Condition("method", "category", rf"{_TEST}(methods?|technique)"),
    Condition("atmosphere", "category", rf"{_TEST}atmosphere|purgegas"),
    *(entry for place in (1, 2, 3) for family in _MOLECULES for entry in _molecule(family, place)),
)
CONDITIONS: dict[str, Condition] = {entry.name: entry for entry in _BUILTIN}


@lru_cache(maxsize=4096)
def find_condition(name: str) -> Condition | None:
    """The registered condition that a snake-cased name spells, if any."""
    letters = name.replace("_", "")
    found = (each for each, pattern in _patterns() if pattern.fullmatch(letters))
    return next(found, None) if letters else None


@cache
def _patterns() -> list[tuple[Condition, re.Pattern[str]]]:
    return [(each, re.compile(rf"{each.name.replace('_', '')}|{each.spellings}")) for each in _BUILTIN]
