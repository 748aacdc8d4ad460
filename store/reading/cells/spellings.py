"""Units as people type them, translated into expressions that Pint reads in only one way: W/mK has no millikelvin."""

import re
from fractions import Fraction
from functools import lru_cache

from unipoly_store.reading.cells.symbols import pint_names
from unipoly_store.reading.cells.text import plain_signs

_TEMPERATURES = {
    "°C": ("degC", r"(°|o|deg(rees?)?\.?)?c(elsius|entigrade)?|c°"),
    "°F": ("degF", r"(°|o|deg(rees?)?\.?)?f(ahrenheit)?"),
    "K": ("kelvin", r"(°|deg(rees?)?\.?)?k(elvins?)?"),
}
_PURE_NUMBER = re.compile(r"|-|1|none|unitless|dimensionless|nounits?|fraction|ratio")
_PERCENT = re.compile(r"(wt|weight|mass)?\.?-?(%|percent|pct)(w/w|wt|r\.?h\.?)?|rh%")
_SHARES = {
    "mol%": r"mol(e|ar)?\.?-?(%|percent|pct)|%\(?mol(/mol)?\)?",
    "vol%": r"vol(ume)?\.?-?(%|percent|pct)|%\(?(vol\.?|v/v)\)?|v/v%",
    "phr": "phr",
}

_PER_LENGTH = r"(?= ?/ ?[cm]?m$|[ *·]+[cm]?m\^?(-1$|2[ /*·]+mol))"  # What follows siemens, and never seconds.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(cm\^?3|cc) ?\(?STP\)?", "ccSTP "),
        ("μ", "u"),
        (r"(?-i:([kuGT])Ω)", r"\1ohm"),
        (r"(?-i:Ω)", "Ohm"),
        ("ω", "OHM"),  # An omega in lower case shows that case was lost.
        (r"(ohm)s", r"\1"),
        (r"^(?-i:M)$", "molar"),
        (r"(?:°|deg) ?([CFK])\b", r" \1"),
        (r"\bper\b", "/"),
        (r" x ", " "),
        (r"(?<=m) (?=[23]\b)", ""),
        (r"(ohm)(c?m)\b", r"\1 \2"),
        (r"(?<![a-z])(m|cm|g|kg|mol)(K)(?![a-z])", r"\1 \2"),
        (r"(?<![a-z])(k?g|W|[mu]?S|k?J)(c?m|k?g|mol|mL)(?=\^?-\d)", r"\1 \2"),
        (r"(?<![a-z])(m?Pa)(s)\b", r"\1 \2"),
        (r"(?<=[a-z\d])[-.](?=[a-z])", " "),
        (rf"^([kmunp]?)(?-i:S){_PER_LENGTH}", r"\1Siemens"),
        (rf"^([kmunp]?)s{_PER_LENGTH}", r"\1siemens"),
    )
]
_FACTOR = re.compile(r"[x×]? ?(?:10 ?\^ ?\(?([-+]?\d{1,2})\)?|10(-\d{1,2})|1e([-+]?\d{1,2}))(?!\d)[ *·]*(?=\D)", re.I)
_TERM = re.compile(
    r"[ *·×]*(?:(?P<mark>[/()])|(?P<symbol>[^\W\d_]+|[%°])(?:(?:\^|\*\*)?[({]?"
    r"(?P<power>-?(?:[13]/2|\d(?:\.5)?))(?!\d))?"
    r"(?:(?<=[({]\d)[)}]|(?<=[({]-\d)[)}])?)"
)


def standard_spelling(unit: str) -> str:
    """The spelling under which a unit is stored: "°C" for "deg C", "" for "-", and most others as typed."""
    text = plain_signs(unit)
    tight = re.sub("[ _]", "", text).lower()
    for symbol, (_, pattern) in _TEMPERATURES.items():
        if re.fullmatch(pattern, tight):
            return symbol
    if share := next((symbol for symbol, pattern in _SHARES.items() if re.fullmatch(pattern, tight)), None):
        return share
    if _PURE_NUMBER.fullmatch(tight):
        return ""
    return "%" if _PERCENT.fullmatch(tight) else unit.strip()


@lru_cache(maxsize=4096)
def pint_expression(unit: str) -> tuple[float, str] | None:
    """A factor and a Pint expression, or None for an unknown unit. "10^-6/°C" gives (1e-6, "(kelvin)**-1")."""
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
    product = _product(text.strip())
    return (factor, product) if product else None


def _product(text: str) -> str | None:
    """Multiply out the symbols. All that follows a slash is below the line, as in "W/m K" and "J/g/K"."""
    symbols, powers, position, below = [], [], 0, False
    while position < len(text):
        term = _TERM.match(text, position)
        if term is None:
            return None
        position = term.end()
        below = below or term["mark"] == "/"
        if term["symbol"]:
            power = float(Fraction(term["power"] or 1))
            if abs(power) > 4 or (below and power < 0):
                return None
            symbols.append(term["symbol"])
            powers.append(-power if below else power)
    names = pint_names(symbols, text)
    if names is None:
        return None
    return "*".join(f"({name})**{power:g}" for name, power in zip(names, powers, strict=True))
