"""Reading ``--want``, ``--maximize`` and ``--minimize``."""

import logging
import math
import re
from collections.abc import Sequence
from difflib import get_close_matches

from unipoly.deciding.goal import Goal, Want
from unipoly.errors import UnipolyError
from unipoly_store.deciding.options import Texts
from unipoly_store.learning import saved
from unipoly_store.learning.built_in import estimated_properties
from unipoly_store.reading.cells.quantities import read_quantity, split_quantity
from unipoly_store.reading.cells.text import shorten
from unipoly_store.reading.cells.units import conversion
from unipoly_store.schemas.differences import is_difference
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)

SA_SCORE = "sa_score"

_LONGEST = 300
_FORMS = "Write it as in 'tg > 200 C', '80 C < tg < 120 C', 'tg = 20 C ± 5' or 'fluorine-free'."
_SIGNS = {"≥": ">=", "⩾": ">=", "=>": ">=", "≤": "<=", "⩽": "<=", "=<": "<=", "==": "=", "≈": "=", "−": "-"}
_COMPARISON = re.compile(r"\s*([<>]=?|=)\s*")
_BETWEEN = re.compile(r"\s(?:between|from)\s(.+?)\s(?:and|to)\s", re.IGNORECASE)
_TOLERANCE = re.compile(r"±|\+ ?/? ?-")
_RANGE = re.compile(r"\s*(?:\.{2,3}|\bto\b|–|(?<=[\dCKF%]) ?-(?= ?-?[\d.]))\s*")
_NUMBER = re.compile(r"[-+]? ?\.?\d[\d.,]*(?![\d.,]*-[^\W\d])")  # Not the start of 2-ethylhexyl acrylate.
_COLDEST = 120.0  # In K. Hardly a polymer has a transition below it.
_NO_CHOICE = 100.0  # A lower limit within this of the coldest would keep almost every polymer.


def listed(texts: Texts) -> list[str]:
    """One text, several or none."""
    return [texts] if isinstance(texts, str) else list(texts or [])


def read_goal(
    state: State, want: Texts, maximize: Texts, minimize: Texts, strict: bool = False
) -> tuple[Goal, list[str]]:
    """The goal, and the structure terms that wants such as "fluorine-free" rule out.

    A name that is no property stays as it was typed, since it may be a column of the candidates. A bare temperature
    is in K, unless it is more likely in °C or reading is ``strict``: then it is an error.
    """
    wants: list[Want] = []
    excluded: list[str] = []
    for text in listed(want):
        if len(text) > _LONGEST:
            raise UnipolyError(f"A --want may have {_LONGEST} characters. Give one condition in each.")
        plain = re.sub("|".join(_SIGNS), lambda sign: _SIGNS[sign[0]], " ".join(text.split()))
        plain = _BETWEEN.sub(r" = \1 to ", plain)
        parts = re.split(r"(?i) and |; |, (?=\D)", plain) if _COMPARISON.search(plain) else [plain]
        for part in parts:
            if _COMPARISON.search(part):
                wants.append(_want(state, part, part if parts[1:] else text.strip(), strict))
            else:
                excluded += _ruled_out(state, part)
    higher, lower = ([_name(state, name) for name in listed(names)] for names in (maximize, minimize))
    if both := set(higher) & set(lower):
        raise UnipolyError(f"{min(both)} cannot be both maximised and minimised. Leave one out.")
    goal = Goal(tuple(wants), dict.fromkeys(higher, 1) | dict.fromkeys(lower, -1))
    for name in goal.names:
        if goal.limits(name)[0] > goal.limits(name)[1]:
            texts = " and ".join(f"'{each.text}'" for each in wants if each.name == name)
            raise UnipolyError(f"No value of {name} can meet {texts}. Check the limits and their units.")
    return goal, excluded


def unknown_name(state: State, name: str, columns: Sequence[str] = ()) -> UnipolyError:
    """The error for a name that is neither a property nor a column."""
    close = get_close_matches(name.lower(), [*state.catalog.properties, SA_SCORE, *columns], n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    also = f" The candidates' own numbers: {', '.join(columns)}." if columns else ""
    return UnipolyError(f"There is no property {shorten(name)}.{hint} {what_exists(state)}{also}")


def what_exists(state: State) -> str:
    """The properties that can be wanted, with their units."""
    known = dict(estimated_properties()) | state.catalog.properties
    ready = dict.fromkeys([*(card.property for card in saved.read_cards(state)), *estimated_properties()])
    waiting = sorted(state.properties_in("reports") - ready.keys())

    def with_units(names: Sequence[str]) -> str:
        return ", ".join(f"{name} ({known[name].unit})" if known[name].unit else name for name in names)

    later = f" After 'train' also: {with_units(waiting)}." if waiting else ""
    return f"These can be wanted: {with_units([name for name in ready if name in known])} and {SA_SCORE}.{later}"


def in_typed_unit(value: float, entry: Property, unit: str | None) -> str:
    """A stored value in words, in the unit in which the user asked for it."""
    converter = conversion(entry.unit, unit, is_difference(entry.name)) if unit and entry.unit else None
    shown = {"C": "°C", "F": "°F"}.get(unit or "", unit) if converter else entry.unit
    return f"{converter.value(value) if converter else value:.4g} {shown or ''}".strip()


def _entry(state: State, name: str) -> Property | None:
    try:
        return state.find_property(name.removeprefix("predicted_"))
    except UnipolyError:
        return None


def _name(state: State, text: str) -> str:
    entry = _entry(state, text := text.strip())
    return entry.name if entry else SA_SCORE if text.lower() == SA_SCORE else text


def _ruled_out(state: State, text: str) -> tuple[str, ...]:
    from unipoly_store.search.negation import read_query

    query = read_query(text)
    if not query.structures or query.words or query.wanted != "polymer":
        raise UnipolyError(f"The want {shorten(text)} cannot be read. {_FORMS} {what_exists(state)}")
    return query.structures


def _want(state: State, plain: str, text: str, strict: bool) -> Want:
    terms = _COMPARISON.split(plain.strip())
    signs = terms[1::2]
    if len(terms) == 3 and _NUMBER.match(terms[0]) and not _NUMBER.match(terms[2]):
        terms = [terms[2], terms[1].translate(str.maketrans("<>", "><")), terms[0]]
    is_chain = len(terms) == 5 and signs[0][0] == signs[1][0] != "="
    if not all(terms) or not (is_chain or len(terms) == 3):
        raise UnipolyError(f"The want {shorten(text)} cannot be read. {_FORMS} {what_exists(state)}")
    name = _name(state, terms[2 if is_chain else 0])
    reader = _Limits(_entry(state, name), name, text, strict)
    try:
        if is_chain:
            low, high = reader.pair(*terms[:: 4 if signs[0][0] == "<" else -4])
        elif terms[1] == "=":
            low, high = reader.around(terms[2])
        elif terms[1][0] == ">":
            low = reader.one(terms[2], is_floor=True)
            low, high = low if "=" in terms[1] else math.nextafter(low, math.inf), math.inf
        else:
            high = reader.one(terms[2])
            low, high = -math.inf, high if "=" in terms[1] else math.nextafter(high, -math.inf)
    except UnipolyError as error:
        raise UnipolyError(f"{error} {what_exists(state)}") from error
    if reader.entry.unit == "K" and reader.unit is None and not is_difference(name):
        logger.info("'%s' is taken in K. For °C, write C after the number.", text)
    return Want(text, name, low, high, reader.unit)


class _Limits:
    """Reads the numbers of one want. One that lacks a unit takes that of the other, which is kept as ``unit``."""

    def __init__(self, entry: Property | None, name: str, text: str, strict: bool) -> None:
        self.entry, self._is_given = entry or Property(name, None), entry is None
        self._text, self._strict = text, strict
        self.unit: str | None = None

    def one(self, text: str, *, is_floor: bool = False, difference: bool = False) -> float:
        number, unit = split_quantity(text, self.entry.name)
        self.unit = self.unit or unit
        if self._is_given:
            return number
        coldest = self.entry.usual[0] if self.entry.usual else _COLDEST
        is_bare_temperature = self.entry.unit == "K" and not (self.unit or difference or is_difference(self.entry.name))
        if is_bare_temperature and (self._strict or number < coldest + _NO_CHOICE * is_floor):
            raise UnipolyError(
                f"The want '{self._text}' has no unit, and {number:g} K is {number - 273.15:.0f} °C. "
                f"Write {number:g} C or {number:g} K."
            )
        return read_quantity(text, self.entry.name, self.entry.unit, difference=difference, bare=self.unit)

    def pair(self, low: str, high: str) -> tuple[float, float]:
        self.unit = split_quantity(high, self.entry.name)[1] or split_quantity(low, self.entry.name)[1]
        return self.one(low), self.one(high)

    def around(self, text: str) -> tuple[float, float]:
        """A range, or a value with its tolerance. Only a candidate's own number can be wanted exactly."""
        if len(parts := _TOLERANCE.split(text)) == 2:
            own, (size, other) = split_quantity(parts[0], self.entry.name)[1], split_quantity(parts[1], self.entry.name)
            is_share = other == "%" and self.entry.unit not in ("%", "K") and own != "%"
            self.unit = own or (None if is_share else other)
            centre = self.one(parts[0])
            reach = abs(centre * size / 100 if is_share else self.one(parts[1], difference=True))
            return centre - reach, centre + reach
        if len(parts := _RANGE.split(text, maxsplit=1)) == 2:
            low, high = sorted(self.pair(*parts))
            return low, high
        if self._is_given:
            return self.one(text), self.one(text)
        raise UnipolyError(
            f"No prediction is exactly {shorten(text)}. Say how near it must be, as in '{self._text} ± 5'."
        )
