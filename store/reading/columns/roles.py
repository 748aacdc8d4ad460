"""Giving each column a role, from the user's options and the headers."""

import re
from collections.abc import Callable
from dataclasses import replace

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import shorten, snake_case
from unipoly_store.reading.columns.column import ROLES, Column
from unipoly_store.reading.columns.companions import attach_companions
from unipoly_store.reading.columns.composition import Composition, find_composition
from unipoly_store.reading.columns.conditions import OF_SAMPLE, find_conditions, spell_conditions
from unipoly_store.reading.conditions.spelling import Spelling, spell_header
from unipoly_store.reading.headers.parsing import Header, parse_header
from unipoly_store.reading.headers.vocabulary import structure_rank, usual_role
from unipoly_store.reading.options import PART_ROLE, Options
from unipoly_store.reading.structures.monomers import Monomers
from unipoly_store.reading.tables.layout import Table
from unipoly_store.schemas.conditions import CONDITIONS
from unipoly_store.schemas.properties import BUILTIN, RESERVED_NAMES

_AS_PROPERTY = "property:"
_IN_DOMAIN = re.compile(r"predicted_(\w+)_in_domain")
_ASSUMED = re.compile(r"\w+=")
_OF_SHORTLISTS = ("probability", "pareto", "sa_score", "reason")
_ENDS_IN_UNIT = re.compile(r"(.*[^\W\d_])_(nm|um|mm|cm|angstrom|k?hz|bar|atm|psi)")


def assign_roles(
    table: Table, options: Options, is_property: Callable[[str], bool]
) -> tuple[list[Column], Composition]:
    """Every column of the table with the role that its header or an option gives it, and those of the composition.

    ``is_property`` tells the names of the properties that the store has.
    """
    columns = [_column(table, index, options) for index in range(len(table.headers))]
    _set_results_aside(table, columns)
    find_conditions(columns, is_property)
    composition = find_composition(table, columns, Monomers(options))
    _find_serial_number(table, columns, is_property)
    _split_trailing_units(columns, is_property)
    _pick_values(columns)
    _pair_long_table(columns, table.place)
    attach_companions(columns)
    spell_conditions(columns)
    return columns, composition


def renamed(header: Header, choice: str, place: str) -> Header:
    """The header under the property name that the user chose, which may come with a unit."""
    chosen = parse_header(choice)
    if not chosen.name or chosen.name in RESERVED_NAMES:
        raise UnipolyError(f"{place}: {shorten(choice)} cannot be a property's name. Choose another in --column.")
    plain = re.fullmatch(r"\w+", choice) and chosen.name not in BUILTIN
    if plain:
        chosen = Header(snake_case(choice))
    unit = header.unit if chosen.unit is None else chosen.unit
    return Header(chosen.name, unit, chosen.log or header.log, header.conditions | chosen.conditions)


def _column(table: Table, index: int, options: Options) -> Column:
    text = table.headers[index]
    header, choice = parse_header(text), options.column(text, index)
    if PART_ROLE.fullmatch(choice or ""):
        return Column(index, text, header, "smiles" if index == table.structure else "metadata", True, part=choice)
    if index == table.structure:
        return Column(index, text, header, "smiles", chosen=True)
    if choice == "smiles":
        raise UnipolyError(f"{table.place}: --column names two structure columns. Keep one.")
    if choice in ROLES:
        return Column(index, text, header, choice, chosen=True)
    if choice is not None and (spelling := _chosen_condition(text, choice)):
        named = replace(header, name=spelling.name, unit=header.unit or spelling.unit)
        return Column(index, text, named, "condition", chosen=True, spelling=spelling)
    if choice is not None:
        header = renamed(header, choice.removeprefix(_AS_PROPERTY), table.place)
        return Column(index, text, header, "measured", chosen=True)
    if text.strip() in ("±", "+/-"):
        return Column(index, text, replace(header, name="error"), "measured")
    role = None if header.name in BUILTIN else usual_role(text)
    if role is None and (structure_rank(text) or (text and not header.name)):
        role = "metadata"
    return Column(index, text, header, role or "measured")


def _chosen_condition(text: str, choice: str) -> Spelling | None:
    """The registered condition that an option names. Mn=mn, which would change nothing, asks for the property."""
    name = parse_header(choice).name
    own, chosen = spell_header(text), spell_header(choice)
    if name not in CONDITIONS or (own.name == name and any(name in names for names in OF_SAMPLE)):
        return None
    return replace(own, name=name, unit=own.unit if chosen.unit is None else chosen.unit)


def _set_results_aside(table: Table, columns: list[Column]) -> None:
    """In a table of our own predictions, to which a lab has added its values, only those values are measurements."""
    subjects = [match[1] for column in columns if (match := _IN_DOMAIN.fullmatch(column.text))]
    if not subjects:
        return
    words = [column.text.partition(" (")[0] for column in columns]
    predicted = tuple(f"predicted_{subject}" for subject in subjects)
    ours = {at for at, word in enumerate(words) if word.startswith(predicted) or word in _OF_SHORTLISTS}
    ours |= {  # Those that the predictions assumed. A lab's own column of that name reads otherwise.
        at
        for at, word in enumerate(words)
        if word == "conditions" and at > min(ours) and all(map(_ASSUMED.match, table.filled(at)))
    }
    repeated = {f"measured_{subject}" for subject in subjects}  # After our last column, it is one that the lab added.
    for column, word in zip(columns, words, strict=True):
        if not column.chosen and (column.index in ours or (word in repeated and column.index < max(ours))):
            column.role, column.chosen, column.key, column.note = "metadata", True, word, "a result, not a measurement"


def _find_serial_number(table: Table, columns: list[Column], is_property: Callable[[str], bool]) -> None:
    """A first column that counts the rows is an id, whatever its header."""
    first, cells = columns[0], table.filled(0)
    is_open = first.role == "measured" and first.text and not first.chosen and first.header.unit is None
    if is_open and not is_property(first.key) and len(cells) >= 3 and cells[0] in ("0", "1"):
        first.role = "id" if cells == [str(int(cells[0]) + row) for row in range(len(cells))] else first.role


def _split_trailing_units(columns: list[Column], is_property: Callable[[str], bool]) -> None:
    """Read rg_nm as rg in nm, unless the store has it under its whole name."""
    for column in columns:
        is_open = column.role == "measured" and not column.chosen and column.header.unit is None
        if (
            is_open
            and not is_property(column.key)
            and (match := _ENDS_IN_UNIT.fullmatch(column.key))
            and match[1] not in BUILTIN
        ):
            column.header = replace(column.header, name=match[1], unit=match[2].replace("hz", "Hz"))
            column.key = match[1]


def _pick_values(columns: list[Column]) -> None:
    """Where several headers are generic, "value" beats "y", "result" and "label", and "measurement" names it."""
    generic = [column for column in columns if column.role == "value"]
    sure = [column for column in generic if column.chosen] or [column for column in generic if "val" in column.key]
    has_labels = any(column.role == "property" for column in columns)
    for column in generic:
        if sure and column not in sure:
            column.role = "property" if column.key == "measurement" and not has_labels else "measured"


def _pair_long_table(columns: list[Column], place: str) -> None:
    """Keep one property column if there are values to go with it. A lone column of unknown name is those values."""
    labels = sorted((column for column in columns if column.role == "property"), key=lambda column: not column.chosen)
    for spare in labels[1:]:
        spare.role = "condition"
    if not labels or any(column.role == "value" for column in columns):
        return
    label = labels[0]
    unknown = [column for column in columns if column.role == "measured" and not column.chosen and column.text]
    if not label.chosen and (not label.key.startswith("prop") or all(column.key in BUILTIN for column in unknown)):
        label.role = "metadata"
    elif len(unknown) == 1:
        unknown[0].role = "value"
    else:
        raise UnipolyError(
            f"{place}: {shorten(label.label)} names properties, but it is unclear which column holds their values. "
            "Say so with --column HEADER=value."
        )
