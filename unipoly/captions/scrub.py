"""Remove property figures from text, so that no label leaks into a caption's vector or a prompt.

Time is linear in the text. For that, a pattern that can start again inside its own match repeats a bounded number of
times, a sentence is searched once for its context, and passes over it are counted.
"""

import re
from functools import lru_cache, partial

_MOST_PASSES = 8
_DIGITS = r"(?:\d+(?:[.,]\d+)*|\.\d+)"
_POWER = r"(?:[eE][-+−]?\d+|\s*\^\s*[({]?[-+−]?\d+[)}]?|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
_NUMBER = rf"(?>[-+−–]?{_DIGITS}(?:\s*[x×*·]\s*10(?:[-−]\d+|\d+)?)?{_POWER}?)"
_UNIT_NAME = (
    r"(?:[°º˚]\s?[CFK]?|[℃℉%]|(?i:deg(?:rees?)?\.?(?:\s?(?:celsius|centigrade|fahrenheit|kelvin|[CFK]))?"
    r"|celsius|kelvins?|per\s?cent|barrers?|[km]?ohms?|electron\s?volts?|(?:mega|giga)pascals?|grams?)"
    r"|(?:wt|mol|vol)\.?\s?%|o?C|[KF]|[kMG]?Pa|psi|ksi|[mk]?eV|[km]?g|[kM]?J|k?cal|m?W|[mµμ]?S|[kM]?[ΩΩ]|[kM]?V|k?Da"
    r"|[cmnµμ]m|[mk]?N|ppm|meq|m?mol|dL)"
)
_PER_UNIT = r"(?:\s?[/·⋅*]\s?\(?|[-.\s](?=(?:[cm]?m|mol|K)(?![a-z])))[A-Za-zµμ]{1,4}(?:\^?[-−]?\d|[⁻¹²³]+)?"
_UNIT = rf"(?:[\s-]?{_UNIT_NAME}(?![A-Za-z\d])(?:{_PER_UNIT}(?:(?<=[·⋅* ]K)\))?){{0,8}})"
_SPELLED = (
    r"(?i:(?:(?:minus|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
    r"(?:[\s-](?:and\s|point\s)?)?){1,8}+)"
)
_LEAD_IN = (
    r"(?:(?:\b(?i:of|at|is|about|around|approximately|approx\.|ca\.|roughly|nearly|near|above|below|over|under"
    r"|up to|from|between|exceeding|ranging)|[=:~≈<>≤≥])\s*+){0,4}"
)
_SYMBOL = r"(?<![A-Za-z])T_?[gmdc]"

# A number stands alone unless it is part of a formula (C8H8), an abbreviation (P3HT, PA-6) or a locant (1,4-diol).
# After a property's symbol (Tg105), or with a decimal point or a plain unit (PS-373K), it is a figure all the same.
_STARTS_ALONE = (
    r"(?:(?<![A-Za-z\d_\[\])%'′])(?<![A-Za-z\d)\]][-–])(?<!\d[.,])|(?<=T[gmdc])|(?<=T[gmdc][_-])"
    r"|(?<![\d.,])(?=[-−]?[\d.]+\s?(?:[°º℃]|K\b|[MG]Pa))|(?<=[-_)])(?=\d+\.\d))"
)
_ENDS_ALONE = r"(?![A-Za-z\d'′\]]|[-,][A-Za-z(\[])"
_QUANTITY = rf"{_NUMBER}(?:{_UNIT}?\s*+(?:[-–—±~]|\+/-|to|and)\s*+{_NUMBER}){{0,8}}(?:(?P<unit>{_UNIT})|{_ENDS_ALONE})"
_FIGURE = re.compile(rf"\s?{_LEAD_IN}(?P<figure>{_STARTS_ALONE}{_QUANTITY}|\b{_SPELLED}(?P<spelled_unit>{_UNIT}))")

_MAY_HOLD_FIGURE = re.compile(r"\d|°|%|\bK\b|Pa\b|degree|celsius|kelvin|per\s?cent|pascal|gram", re.IGNORECASE)
_PROPERTY = re.compile(
    rf"{_SYMBOL}(?![a-z])|(?i:temperature|transition|melt|soften|decompos|densit|gravity|resistiv|conductiv|modulus"
    r"|strength|index|constant|permittiv|permeab|gap\b|crystallinity|elongation|viscos|hardness|value|measured)"
)
_NYLON = re.compile(r"(?i:nylon|polyamide|\bPA)\s*$")
_UNIT_WEIGHT = re.compile(r"(?i:repeat(?:ing)? unit|monomer|formula)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(\s+)(?=[A-Z])")
_LEFTOVER = re.compile(rf"(?<!\s)\s*+(?:[(\[]\s*+(?:{_SYMBOL})?[\s,;]*+[)\]]|[,;](?=\s*+[,;.)]))")


def _replacement(match: re.Match[str], *, weight_from: int, names_property: bool) -> str:
    """Nothing for a property's figure, and any other as it is. Molar masses from ``weight_from`` on are the unit's."""
    figure, start = match["figure"], match.start("figure")
    if match["unit"] or match["spelled_unit"]:
        stays = start >= weight_from and re.search(r"g[/\s·]*mol", figure) is not None
    else:
        small_count = figure.isdigit() and len(figure) <= 2 and match.group().strip() == figure
        is_nylon = _NYLON.search(match.string, max(start - 12, 0), start) is not None
        stays = is_nylon or (small_count and not names_property)
    return match.group() if stays else ""


@lru_cache(maxsize=4096)  # Offline captions share most of their sentences.
def _scrub_sentence(sentence: str, strict: bool) -> str:
    """Closing a gap can expose another figure. Text in which that does not end loses every digit."""
    for _ in range(_MOST_PASSES):
        unit_weight = None if strict else _UNIT_WEIGHT.search(sentence)
        weight_from = unit_weight.end() if unit_weight else len(sentence)
        replacement = partial(_replacement, weight_from=weight_from, names_property=bool(_PROPERTY.search(sentence)))
        scrubbed = _FIGURE.sub(replacement, sentence)
        if scrubbed == sentence:
            return sentence
        sentence = _LEFTOVER.sub("", scrubbed).strip()
    return re.sub(r"\d+", "", sentence)


def _scrub(text: str, strict: bool) -> str:
    parts = _SENTENCE_END.split(text)
    return "".join(_scrub_sentence(part, strict) if _MAY_HOLD_FIGURE.search(part) else part for part in parts)


def embeddable_text(caption: str) -> str:
    """The caption less its figures.

    Every free-standing number goes, with its unit and the words that lead up to it. What stays: the repeat unit's
    weight, formulas, locants, nylon numbers, and small counts in sentences that name no property.

    >>> embeddable_text("Nylon 6 melts at about 220 °C and is tough.")
    'Nylon 6 melts and is tough.'
    """
    return _scrub(caption, strict=False)


def without_figures(fact: str) -> str:
    """A name, class or synthesis note on one line and less its figures, molar masses included."""
    return _scrub(" ".join(fact.split()), strict=True).strip(" ,;:")
