"""Units as people type them, translated into expressions that Pint reads in only one way.

Pint alone would take C for coulomb, mK in W/mK for millikelvin and MD (machine direction) for megadebye, so only the
symbols listed here count as units.
"""

import re
from fractions import Fraction
from functools import lru_cache

from unipoly_store.reading.cells.text import plain_signs

_TEMPERATURES = {
    "°C": ("degC", r"(°|o|deg(rees?)?\.?)?c(elsius|entigrade)?|c°"),
    "°F": ("degF", r"(°|o|deg(rees?)?\.?)?f(ahrenheit)?"),
    "K": ("kelvin", r"(°|deg(rees?)?\.?)?k(elvins?)?"),
}
_PURE_NUMBER = re.compile(r"|-|1|none|unitless|dimensionless|nounits?|fraction|ratio")
_PERCENT = re.compile(r"(wt|weight|mass)?\.?-?(%|percent|pct)(w/w|wt)?")

_AS_IN_PINT = (
    "m dm cm mm km nm um pm g kg mg ug mol mmol kmol L mL dL uL min h Hz kHz MHz GHz Pa kPa MPa GPa hPa bar mbar atm "
    "psi ksi torr mmHg cmHg N mN kN dyn kgf lbf lb ft J kJ MJ mJ cal kcal eV meV hartree W mW kW V kV MV Da kDa "
    "cP ppm barrer debye day angstrom poise BTU"
)
_SYMBOLS = {symbol: symbol for symbol in _AS_IN_PINT.split()} | {
    "mPa": "mPa",
    "Mg": "tonne",
    "gm": "g",
    "meter": "m",
    "metre": "m",
    "K": "kelvin",
    "C": "kelvin",
    "F": "degR",
    "cc": "(cm**3)",
    "ccSTP": "cc_stp",
    "in": "inch",
    "mil": "thou",
    "sec": "second",
    "hr": "hour",
    "Å": "angstrom",
    "eq": "mol",
    "meq": "mmol",
    "mequiv": "mmol",
    "dyne": "dyn",
    "ohm": "ohm",
    "kohm": "kiloohm",
    "Mohm": "megaohm",
    "mohm": "milliohm",
    "uohm": "microohm",
    "Gohm": "gigaohm",
    "Tohm": "teraohm",
    "%": "percent",
    "°": "degree",
    "deg": "degree",
    "degree": "degree",
    "degrees": "degree",
    "rad": "radian",
    "atom": "dimensionless",
}
# Where case is lost, the first listed spelling is the one that this field uses. Mohm and mohm are both in use.
_CASELESS = {symbol.lower(): name for symbol, name in reversed(_SYMBOLS.items()) if symbol.lower() != "mohm"}
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(cm\^?3|cc) ?\(?STP\)?", "ccSTP "),
        ("μ", "u"),
        (r"ω|ohms", "ohm"),
        (r"(?:°|deg) ?([CFK])\b", r" \1"),
        (r"\bper\b", "/"),
        (r" x ", " "),
        (r"(?<=m) (?=[23]\b)", ""),
        (r"(ohm)(c?m)\b", r"\1 \2"),
        (r"(?<![a-z])(m|cm|g|kg|mol)(K)(?![a-z])", r"\1 \2"),
        (r"(?<![a-z])(k?g|W|[mu]?S|k?J)(c?m|k?g|mol|mL)(?=\^?-\d)", r"\1 \2"),
        (r"(?<![a-z])(m?Pa)(s)\b", r"\1 \2"),
        (r"^mpa(?=[ .·*-]s$)", "mPa"),
        (r"(?<=[a-z\d])[-.](?=[a-z])", " "),
    )
]
_FACTOR = re.compile(r"[x×]? ?(?:10 ?\^ ?\(?([-+]?\d{1,2})\)?|10(-\d{1,2})|1e([-+]?\d{1,2}))(?!\d)[ *·]*(?=\D)", re.I)
_TERM = re.compile(
    r"[ *·×]*(?:(?P<mark>[/()])|(?P<symbol>[^\W\d_]+|[%°])(?:(?:\^|\*\*)?[({]?"
    r"(?P<power>-?(?:[13]/2|\d(?:\.5)?))(?!\d))?"
    r"(?:(?<=[({]\d)[)}]|(?<=[({]-\d)[)}])?)"
)
_SIEMENS = re.compile(r"([mun]?)S ?(/ ?[cm]?m|[ *·][cm]?m\^?-1)", re.IGNORECASE)


def standard_spelling(unit: str) -> str:
    """The spelling under which a unit is stored: "°C" for "deg C", "" for "-", and most others as typed."""
    text = plain_signs(unit)
    tight = re.sub("[ _]", "", text).lower()
    for symbol, (_, pattern) in _TEMPERATURES.items():
        if re.fullmatch(pattern, tight):
            return symbol
    if _PURE_NUMBER.fullmatch(tight):
        return ""
    return "%" if _PERCENT.fullmatch(tight) else unit.strip()


@lru_cache(maxsize=4096)
def pint_expression(unit: str) -> tuple[float, str] | None:
    """A factor and a Pint expression, or None for an unknown unit. "10^-6/°C" gives (1e-6, "kelvin**-1")."""
    text = plain_signs(standard_spelling(unit))
    if text in _TEMPERATURES:
        return 1.0, _TEMPERATURES[text][0]
    if not text:
        return 1.0, "dimensionless"
    factor = 1.0
    if scale := _FACTOR.match(text):
        factor, text = float(f"1e{scale[1] or scale[2] or scale[3]}"), text[scale.end() :]
    text = re.sub(r"^1 ?(?=/)", "", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if siemens := _SIEMENS.fullmatch(text):
        length = re.sub("[^cm]", "", siemens[2].lower())
        return factor, f"{siemens[1].lower()}S/{length}"
    product = _product(text.strip())
    return (factor, product) if product else None


def _product(text: str) -> str | None:
    """Multiply out the symbols. All that follows a slash is below the line, as in "W/m K" and "J/g/K"."""
    terms, position, below = [], 0, False
    while position < len(text):
        term = _TERM.match(text, position)
        if term is None:
            return None
        position = term.end()
        below = below or term["mark"] == "/"
        if term["symbol"]:
            name = _symbol(term["symbol"])
            power = float(Fraction(term["power"] or 1))
            if name is None or abs(power) > 4 or (below and power < 0):
                return None
            terms.append(f"{name}**{-power if below else power:g}")
    return "*".join(terms)


def _symbol(symbol: str) -> str | None:
    if symbol in ("s", "S"):
        return "second"
    return _SYMBOLS.get(symbol) or _CASELESS.get(symbol.lower())
