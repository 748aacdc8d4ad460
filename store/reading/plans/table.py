"""Planning one table: which columns hold properties, and how their cells are read."""

import logging
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import is_missing, shorten, squash
from unipoly_store.reading.cells.units import conversion, is_unit
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.columns.conditions import measure_sample
from unipoly_store.reading.columns.roles import assign_roles, renamed
from unipoly_store.reading.headers.parsing import Header, parse_header
from unipoly_store.reading.plans.census import take_census
from unipoly_store.reading.plans.polymers.reader import PolymerReader
from unipoly_store.reading.rows import ColumnPlan
from unipoly_store.reading.tables.layout import Table
from unipoly_store.reading.values.measure import Measure, NumberStyle
from unipoly_store.reading.values.resolve import Resolver, Series
from unipoly_store.reading.values.survey import Probe, Tally, survey
from unipoly_store.schemas.properties import BUILTIN, RESERVED_NAMES

logger = logging.getLogger(__name__)

_SHOWN_ROLES = {"property": "property name", "measured": "property", "alias": "name", "type": "kind"}
_Tallies = dict[str, dict[str, Tally]]  # By the row's property label, then by its unit entry.


@dataclass
class ValueColumn:
    """A column of values, the columns that describe them, and a measure for each (label, unit entry) of its rows.

    A label that the user chose to ignore has None.
    """

    column: Column
    label: int | None
    companions: list[Column]
    measures: dict[tuple[str, str], Measure | None] = field(default_factory=dict)

    def companion(self, role: str) -> int | None:
        """The index of its unit, error or qualifier column."""
        return next((column.index for column in self.companions if column.role == role), None)


@dataclass(frozen=True)
class TablePlan:
    """How a table's rows are read, and the same in words."""

    table: Table
    columns: list[Column]
    values: list[ValueColumn]
    description: list[ColumnPlan]
    polymers: PolymerReader
    questions: list[str]


def plan_structures(table: Table, resolver: Resolver, notes: list[tuple[str, str]]) -> TablePlan:
    """A plan that reads no values, and conditions only if the options ask for them."""
    options = resolver.options
    columns, composition = assign_roles(table, options, resolver.is_known)
    for column in columns:
        if column.role in ("measured", "value", "property") or column.owner is not None:
            column.role, column.owner = "metadata", None
        if column.role != "condition" or not options.with_conditions:
            column.spelling = None
    if not table.heading and table.sheet.headers is None and len(columns) == 2 and not columns[1].chosen:
        columns[1].role = "name"
    polymers = PolymerReader(table, columns, composition, notes)
    questions = take_census(table, columns, polymers, options, notes)
    return TablePlan(table, columns, [], [_describe(column, columns) for column in columns], polymers, questions)


def plan_table(table: Table, resolver: Resolver, title: str, notes: list[tuple[str, str]]) -> TablePlan:
    """Survey the table and settle every property in it. A generic header takes its name from ``title``."""
    columns, composition = assign_roles(table, resolver.options, resolver.is_known)
    surveyed = table.with_parts([column.index for column in columns if column.part])
    values, tallies = _find_values(surveyed, columns, resolver, title)
    if not values and measure_sample(columns):
        values, tallies = _find_values(surveyed, columns, resolver, title)
    polymers = PolymerReader(table, columns, composition, notes)
    questions = take_census(table, columns, polymers, resolver.options, notes)
    table_marks = _marks([tally for value in values for tally in _flat(tallies[value.column.index])])
    has_pid = any(squash(column.text) == "pid" for column in columns)
    described: dict[int, list[ColumnPlan]] = defaultdict(list)
    for value in values:
        for label, by_unit in tallies[value.column.index].items():
            header = _series_header(value, label, table.place, resolver)
            if header is None:
                value.measures |= {(label, entry): None for entry in by_unit if not is_missing(label)}
                continue
            style = NumberStyle.shown_by(_marks(list(by_unit.values())), table_marks)
            series = Series(table.place, label or value.column.label, header, by_unit, style, has_pid)
            try:
                described[value.column.index].append(_resolve(series, value, resolver))
            except UnipolyError as error:
                questions.append(str(error))
    description = [plan for column in columns for plan in described[column.index] or [_describe(column, columns)]]
    return TablePlan(table, columns, values, description, polymers, questions)


def _find_values(
    table: Table, columns: list[Column], resolver: Resolver, title: str
) -> tuple[list[ValueColumn], dict[int, _Tallies]]:
    candidates = _candidates(columns, title)
    tallies: dict[int, _Tallies] = defaultdict(lambda: defaultdict(dict))
    for (index, label, entry), tally in survey(table, [_probe(candidate) for candidate in candidates]).items():
        tallies[index][label][entry] = tally
    return [
        value for value in candidates if _holds_values(value, tallies[value.column.index], table, resolver)
    ], tallies


def _candidates(columns: list[Column], title: str) -> list[ValueColumn]:
    label = next((column.index for column in columns if column.role == "property"), None)
    generic = [column for column in columns if column.role == "value"]
    if label is None and len(generic) == 1:
        name = re.sub(r"^smi(les)?[_-]|[_ -](data(set)?|train|test|val|valid)$", "", title, flags=re.IGNORECASE)
        generic[0].header = _combined(parse_header(name), generic[0].header)
        generic[0].note = "named after the file"
    owned: dict[int | None, list[Column]] = defaultdict(list)
    for column in columns:
        owned[column.owner].append(column)
    candidates = []
    for column in columns:
        if column.role in ("measured", "value"):
            companions = owned[column.index]
            for other in companions:
                if other.role == "error" and not _same_unit(other.header.unit, column.header.unit):
                    other.role = "condition"
            candidates.append(ValueColumn(column, label if column.role == "value" else None, companions))
    return candidates


def _same_unit(error: str | None, value: str | None) -> bool:
    if error is None or value is None:
        return error is None
    converter = conversion(error, value)
    return converter is not None and converter.scale == 1


def _combined(named: Header, column: Header) -> Header:
    """A label or file name, completed by what the header of its value column says."""
    unit = column.unit if named.unit is None else named.unit
    return Header(named.name or column.name, unit, named.log, column.conditions | named.conditions)


def _probe(value: ValueColumn) -> Probe:
    may_infer = value.column.header.unit is None and (value.label is not None or value.column.header.name in BUILTIN)
    return Probe(value.column.index, value.label, value.companion("unit"), may_infer)


def _flat(tallies: _Tallies) -> list[Tally]:
    return [tally for by_unit in tallies.values() for tally in by_unit.values()]


def _marks(tallies: list[Tally]) -> set[str]:
    return {mark for tally in tallies for mark in tally.marks}


def _holds_values(value: ValueColumn, tallies: _Tallies, table: Table, resolver: Resolver) -> bool:
    """Whether the column is a property's. If not, it and its companions become metadata."""
    column = value.column
    numbers = sum(tally.numbers for tally in _flat(tallies))
    others = sum(tally.others for tally in _flat(tallies))
    if column.chosen or value.label is not None or resolver.is_known(column.header.name):
        return True
    if column.text and (numbers >= others or is_unit(column.header.unit or "")) and numbers + others:
        return True
    for demoted in (column, *value.companions):
        demoted.role, demoted.owner, demoted.note, demoted.spelling = "metadata", None, None, None
    if not column.text:
        _place_unnamed(column, numbers > others, table)
    elif numbers:
        column.note = "mostly text; to read its numbers, use --column HEADER=NAME"
        logger.warning("%s: %s is kept as metadata: %s.", table.place, shorten(column.text), column.note)
    return False


def _place_unnamed(column: Column, is_numeric: bool, table: Table) -> None:
    """A column without a header is a list's names, a row index, or numbers that the user has to explain."""
    if not any(table.headers) and len(table.headers) == 2 and (table.sheet.separator in (" ", "\t") or not is_numeric):
        column.role = "id" if is_numeric else "name"
    if not is_numeric or column.index == 0:
        return
    position = column.index + 1
    advice = f"column {position} holds numbers but has no header. Name it, as in --column {position}=tg"
    if not any(table.headers) and column.role != "id":
        raise UnipolyError(f"{table.place}: {advice}, or use --column {position}=ignore.")
    logger.warning("%s: %s, to read it as a property.", table.place, advice)


def _series_header(value: ValueColumn, label: str, place: str, resolver: Resolver) -> Header | None:
    """What a series measures, or None for rows of a long table with no label or an ignored one."""
    header = value.column.header
    if value.label is not None:
        choice = resolver.options.column(label)
        if is_missing(label) or choice == "ignore":
            return None
        header = _combined(parse_header(label), header)
        header = header if choice is None else renamed(header, choice, place)
    if header.name in RESERVED_NAMES:
        return replace(header, name=f"{header.name}_value")
    return header


def _resolve(series: Series, value: ValueColumn, resolver: Resolver) -> ColumnPlan:
    measures, unit = resolver.resolve(series)
    label = "" if value.label is None else series.label
    value.measures |= {(label, entry): measure for entry, measure in measures.items()}
    stored = next(iter(measures.values())).prop.unit
    notes = [value.column.note, f"stored in {stored}" if stored else None]
    notes += [f"{name}: {condition}" for name, condition in series.header.conditions.items()]
    header = f"{value.column.label}: {label}" if label else value.column.label
    return ColumnPlan(header, "property", series.name, unit, "; ".join(filter(None, notes)) or None)


def _describe(column: Column, columns: list[Column]) -> ColumnPlan:
    role = column.part or _SHOWN_ROLES.get(column.role, column.role)
    note = column.note if column.owner is None else f"of {columns[column.owner].label}"
    if column.spelling is not None:
        return ColumnPlan(column.label, role, column.spelling.name, column.spelling.unit, note)
    is_keyed = role in ("condition", "id", "metadata", "synthesis", "property")
    return ColumnPlan(column.label, role, column.key if is_keyed else None, note=note)
