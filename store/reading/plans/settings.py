"""Settling the units of a table's conditions, and giving each value its setting."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.spellings import standard_spelling
from unipoly_store.reading.cells.text import is_missing, shorten
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.conditions.entries import spell_key
from unipoly_store.reading.conditions.spelling import Spelling
from unipoly_store.reading.conditions.survey import settle
from unipoly_store.reading.conditions.typed import typed_values
from unipoly_store.reading.conditions.units import stored_number
from unipoly_store.reading.options import Options, typed_option
from unipoly_store.schemas.settings import ConditionValue, Setting, as_setting

_UNSTATED = "unknown"
_MANY_ROWS = 10
_MOST_KEPT = 50_000
_EXAMPLES = {"K": ("C", "K"), "g/mol": ("g/mol", "kg/mol"), "MPa": ("bar", "MPa"), "%": ("%", "fraction")}
_EXAMPLES |= {"Hz": ("Hz", "rad/s"), "s": ("s", "h"), "µm": ("um", "nm"), "K/min": ("K/min", "K/s")}


def needs_cells(column: Column) -> bool:
    """Whether the column is a condition whose reading depends on all of its cells."""
    return column.spelling is not None and (
        not column.spelling.condition or column.spelling.condition.type != "category"
    )


def settle_column(column: Column, cells: Collection[str], rows: int, options: Options) -> str | None:
    """Complete a condition's spelling, and say how its unit was found. Raises ``UnipolyError`` if it must be asked.

    ``cells`` are the different ones that no unit column explains, and ``rows`` counts the table's. One bare number
    throughout a table tells no rows apart, so it is kept without a unit.
    """
    assert column.spelling is not None
    spelling, origin = _with_option(column, column.spelling, options)
    settled = settle(spelling, cells)
    column.spelling = spelling = settled.spelling if origin != _UNSTATED else replace(settled.spelling, unit=None)
    condition = spelling.condition
    if (
        spelling.unit is not None
        and condition
        and condition.unit
        and not stored_number(spelling.name, 1, spelling.unit)
    ):
        raise UnipolyError(
            f"{shorten(column.label)} is in {shorten(spelling.unit)}, which is no unit of {spelling.name}. Correct it "
            f"with --unit {spelling.name}=UNIT, or rename it with --column {typed_option(column.label, 'NAME')}."
        )
    if spelling.unit is not None:
        origin = f"inferred from {settled.reason}" if settled.reason else origin
        return f"{_shown(spelling.unit)}, {origin}"
    if not settled.bare or condition is None:
        return None
    if origin == _UNSTATED or (len(settled.bare) == 1 and rows >= _MANY_ROWS):
        return f"no unit stated, so kept as a bare number; give one with --unit {spelling.name}=UNIT"
    examples = " or ".join(f"--unit {spelling.name}={unit}" for unit in _EXAMPLES.get(condition.unit or "", ("UNIT",)))
    raise UnipolyError(f"{shorten(column.label)} has no unit, and several fit its values. Say which with {examples}.")


def _shown(unit: str) -> str:
    """A share keeps its basis, which the standard spelling would drop."""
    return unit if "%" in unit or "fraction" in unit else standard_spelling(unit) or "a pure number"


def _with_option(column: Column, spelling: Spelling, options: Options) -> tuple[Spelling, str]:
    """As for a property, --unit fills a gap, and corrects a header only if it fills none in the whole call."""
    key = options.unit_key(column.label, spelling.name) or options.unit_key(column.key, spelling.name)
    if key is None:
        return spelling, "from the header"
    given = options.units[key]
    stated = spelling.unit and stored_number(spelling.name, 1, spelling.unit)
    if not stated:
        options.filling.add(key)
    elif stated == stored_number(spelling.name, 1, given):
        return spelling, "from the header"
    else:
        options.contradicted.add(key)
        if key not in options.overriding:
            return spelling, "from the header"
    return (spelling, _UNSTATED) if given.lower() == _UNSTATED else (replace(spelling, unit=given), "from --unit")


class SettingReader:
    """Reads the setting that some condition columns state."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self._columns = sorted((each for each in columns if each.spelling), key=_precedence)
        indices = [at for each in self._columns for at in (each.index, each.units) if at is not None]
        self._key: Callable[[list[str]], object] = itemgetter(*indices) if indices else len
        self._settings: dict[object, Setting] = {}

    def read(self, cells: list[str]) -> Setting:
        key = self._key(cells)
        if (setting := self._settings.get(key)) is None:
            if len(self._settings) >= _MOST_KEPT:
                self._settings.clear()
            setting = self._settings[key] = _latest(value for each in self._columns for value in _values(each, cells))
        return setting


def _precedence(column: Column) -> tuple[bool, bool, bool]:
    """A value's own column overrides the row's, any column overrides free text, and a SMILES overrides a name."""
    return column.owner is not None, "condition" not in column.key, "smiles" in column.text.lower()


def _values(column: Column, cells: list[str]) -> tuple[ConditionValue, ...]:
    assert column.spelling is not None
    has_unit = column.units is not None and not is_missing(cells[column.units])
    spelling = replace(column.spelling, unit=cells[column.units or 0]) if has_unit else column.spelling
    return typed_values(spelling, cells[column.index])


def with_degree(setting: Setting, degree: float) -> Setting:
    """A setting with the degree of polymerisation that a structure gives, unless a column gives one."""
    return _latest([ConditionValue("dp", degree, ""), *setting])


def with_own_conditions(setting: Setting, shared: dict[str, str], own: dict[str, str]) -> Setting:
    """A row's setting, with what a value's header and cell add to the ``shared`` conditions. Theirs come first."""
    added = [(key, text, shared.get(key)) for key, text in own.items() if shared.get(key) != text]
    return _with_entries(setting, tuple(added)) if added else setting


@lru_cache(maxsize=16_384)
def _with_entries(setting: Setting, added: tuple[tuple[str, str, str | None], ...]) -> Setting:
    entries = [(spell_key(key), text.removeprefix(f"{before}; ")) for key, text, before in added]
    return _latest(
        [*setting, *(value for spelling, text in entries if spelling for value in typed_values(spelling, text))]
    )


def _latest(values: Iterable[ConditionValue]) -> Setting:
    return as_setting({value.name: value for value in values}.values())
