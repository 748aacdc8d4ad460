"""The symbols that count as units, and what their letter case means.

Pint alone would take C for coulomb and MD (machine direction) for megadebye, so only the symbols listed here count.
Letter case may be wrong, as in MPA or kj, except where it parts milli from mega: see ``_prefix``.
"""

import re

_AS_IN_PINT = (
    "m dm cm km nm um pm g kg ug mol kmol umol L dL uL min h Hz kHz GHz Pa kPa GPa hPa bar kbar atm psi ksi torr mmHg "
    "cmHg N kN dyn kgf lbf lb ft J kJ cal kcal eV keV hartree W kW V kV cP ppm barrer debye day angstrom poise BTU "
    "rpm s second minute hour meter micron ohm"
)
_SYMBOLS = {symbol: symbol for symbol in _AS_IN_PINT.split()} | {
    "l": "L",
    "gm": "g",
    "metre": "m",
    "microns": "um",
    "K": "kelvin",
    "C": "kelvin",
    "F": "degR",
    "cc": "(cm**3)",
    "ccSTP": "cc_stp",
    "in": "inch",
    "mil": "thou",
    "sec": "second",
    "seconds": "second",
    "minutes": "minute",
    "hr": "hour",
    "hours": "hour",
    "days": "day",
    "Å": "angstrom",
    "eq": "mol",
    "equiv": "mol",
    "dyne": "dyn",
    "Torr": "torr",
    "Da": "(g/mol)",
    "dalton": "(g/mol)",
    "daltons": "(g/mol)",
    "kDa": "(kg/mol)",
    "molar": "(mol/L)",
    "molal": "(mol/kg)",
    "Ohm": "ohm",
    "kohm": "kiloohm",
    "uohm": "microohm",
    "Gohm": "gigaohm",
    "Tohm": "teraohm",
    "Siemens": "siemens",
    "kSiemens": "kilosiemens",
    "uSiemens": "microsiemens",
    "nSiemens": "nanosiemens",
    "pSiemens": "picosiemens",
    "%": "percent",
    "°": "degree",
    "deg": "degree",
    "degree": "degree",
    "degrees": "degree",
    "rad": "radian",
    "atom": "dimensionless",
}
_CASELESS = {symbol.lower(): name for symbol, name in _SYMBOLS.items()}
# In another case these are other words or units: PS, UV, nm.
_EXACT = {symbol: symbol for symbol in ("us", "ns", "ps", "uV", "uW", "uJ", "uN", "cN", "GN", "GJ", "TPa", "ng")} | {
    "mM": "(mmol/L)",
    "uM": "(umol/L)",
    "nM": "(nmol/L)",
    "pM": "(pmol/L)",
    "mS": "millisiemens",
    "uS": "microsiemens",
}
_OTHER_THINGS = frozenset({"Nm", "Pm", "pA", "dA", "Cp", "Gm", "MS", "Ms"})

# What may follow m or M, in its right case, and the units (in lower case) in which only milli or only mega is in use.
_PREFIXED = {
    "m": (".*", ""),
    "g": ("(?!mg[/ ]m.?.?3).*", "mg[/ ]m.?.?3"),
    "mol": (".*", ""),
    "L": (".*", ""),
    "l": (".*", ""),
    "s": (".*", ""),
    "eq": (".*", ""),
    "equiv": (".*", ""),
    "bar": (".*", ""),
    "Torr": (".*", ""),
    "Pa": ("mpa s(ec)?", "(?!mpa s(ec)?$).*"),
    "N": (r"mn(/m| m\^?-1)", r"mn[/ ]m\^?\(?-?(2|3/2|1\.5)\)?"),
    "J": ("", r"mj[/ ](m\^?-?3|kg.*)"),
    "W": ("mw[/ ].+", ""),
    "V": (r"mv[/ ][kc](\^?-1)?", "mv[/ ]c?m.*"),
    "Siemens": ("msiemens[/ ]cm.*", ""),
    "Da": ("", ".*"),
    "eV": ("", ""),
    "Hz": ("", ""),
    "Ohm": ("", ""),
    "ohm": ("", ""),
}
_BASES = {base.lower(): base for base in _PREFIXED}


def pint_names(symbols: list[str], unit: str) -> list[str] | None:
    """Pint's name for each of the symbols in ``unit``, or None if one is unknown or its size is in doubt."""
    keeps_case = all(map(_is_exact, symbols))
    names = [_name(symbol, unit, keeps_case) for symbol in symbols]
    return None if None in names else [name for name in names if name]


def _is_exact(symbol: str) -> bool:
    is_prefixed = symbol[0] in "mM" and symbol[1:] in _PREFIXED and symbol != "mohm"  # Mohm in lower case, perhaps.
    return symbol in _SYMBOLS or symbol in _EXACT or is_prefixed


def _name(symbol: str, unit: str, keeps_case: bool) -> str | None:
    if symbol in _OTHER_THINGS:
        return None
    if name := _EXACT.get(symbol) or _CASELESS.get(symbol.lower()):
        return name
    base = _BASES.get(symbol[1:].lower()) if symbol[0] in "mM" else None
    prefix = base and _prefix(symbol[0], base, unit, keeps_case)
    if not base or not prefix:
        return None
    return "(Mg/mol)" if base == "Da" else prefix + _SYMBOLS[base]


def _prefix(typed: str, base: str, unit: str, keeps_case: bool) -> str | None:
    """Whether an m or M is milli ("m") or mega ("M"), or None if that is in doubt.

    Where the field uses only one, a unit in the wrong case means that one (MPA, mn/m), and the other is taken for a
    slip of the shift key (mPa, MPa·s). Where it uses both (mΩ·cm, MΩ·cm), the whole unit must be in its right case.
    """
    plain = re.sub(" ?/ ?", "/", re.sub(r"[ *·×]+", " ", unit.lower()))
    milli, mega = (re.fullmatch(units, plain) for units in _PREFIXED[base])
    usual = "m" if milli else "M" if mega else None
    if not keeps_case:
        return usual
    return typed if usual in (None, typed) else None
