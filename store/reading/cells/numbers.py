"""The numbers in a cell: ranges, bounds, approximations, errors, powers of ten and decimal commas."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from unipoly_store.reading.cells.text import UNCALCULATED, plain_signs

PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")

NOT_A_NUMBER = "not a number"
AMBIGUOUS = "ambiguous number"
_LONGEST_CELL = 200

_DIGITS = r"(?:\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*(?:\.(?![.\d]))?|[.,]\d+)"
_POWER = r"[({]?[-+]?\d{1,3}[)}]?(?![.,]?\d)"
_TIMES_TEN = rf" ?[x×*·] ?10(?: ?(?:\^|\*\*) ?|(?=[-+\d]))(?P<times>{_POWER})"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?:10 ?(?:\^|\*\*) ?(?P<bare>[({{]?[-+]?\d{{1,3}}(?:\.\d+)?[)}}]?)"
    rf"|(?P<digits>{_DIGITS})(?: ?e(?P<exponent>[-+]?\d{{1,3}})(?![.,]?\d)|{_TIMES_TEN})?)",
    re.IGNORECASE,
)
_SHARED_POWER = re.compile(rf"\((?P<inner>[^()]+)\){_TIMES_TEN}(?P<rest>.*)", re.IGNORECASE)
_QUALIFIERS = {
    ">=": r">=|=>|at least|min(?:imum|\.)?(?![a-z])",
    "<=": r"<=|=<|up to|at most|max(?:imum|\.)?(?![a-z])",
    ">": r">+|above|over|(?:more|greater|higher) than",
    "<": r"<+|below|under|(?:less|lower) than",
    "~": r"~|circa|ca\.?|c\.|approx(?:imately|\.)?|about|around|est\.",
}
_PREFIXES = [(sign, re.compile(rf"(?:{words}) ?", re.IGNORECASE)) for sign, words in _QUALIFIERS.items()]
_SUFFIXES = {"+": ">=", "or more": ">=", "or higher": ">=", "or less": "<=", "or lower": "<=", "?": "~"}
_SUFFIXES |= {"(min)": ">=", "min.": ">=", "(max)": "<=", "max": "<=", "max.": "<="}
_SUFFIXES |= dict.fromkeys(("approx", "approx.", "(approx)", "(approx.)", "(ca.)", "(est.)"), "~")
_LINK = re.compile(
    r" ?(?P<unit>°? ?[CFK]|%|[kMG]Pa)? ?(?P<link>±|\+ ?/? ?-|-{1,2}(?= )|-|~|to|\.{2,3}) ?(?=[-+]? ?[.,]?\d)",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(?: ?(?:@|\bat\b) ?(?P<at>.+)|(?<![/·*^]) ?[(\[](?P<aside>[^()\[\]]*)[)\]]| ?[*†‡]+)$")
_DOUBTFUL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}\b|\d{1,2}-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.I)


class CellError(ValueError):
    """A cell that gives no value. ``cause`` is its short class, and the message continues "'cell' ..."."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True, slots=True)
class Figure:
    """A cell's content in its own unit. ``high`` ends a range; ``notes`` are what stood in brackets or after "at"."""

    value: float
    high: float | None = None
    error: float | None = None
    qualifier: str | None = None
    unit: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Number:
    mantissa: float
    power: float | None
    times_ten: bool

    @property
    def value(self) -> float:
        if self.power is None:
            return self.mantissa
        whole = math.floor(self.power)
        return self.mantissa * 10 ** (self.power - whole) * float(f"1e{whole}")


@lru_cache(maxsize=16384)
def parse_cell(cell: str, grouped: bool = False) -> Figure:
    """Read a cell, or raise ``CellError``. With ``grouped``, "1,234" and "1.234" are 1234, and otherwise 1.234."""
    text = re.sub("^('|=(?![<>]) ?)", "", plain_signs(cell[: _LONGEST_CELL + 1]))
    if len(cell) > _LONGEST_CELL:
        raise CellError(NOT_A_NUMBER, "is not a number")
    if cell == UNCALCULATED:
        raise CellError(
            "formula without a value", "is a formula with no saved value; open the workbook and save it again"
        )
    if _DATE.match(text) and not re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d+)?", text):
        raise CellError(NOT_A_NUMBER, "is a date, which a spreadsheet may have made of a number")
    if re.fullmatch(r"\([\d.,]+\)|[\d.,]+ ?-", text):
        raise CellError(AMBIGUOUS, "may or may not be negative; write a minus sign in front, or the number alone")
    qualifier, text = _split_qualifier(re.sub(r"\((± ?[\d.,]+)\)", r"\1", text))
    if shared := _SHARED_POWER.fullmatch(text):
        inner, rest = _read_numbers(shared["inner"], grouped)
        figure = _scaled(inner, float(f"1e{shared['times'].strip('(){}')}"))
        rest += shared["rest"]
    else:
        figure, rest = _read_numbers(text, grouped)
    figure = _with_tail(figure, rest.strip())
    if not all(math.isfinite(number or 0) for number in (figure.value, figure.high, figure.error)):
        raise CellError(NOT_A_NUMBER, "is not a finite number")
    return replace(figure, qualifier=qualifier or figure.qualifier)


def mark_evidence(cell: str) -> set[str]:
    """What a cell shows of its writer's habits.

    "." or "," is a mark that can only be decimal here. "group." or "group," can only separate thousands. "?." or "?,"
    could be either, as in 1,234.
    """
    evidence = set()
    for number in _NUMBER.finditer(re.split(r"(?<=.)[(\[@]", plain_signs(cell))[0]):
        digits = (number["digits"] or "").rstrip(".")
        marks = re.findall("[.,]", digits)
        if _is_doubtful(number):
            evidence.add(f"?{marks[0]}")
        elif len(marks) > 1:
            evidence |= {f"group{marks[0]}", "," if marks[0] == "." else "."}
        else:
            evidence.update(marks)
    return evidence


def _split_qualifier(text: str) -> tuple[str | None, str]:
    """The leading qualifier and the rest. In "> ca. 300" the bound counts."""
    for sign, prefix in _PREFIXES:
        if match := prefix.match(text):
            inner, rest = _split_qualifier(text[match.end() :])
            return (inner or sign) if sign == "~" else sign, rest
    return None, text


def _read_numbers(text: str, grouped: bool) -> tuple[Figure, str]:
    """The number, range or number with its error at the start of ``text``, and what follows it."""
    match = _NUMBER.match(text)
    if match is None:
        raise CellError(NOT_A_NUMBER, "is not a number")
    first = _number(match, grouped)
    if concise := re.match(r"\((\d{1,2})\)", text[match.end() :]):
        places = len(re.split("[.,]", match[0] + ".")[1])
        error = int(concise[1]) / 10**places if first.power is None else None
        rest = text[match.end() + concise.end() :]
        return Figure(first.value, error=error), rest
    link = _LINK.match(text, match.end())
    other = _NUMBER.match(text, link.end()) if link else None
    if link is None or other is None:
        return Figure(first.value), text[match.end() :]
    second, rest = _number(other, grouped), text[other.end() :].strip()
    if link["link"][0] in "±+":
        if rest.startswith("%") and not link["unit"]:
            return Figure(first.value, notes=(f"± {other[0]}%",)), rest
        figure = _with_error(first, second)
    else:
        figure = _range(first, second, link[0])
    return figure, _common_unit(link["unit"], rest)


def _common_unit(first: str | None, rest: str) -> str:
    """The tail of "130 °C - 136 °C", whose two numbers must be in one unit."""
    if first is None or rest.replace(" ", "").startswith(first.replace(" ", "")):
        return rest
    if not rest or _NOTE.fullmatch(rest):
        return f"{first} {rest}"
    raise CellError(AMBIGUOUS, "gives its two numbers in different units; use one")


def _is_doubtful(number: re.Match[str]) -> bool:
    return bool(_DOUBTFUL.fullmatch(number["digits"] or "")) and not (number["exponent"] or number["times"])


def _number(match: re.Match[str], grouped: bool) -> _Number:
    sign = -1.0 if match["sign"] == "-" else 1.0
    power = match["bare"] or match["exponent"] or match["times"]
    if match["bare"]:
        mantissa = 1.0
    elif grouped and _is_doubtful(match):
        mantissa = float(re.sub("[.,]", "", match["digits"]))
    else:
        mantissa = _digits_value(match["digits"].rstrip("."))
    return _Number(sign * mantissa, float(power.strip("(){}")) if power else None, bool(match["times"]))


def _digits_value(digits: str) -> float:
    """The value of digits whose marks speak for themselves: a single mark is decimal."""
    if re.fullmatch(r"\d{3} [1-9]\d\d([.,]\d+)?", digits):
        raise CellError(AMBIGUOUS, "may be one number or two; remove the space, or give each its own row")
    digits = re.sub("[ ']", "", digits)
    marks = re.findall("[.,]", digits)
    if len(marks) > 1:
        group, decimal = marks[0], "," if marks[0] == "." else "."
        if not re.fullmatch(rf"[1-9]\d{{0,2}}(\{group}\d{{3}})+(\{decimal}\d+)?", digits):
            raise CellError(AMBIGUOUS, "holds several numbers or misplaced separators; give each value its own row")
        digits = digits.replace(group, "")
    return float(digits.replace(",", "."))


def _may_share_power(first: _Number, second: _Number) -> bool:
    return first.power is None and second.power is not None


def _with_error(value: _Number, error: _Number) -> Figure:
    if _may_share_power(value, error) and abs(error.mantissa) < abs(value.mantissa):
        if error.value > abs(value.value):
            value = replace(value, power=error.power)
        elif error.times_ten:
            raise CellError(AMBIGUOUS, "has a power of ten that may apply to both numbers; write (a ± b)×10^n")
    return Figure(value.value, error=abs(error.value))


def _range(first: _Number, second: _Number, link: str) -> Figure:
    if _may_share_power(first, second) and 0 < first.mantissa < second.mantissa:
        if not second.times_ten:
            raise CellError(AMBIGUOUS, "has a power of ten that may apply to both ends; write it on each")
        first = replace(first, power=second.power)
    if link == "-" and first.value < 0 < second.value < -first.value:
        raise CellError(AMBIGUOUS, "may end above or below zero; write the range with 'to'")
    if "-" in link and first.value >= second.value >= 0:
        raise CellError(AMBIGUOUS, "is not a rising range; write the lower end first, or a power as 10^-n")
    low, high = sorted((first.value, second.value))
    return Figure(low, high, qualifier="range")


def _scaled(figure: Figure, factor: float) -> Figure:
    high, error = (None if number is None else number * factor for number in (figure.high, figure.error))
    return replace(figure, value=figure.value * factor, high=high, error=error)


def _with_tail(figure: Figure, tail: str) -> Figure:
    """Add the unit, notes and trailing qualifier that follow the numbers."""
    notes, qualifier = list(figure.notes), figure.qualifier
    while True:
        if suffix := next((suffix for suffix in _SUFFIXES if tail.lower().endswith(suffix)), None):
            qualifier, tail = _SUFFIXES[suffix], tail[: -len(suffix)].strip()
        elif note := _NOTE.search(tail):
            notes.insert(0, (note["at"] or note["aside"] or note[0]).strip())
            tail = tail[: note.start()].strip()
        else:
            break
    if re.search(r"^([/&:]|and|or)? ?[-+]?[.,]?\d|[,;] ?-?\d", tail) and not tail.startswith("1/"):
        raise CellError(AMBIGUOUS, "holds several numbers; give each value its own row")
    if tail and not re.match(r"[^\W\d]|[°%‰/(]|1/", tail):
        raise CellError(NOT_A_NUMBER, "is not a number")
    return replace(figure, qualifier=qualifier, unit=tail or None, notes=tuple(notes))
