"""Telling which columns are conditions that values depend on, and under which names."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from unipoly.library.molecules import find_molecule
from unipoly_store.reading.cells.spellings import standard_spelling
from unipoly_store.reading.cells.text import snake_case
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.conditions.spelling import Spelling, spell_header
from unipoly_store.reading.conditions.units import MOLAR_MASSES, amount_unit
from unipoly_store.reading.headers.vocabulary import is_provenance
from unipoly_store.reading.structures.parts import read_part
from unipoly_store.schemas.conditions import CONDITIONS
from unipoly_store.schemas.properties import BUILTIN

# These describe a sample, and are as often the thing measured. A file with no other values gives the first it has.
OF_SAMPLE = (("crystallinity",), (*MOLAR_MASSES, "dp", "dispersity"))
_AMOUNTS = tuple(name for name, each in CONDITIONS.items() if each.type == "number" and each.unit is None)
_AMOUNT = re.compile(r"amount|loading|content|dosage|phr|(wt|weight|mol|vol)(_pct|_percent)?")
_OF_SOLUTION = re.compile(r"(polymer_)?((mole?|molar|weight|wt|mass|vol|volume)_?frac(tion)?|phi)(_of)?(_polymer)?")


def find_conditions(columns: list[Column], is_property: Callable[[str], bool]) -> None:
    """Make conditions of the columns that name registered ones, unless the store has them as properties."""
    for column in columns:
        if column.chosen or column.role not in ("measured", "condition", "metadata") or column.header.name in BUILTIN:
            continue
        spelling = spell_header(column.text)
        if spelling.condition and spelling.condition.type == "number" and is_property(column.header.name):
            column.role = "measured"
        elif spelling.condition:
            ends_in_unit = column.header.unit is None and spelling == Spelling(spelling.name, spelling.unit or "")
            if column.role == "measured" and ends_in_unit:
                column.header = replace(column.header, name=spelling.name, unit=standard_spelling(spelling.unit or ""))
                column.key = spelling.name
            column.role = "condition"
        elif column.header.name in ("p", "t") and column.role == "condition":
            column.role = "measured"  # Its unit shows that it is a permeability or a transmittance.
    for column, after in pairwise(columns):
        _describe_condition(column, after, columns)


def _describe_condition(column: Column, after: Column, columns: list[Column]) -> None:
    """The next column may hold a molecule's amount, or a number's unit."""
    condition = (column.spelling or spell_header(column.text)).condition if column.role == "condition" else None
    if condition is None or after.chosen:
        return
    if condition.type == "molecule" and after.role == "measured" and _AMOUNT.fullmatch(after.header.name):
        after.role = "condition"
        after.spelling = replace(spell_header(after.text), name=f"{condition.name}_amount")
    is_bare = condition.type == "number" and column.header.unit is None
    if is_bare and after.role == "unit" and sum(other.role == "unit" for other in columns) > 1:
        after.role, column.units = "metadata", after.index


def find_amounts(columns: list[Column], has_parts: bool) -> None:
    """Make a condition of "LiTFSI (wt%)", and of a fraction beside a solvent that can be no unit's share."""
    spelled = [column.spelling or spell_header(column.text) for column in columns if column.role == "condition"]
    has_molecule = any(each.condition and each.condition.type == "molecule" for each in spelled)
    for column in columns:
        if column.chosen or column.part or column.role not in ("measured", "composition"):
            continue
        is_by_volume = bool(re.search("vol|phi", column.header.name))
        if has_molecule and _OF_SOLUTION.fullmatch(column.header.name) and (is_by_volume or not has_parts):
            unit = amount_unit(column.text) or column.header.unit
            unit = unit.replace(" fraction", "%") if unit and column.header.unit == "%" else unit
            column.role, column.spelling = "condition", Spelling("concentration", unit)
        elif (part := read_part(column.text)) and len(part.names) == 1 and part.is_sure:
            molecule = find_molecule(part.names[0])
            column.role = "condition" if molecule and molecule.family in ("salt", "additive") else column.role


def spell_conditions(columns: list[Column]) -> None:
    """Give each condition its spelling. References and statistics have none. Only a name and its SMILES share one."""
    by_key = {column.key: column for column in columns if column.owner is None}
    taken: set[tuple[int | None, str, bool | None]] = set()
    for column in columns:
        if column.role != "condition":
            column.spelling = None
            continue
        spelling = column.spelling or _spelling(column)
        if spelling is None:
            continue
        names = (spelling.name, *_other_names(column, spelling), f"{spelling.name}_{column.index + 1}")
        name = next(name for name in names if (column.owner, name, spelling.smiles) not in taken)
        taken.add((column.owner, name, spelling.smiles))
        column.spelling = replace(spelling, name=name)
        units = by_key.get(f"{column.key}_unit") or by_key.get(f"{column.key}_units")
        if units is not None and column.owner is None:
            column.units = units.index


def _spelling(column: Column) -> Spelling | None:
    if column.owner is not None:
        return None if is_provenance(column.key) else replace(spell_header(column.key), unit=column.header.unit)
    spelling = spell_header(column.text)
    if spelling.condition:
        return spelling
    return (
        None if is_provenance(column.key) and not column.chosen else replace(spelling, name=spelling.name or column.key)
    )


def _other_names(column: Column, spelling: Spelling) -> list[str]:
    """What the second column of a condition is called: solvent_2, or mn_nmr."""
    further = [name for name in (f"{spelling.name}_2", f"{spelling.name}_3") if name in CONDITIONS]
    return [*further, snake_case(" ".join([column.key, *column.header.conditions.values()]))]


def measure_sample(columns: list[Column]) -> bool:
    """Make properties of a file's crystallinity, or else its molar masses, or amounts and thickness, if it has any."""
    for names in (*OF_SAMPLE, (*_AMOUNTS, "thickness")):
        found = [each for each in columns if each.spelling and each.spelling.name in names and not each.chosen]
        for column in found:
            column.role, column.spelling = "measured", None
        if found:
            return True
    return False
