"""Streaming a planned table as rows."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from unipoly_store.reading.cells.conditions import add_condition
from unipoly_store.reading.cells.numbers import PLAIN_NUMBER, CellError
from unipoly_store.reading.cells.text import is_missing, shorten, tidy
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.formats.sheet import Damaged
from unipoly_store.reading.plans.settings import SettingReader, with_degree, with_own_conditions
from unipoly_store.reading.plans.table import TablePlan, ValueColumn
from unipoly_store.reading.rows import BadCell, Row

DAMAGED = "damaged row"
_LONGEST_CAPTION = 20_000

_Labels = list[tuple[int, str, str | None]]  # Each column's index, key and unit.


class RowReader:
    """Reads a table's rows. ``sheet`` is what they give as their sheet."""

    def __init__(self, plan: TablePlan, sheet: str | None) -> None:
        self._table = plan.table
        self._sheet = sheet
        shared = [column for column in plan.columns if column.owner is None]

        def having(*roles: str) -> list[Column]:
            return [column for role in roles for column in shared if column.role == role]

        self._names = having("name", "alias")
        self._classes = having("class")
        self._captions = having("caption")
        self._synthesis = _labels(having("synthesis"))
        self._conditions = _labels(having("condition", "id", "class", "type", "composition"))
        self._metadata = _labels(having("metadata", "id"))
        self._has_facts = bool(self._names or self._classes or self._captions or self._synthesis)
        self._polymers = plan.polymers
        settings = [column for column in shared if column.spelling]
        self._settings = SettingReader(settings)
        self._values = [_ValueReader(value, settings) for value in plan.values]

    def __iter__(self) -> Iterator[Row]:
        for number, cells in self._table.body():
            row = Row(number, cells[self._table.structure], sheet=self._sheet, cells=cells)
            if isinstance(cells, Damaged):
                row.set_aside, row.set_aside_cause = cells.reason, DAMAGED
            else:
                self._fill(row, cells)
            yield row

    def _fill(self, row: Row, cells: list[str]) -> None:
        if self._has_facts:
            self._add_facts(row, cells)
        self._polymers.read(row, cells)
        row.setting = self._settings.read(cells)
        if row.statement is not None and row.statement.degree:
            row.setting = with_degree(row.setting, row.statement.degree)
        conditions = _labelled(self._conditions, cells)
        row.metadata = _labelled(self._metadata, cells)
        if row.structure:
            for value in self._values:
                value.read(row, cells, conditions)
        if not row.readings:
            row.metadata |= conditions

    def _add_facts(self, row: Row, cells: list[str]) -> None:
        if self._names:
            names = (name for column in self._names for name in _names(cells[column.index], column.role == "alias"))
            row.names = tuple(dict.fromkeys(names))
        for column in self._classes:
            row.polymer_class = row.polymer_class or _class_name(cells[column.index])
        for column in self._captions:
            if len(caption := cells[column.index]) > _LONGEST_CAPTION:
                reason = f"{column.label} has {len(caption):,} characters, and a caption may have {_LONGEST_CAPTION:,}"
                row.bad_cells.append(BadCell(column.label, None, caption[:200], "caption too long", reason))
            elif row.caption is None and not is_missing(caption):
                row.caption = caption
        if self._synthesis:
            facts = _labelled(self._synthesis, cells).items()
            row.synthesis = {key.removeprefix("synthesis_reaction_"): fact for key, fact in facts}


class _ValueReader:
    """Reads one column of values with its companions."""

    def __init__(self, value: ValueColumn, settings: list[Column]) -> None:
        self._column = value.column
        self._measures = value.measures
        self._label = value.label
        self._unit, self._error, self._qualifier = map(value.companion, ("unit", "error", "qualifier"))
        self._conditions = _labels(column for column in value.companions if column.role == "condition")
        has_own = any(column.spelling for column in value.companions)
        self._settings = SettingReader([*settings, *value.companions]) if has_own else None

    def read(self, row: Row, cells: list[str], conditions: dict[str, str]) -> None:
        cell = cells[self._column.index]
        if not cell or (not cell[-1].isdigit() and is_missing(cell)):
            return
        label = "" if self._label is None else cells[self._label]
        key = (label, "" if self._unit is None else cells[self._unit])
        if key not in self._measures:
            reason = f"{self._column.label}: {shorten(cell)} has no property name beside it"
            row.bad_cells.append(BadCell(self._column.label, None, str(cell), "no property", reason))
            return
        measure = self._measures[key]
        if measure is None:
            return
        if self._conditions:
            conditions = conditions | _labelled(self._conditions, cells)
        if self._qualifier is not None and not is_missing(sign := cells[self._qualifier].strip("'")):
            cell = cell if sign in ("=", "range") else f"{sign} {cell}"
        error = "" if self._error is None or is_missing(cells[self._error]) else cells[self._error]
        try:
            reading = measure.read(cell, conditions, error)
        except CellError as failure:
            reason = f"{label or self._column.label}: {shorten(cell)} {failure}"
            row.bad_cells.append(BadCell(self._column.label, measure.prop.name, str(cell), failure.cause, reason))
            return
        setting = row.setting if self._settings is None else self._settings.read(cells)
        is_shared = reading.conditions is conditions
        reading.setting = setting if is_shared else with_own_conditions(setting, conditions, reading.conditions)
        row.readings.append(reading)


def _labels(columns: Iterable[Column]) -> _Labels:
    return [(column.index, column.key, column.header.unit) for column in columns]


def _labelled(labels: _Labels, cells: list[str]) -> dict[str, str]:
    """The filled cells under their columns' keys. A bare number takes its header's unit."""
    found: dict[str, str] = {}
    for index, key, unit in labels:
        if not (cell := cells[index]):
            continue
        if cell[-1].isdigit():
            text = f"{cell} {unit}" if unit else str(tidy(cell))
        elif (text := _words(cell)) == "":
            continue
        if key in found:
            add_condition(found, key, text)
        else:
            found[key] = text
    return found


@lru_cache(maxsize=4096)
def _words(cell: str) -> str:
    """A cell's text, or none if it is missing. "none" is a tacticity, an atmosphere or a catalyst."""
    return "" if is_missing(cell) and cell.lower() != "none" else str(tidy(cell))


@lru_cache(maxsize=4096)
def _names(cell: str, is_list: bool) -> tuple[str, ...]:
    """The names in a cell. Commas belong to chemical names, so only ";" and "|" part a list. A number is no name."""
    parts = (tidy(part).strip() for part in (re.split(r"[;|]", cell) if is_list else [cell]))
    return tuple(part for part in parts if not is_missing(part) and not PLAIN_NUMBER.fullmatch(part))


@lru_cache(maxsize=4096)
def _class_name(cell: str) -> str | None:
    """The class in words. A numeric code says nothing to a reader, and stays among the conditions only."""
    if is_missing(cell) or PLAIN_NUMBER.fullmatch(cell) or cell.lower() in ("homopolymer", "homo"):
        return None
    return tidy(cell)
