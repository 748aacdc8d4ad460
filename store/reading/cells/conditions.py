"""Conditions written beside a property's name or value: "Td 5%", "105 (DSC)", "Density at 25 °C"."""

import re

_NUMBER = r"-?\d+(?:[.,]\d+)?"
_PATTERNS = {
    "heating_rate": rf"{_NUMBER} ?(?:°? ?C|K) ?(?:/ ?min|min\^?-1)",
    "temperature": rf"{_NUMBER} ?(?:(?:°|deg) ?[CF]|[CK])|RT|room temp(?:erature|\.)?",
    "humidity": rf"{_NUMBER} ?% ?RH",
    "weight_loss": rf"{_NUMBER} ?(?:wt\.? ?)?(?:%|pct|percent)(?: ?(?:weight|mass|wt\.?))?(?: ?loss)?",
    "frequency": rf"{_NUMBER} ?[kMG]?Hz",
    "pressure": rf"{_NUMBER} ?(?:atm|bar|[kM]Pa)",
    "wavelength": rf"{_NUMBER} ?nm",
    "method": r"M?DSC|DMT?A|TGA|TMA|DTA|XRD|WAXS|GPC|SEC|NMR|PVT|dilatometry|pycnometry|(?:ASTM|ISO|DIN) ?[A-Z]? ?\d+",
    "atmosphere": r"N2|nitrogen|air|argon|Ar|helium|vacuum|inert|O2|oxygen|CO2|CH4|H2",
    "point": r"onset|midpoint|peak|endset|inflection|tan ?(?:δ|delta)|(?:1st|2nd|first|second) (?:heat(?:ing)?|scan)",
    "state": r"dry|wet|amorphous|crystalline|annealed|quenched|film|MD",
    "origin": r"exp(?:t|tl|erimental)?\.?|measured|observed|lit(?:erature)?\.?",
}
_CONDITION = re.compile(
    r"(?<![^\W_])(?:(?:at|in|by|under|from) |@ ?)?(?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items())
    + r")(?![^\W_]|/)",
    re.IGNORECASE,
)


def split_conditions(text: str) -> tuple[dict[str, str], str]:
    """The conditions in ``text``, and what is left of it: "Tg by DSC" gives ({"method": "DSC"}, "Tg")."""
    text = text.replace("_", " ").replace("@", " @")
    found: dict[str, str] = {}
    for match in _CONDITION.finditer(text):
        name = str(match.lastgroup)
        add_condition(found, name, match[name])
    return found, " ".join(_CONDITION.sub(" ", text).split()).strip(" ,;-")


def add_condition(conditions: dict[str, str], name: str, value: str) -> None:
    """Set a condition, keeping what it held before."""
    held = conditions.get(name, value)
    conditions[name] = value if held == value else f"{held}; {value}"


def note_conditions(note: str) -> dict[str, str]:
    """The conditions that a remark states. What is not understood is kept under "note"."""
    found, rest = split_conditions(note)
    return found | {"note": rest} if rest else found
