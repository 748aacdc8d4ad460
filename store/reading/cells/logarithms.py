"""The words for a logarithm, in a unit or a name.

A logarithm is given as its ``decades``: a cell x stands for the value 10^(decades × x). That is 1 for log10, 0.434 for
ln, -1 for -log10, and 0 where the cells are the values themselves.
"""

import math
import re

from unipoly_store.reading.cells.text import plain_signs

LOG_WORD = (
    r"(?P<minus>(?<![^\s(\[,;/])- ?|(?:neg(?:ative)?|minus)[ _]?)?(?P<natural>natural[ _])?(?:(?:decadic|common)[ _])?"
    r"(?:(?P<ln>ln)|lg|log(?:arithm(?:ic)?)?"
    r"(?:(?:[ _]?base)?[ _]?(?P<base>10(?!\d)|(?<!g )2(?!\d)|(?<!g )(?-i:e)(?=[ (\[])))?)"
    r"(?:[ _-](?:scaled?|transformed|units?))?(?:[ _]of(?![^\W_]))?"
)
_IN_FRONT = re.compile(rf"{LOG_WORD}(?: ?[(\[](?P<inner>.*)[)\]]|[ _](?P<rest>.+))", re.IGNORECASE)
_BEHIND = re.compile(rf"(?:[(\[](?P<inner>.+?)[)\]]|(?P<rest>.+?))[ ,_]+\(?{LOG_WORD}\)?", re.IGNORECASE)
_NAMES = {1.0: "log10", math.log10(math.e): "ln", math.log10(2): "log2"}


def decades(word: re.Match[str]) -> float:
    """The decades of a match of ``LOG_WORD``."""
    base = math.e if word["ln"] or word["natural"] or word["base"] == "e" else float(word["base"] or 10)
    return -math.log10(base) if word["minus"] else math.log10(base)


def log_name(log: float) -> str:
    """The usual way to write a logarithm of these decades, such as "-log10"."""
    return "-" * (log < 0) + _NAMES[abs(log)]


def is_bare_logarithm(text: str) -> bool:
    """Whether the text is only the word, as "log10" in a row of units is."""
    return bool(re.fullmatch(LOG_WORD, plain_signs(text), re.IGNORECASE))


def split_logarithm(unit: str) -> tuple[float, str]:
    """A unit's decades and its linear unit: "log10(ohm cm)" gives (1, "ohm cm"), and "MPa" gives (0, "MPa")."""
    text = plain_signs(unit)
    word = _IN_FRONT.fullmatch(text) or _BEHIND.fullmatch(text)
    return (decades(word), word["rest"] or word["inner"]) if word else (0.0, unit)
