"""A condition's text as a typed value in its stored unit."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.conditions import split_conditions
from unipoly_store.reading.cells.numbers import AMBIGUOUS, NOT_A_NUMBER, CellError, mark_evidence, parse_cell
from unipoly_store.reading.cells.text import is_missing, plain_signs, shorten
from unipoly_store.reading.conditions.spelling import Spelling, spell_header
from unipoly_store.reading.conditions.units import MOLAR_MASSES, stored_number
from unipoly_store.reading.conditions.words import category_text, molecule_text
from unipoly_store.schemas.settings import ConditionValue

_ROOM = re.compile(r"r\.?t\.?|room( temp(erature|\.)?)?|ambient", re.IGNORECASE)
_AT_ROOM = {"temperature": "298.15 K", "pressure": "1 atm"}
_FREE_TEXT = re.compile(r"\w*conditions?")
_LABELLED = re.compile(r"([^\W\d][\w .]*?) ?[:=;] ?([-+]?\d[^,;]*)")


def read_condition(name: str, text: str) -> ConditionValue:
    """The condition that a user sets. A bare number has the unit None, unless the condition is a pure number.

    >>> read_condition("Temp", "25C")
    ConditionValue(name='temperature', number=298.15, unit='K', text=None)
    """
    spelling = spell_header(name)
    condition = spelling.condition
    kind = "a name or SMILES" if condition and condition.type == "molecule" else "a value"
    if not spelling.name or not text.strip():
        raise UnipolyError(f"The condition {shorten(name)} needs {kind}, as in temperature=25C or solvent=CCO.")
    try:
        return _typed(spelling, text.strip()) or ConditionValue(spelling.name)
    except CellError as error:
        unit = f" with its unit, such as {condition.unit}" if condition and condition.unit else ""
        raise UnipolyError(f"{spelling.name}: {shorten(text)} {error}. Give one number{unit}.") from error


@lru_cache(maxsize=65_536)
def typed_values(spelling: Spelling, cell: str) -> tuple[ConditionValue, ...]:
    """What a cell states. One that cannot be read stays as text, so that it differs from every other setting."""
    if is_missing(cell) and (cell.lower() != "none" or spelling.name not in ("tacticity", "atmosphere")):
        return ()
    if _FREE_TEXT.fullmatch(spelling.name):
        return _in_free_text(spelling.name, cell)
    try:
        value = _typed(spelling, cell)
    except CellError:
        unit = f" {spelling.unit}" if spelling.unit and cell[-1].isdigit() else ""
        value = ConditionValue(spelling.name, text=category_text("", cell + unit))
    return () if value is None else (value,)


def _in_free_text(name: str, cell: str) -> tuple[ConditionValue, ...]:
    """The conditions in a text such as "10 K/min, N2" or "Temperature: 25 °C", and what is left of it."""
    values: list[ConditionValue] = []
    for match in _LABELLED.finditer(cell):
        spelling = spell_header(match[1])
        if spelling.condition and (found := typed_values(spelling, match[2].strip())) and found[0].unit is not None:
            values += found
            cell = cell.replace(match[0], "")
    stated, rest = split_conditions(plain_signs(cell))
    values += [value for key, text in stated.items() for value in typed_values(Spelling(key), text)]
    return (*values, ConditionValue(name, text=category_text(name, rest))) if rest else tuple(values)


def _typed(spelling: Spelling, cell: str) -> ConditionValue | None:
    name, condition = spelling.name, spelling.condition
    if (condition and condition.type == "molecule") or (spelling.smiles and not condition):
        text = molecule_text(name, cell, spelling.smiles)
        return None if text is None else ConditionValue(name, text=text)
    if condition and condition.type == "category":
        return ConditionValue(name, text=category_text(name, cell))
    if _ROOM.fullmatch(cell) and name in _AT_ROOM:
        spelling, cell = Spelling(name), _AT_ROOM[name]
    try:
        return _number(spelling, cell)
    except CellError:
        if condition:
            raise
        return ConditionValue(name, text=category_text(name, cell))


def _number(spelling: Spelling, cell: str) -> ConditionValue:
    """Where 1,234 could be either number, the one that the condition can have. No polymer has 52.000 g/mol."""
    marks = mark_evidence(cell)
    in_daltons = spelling.name in MOLAR_MASSES and spelling.unit in (None, "g/mol", "Da") and spelling.factor == 1
    if in_daltons and spelling.form == "linear" and cell[-1].isdigit():
        has_point = cell.find(".") in (1, 2) or (cell[-1] == "0" and not spelling.grouped)
        return _converted(spelling, cell, "?," in marks or has_point)
    if "?," not in marks or spelling.grouped is not None:
        return _converted(spelling, cell, "?," in marks and bool(spelling.grouped))
    readings, failure = [], CellError(AMBIGUOUS, "has a comma that may mark decimals or thousands")
    for grouped in (False, True):
        with suppress(CellError):
            readings.append(_converted(spelling, cell, grouped))
    if len(readings) == 2 and re.search(r"\d ?(g|Da)", cell) and spelling.name in MOLAR_MASSES:
        return readings[1]
    if len(readings) != 1:
        raise failure
    return readings[0]


def _converted(spelling: Spelling, cell: str, grouped: bool) -> ConditionValue:
    figure, condition = parse_cell(cell, grouped), spelling.condition
    if figure.qualifier not in (None, "~", "range"):
        raise CellError(NOT_A_NUMBER, "is a bound")
    if figure.unit is not None:
        spelling = replace(spelling, unit=figure.unit, form="linear", factor=1.0)
    number = _undone(spelling, figure.value if figure.high is None else (figure.value + figure.high) / 2)
    unit = "" if spelling.unit is None and condition and condition.unit == "" else spelling.unit
    if unit is None:
        return ConditionValue(spelling.name, number)
    stored = stored_number(spelling.name, number, unit)
    if stored is None and figure.unit is None and not (condition and condition.unit):
        stored = number, unit
    if stored is None:
        raise CellError("wrong unit", f"is in {shorten(unit)}, which is not known as a unit of {spelling.name}")
    if condition and not condition.possible[0] <= stored[0] <= condition.possible[1]:
        raise CellError("impossible value", "is physically impossible")
    return ConditionValue(spelling.name, *stored)


def _undone(spelling: Spelling, number: float) -> float:
    if spelling.form == "linear":
        return number * spelling.factor + 0.0
    if abs(number) > 300 if spelling.form == "log" else number == 0:
        raise CellError("impossible value", "is physically impossible")
    return math.pow(spelling.factor, number) if spelling.form == "log" else spelling.factor / number
