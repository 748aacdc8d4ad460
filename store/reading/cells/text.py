"""Text as people type it: typographic signs, markers for a missing value, and names made from headers."""

import re
import unicodedata
from functools import lru_cache

PADDING = " \t\r\n\x00\x1a\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
UNCALCULATED = "#UNCALCULATED!"  # Stands for a formula that a workbook holds without its value.

_MISSING = frozenset(
    {"", "-", "--", "---", "?", ".", "/", "na", "n/a", "n.a.", "n.a", "#n/a", "<na>", "nan", "null", "none", "nd"}
    | {"n.d.", "n.d", "n/d", "nm", "n.m.", "nr", "n.r.", "tbd", "unknown", "missing", "no data", "\\n"}
    | {"not available", "not applicable", "not measured", "not determined", "not reported", "not tested"}
)
_SUPERSCRIPTS = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_FOOTNOTE = re.compile("[ᵃᵇᶜᵈᵉᶠ]")
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒―﹣", "-")
    | dict.fromkeys("º˚∘", "°")
    | dict.fromkeys("∼≈≃≅〜˜", "~")
    | dict.fromkeys("⋅∙•・", "·")
    | dict.fromkeys("’‘′´", "'")
    | dict.fromkeys("≥⩾≧", ">=")
    | dict.fromkeys("≤⩽≦", "<=")
    | {"″": "''", "≫": ">", "≪": "<", "≳": ">=", "≲": "<=", "✕": "×", "∗": "*", "∆": "Δ", "⁄": "/", "∕": "/"}
)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")


def tidy(text: str) -> str:
    """Free text on one line, with composed accents and without control characters."""
    if text.isascii() and text.isprintable():
        return text
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def plain_signs(text: str) -> str:
    """``text`` with one spelling for each sign: "−1×10⁻³ ℃" becomes "-1×10^-3 °C"."""
    if not text.isascii():
        # Superscripts are marked first, as compatibility normalisation would turn 10³ into 103.
        text = _FOOTNOTE.sub(r" (\g<0>)", re.sub("[⁰ᵒ](?=[CF])", "°", text))
        text = _SUPERSCRIPTS.sub(lambda power: f"^{power[0]}", text.translate(_SIGNS))
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS).replace("^^", "^")
    return " ".join(tidy(text).split())


@lru_cache(maxsize=4096)
def is_missing(cell: str) -> bool:
    """Whether the cell is empty or says that there is no value."""
    return len(cell) < 16 and plain_signs(cell).lower() in _MISSING


def snake_case(text: str) -> str:
    """A lower-case identifier: "Young's modulus" gives youngs_modulus, "ΔHm" delta_hm and "E''" e_double_prime."""
    text = re.sub(r"'(?=s\b)", "", plain_signs(text).lower())
    text = re.sub(r"(?<=\w)(''|\")(?!\w)", " double prime", text)
    text = re.sub(r"(?<=\w)'(?!\w)", " prime", text)
    text = re.sub("[α-ω]", lambda letter: f" {unicodedata.name(letter[0]).split()[-1].lower()} ", text)
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFC", text)).strip("_")


def squash(text: str) -> str:
    """Letters and digits only, so that "Sample ID", "sample_id" and "SampleID" compare equal."""
    return snake_case(text).replace("_", "")


def shorten(text: str, length: int = 40) -> str:
    """``text`` quoted on one line for a message."""
    text = tidy(text[: length + 1])
    return f"'{text}'" if len(text) <= length else f"'{text[:length]}…'"
