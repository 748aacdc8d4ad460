"""Finding the columns that give a polymer's shares and kind, beside those of its parts."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from unipoly.chem.notations.registry import read_statement
from unipoly.errors import StructureError
from unipoly_store.reading.cells.text import shorten, squash
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.columns.conditions import find_amounts
from unipoly_store.reading.columns.parts import (
    CHOSEN,
    Slots,
    find_slots,
    read_parts,
    share_numbers,
)
from unipoly_store.reading.columns.shares import ShareColumn, ShareFinder
from unipoly_store.reading.options import typed_option
from unipoly_store.reading.structures.monomers import Monomers
from unipoly_store.reading.structures.parts import LENGTH, UNIT, Part
from unipoly_store.reading.structures.shares import VOLUME
from unipoly_store.reading.tables.layout import Table

_BASIS = re.compile(r"(composition|shares?|fraction|ratio|content)(units?|type|basis)|basis")


@dataclass
class Composition:
    """The columns that say what a row's polymer is. ``basis`` says for each row whether it is by moles or by mass."""

    slots: Slots
    shares: list[ShareColumn]
    basis: Column | None
    monomers: Monomers
    questions: list[str] = field(default_factory=list)


def find_composition(table: Table, columns: list[Column], monomers: Monomers) -> Composition:
    """Find the parts and shares, and give their columns their roles."""
    parts = read_parts(table, columns)
    if table.has_late_rows and any(_needs_rows(table, column, part) for column, part in parts.items()):
        table = table.with_late_rows([column.index for column, part in parts.items() if not part.names])
    slots = find_slots(table, columns, parts, monomers)
    held = {source.column for sources in slots.sources.values() for source in sources}
    is_listed = any(map(_has_several_units, table.filled(table.structure)))
    finder = ShareFinder(table, slots, monomers, is_listed)
    find_amounts(columns, finder.has_several)
    taken = held | {column for column in parts if column.role == "condition" or column is slots.whole}
    rest = {column: part for column, part in parts.items() if column not in taken}
    offered = finder.shares(rest)
    found = Composition(slots, [], None, monomers)
    found.shares = _choose([each for each in offered if each.part.basis != VOLUME], finder, found.questions)
    found.questions += [each.doubt for each in found.shares if each.doubt]
    if found.shares:
        found.basis = next((each for each in columns if not each.chosen and _BASIS.fullmatch(squash(each.text))), None)
    _give_roles(found, offered, table)
    for column, part in rest.items():
        if part.holds == LENGTH and part.label is not None and finder.has_several:
            column.role = "condition"
    return found


def _needs_rows(table: Table, column: Column, part: Part) -> bool:
    """Whether the first rows may not show what a column is, as in a table that starts with its homopolymers."""
    return not part.names and (part.is_share or (part.label is not None and not table.filled(column.index)))


def _has_several_units(cell: str) -> bool:
    try:
        return (cell.count("*") > 2 or "*" not in cell) and len(read_statement(cell).units) > 1
    except StructureError:
        return False


def _choose(offered: list[ShareColumn], finder: ShareFinder, questions: list[str]) -> list[ShareColumn]:
    """The one set of shares to read: the polymer's before the feed's, and one that states its basis."""
    families: dict[str, list[ShareColumn]] = defaultdict(list)
    for each in offered:
        families[each.part.family].append(each)

    def merit(family: list[ShareColumn]) -> tuple[int, ...]:
        part = family[0].part
        # By convention, f is the share in the feed where F is that in the copolymer.
        is_feed = part.is_feed or (part.family[:1] == "f" and f"F{part.family[1:]}" in families)
        count = sum(len(each.targets) or len(finder.slots.sources) or 2 for each in family)
        is_full = count >= len(finder.slots.sources) - 1 and bool(finder.numbers(family[0].column))
        is_clear = not any(each.doubt for each in family)
        return part.family == CHOSEN, not is_feed, is_clear, is_full, part.basis is not None, part.is_sure, count

    best, *others = sorted(families.values(), key=merit, reverse=True) or [[]]
    chosen = list(best)
    for family in others if best and best[0].part.family != CHOSEN else ():
        is_alike = family[0].part.basis == best[0].part.basis and merit(family)[:3] == merit(best)[:3]
        targets = {target for each in chosen for target in each.targets}
        is_apart = all(each.targets and targets.isdisjoint(each.targets) for each in family) and all(
            bool(each.keys) == bool(family[0].keys) and each.targets for each in chosen
        )
        if is_alike and is_apart and family[0].part.is_sure == best[0].part.is_sure:
            chosen += family
        elif is_alike and merit(family) == merit(best) and finder.has_several:
            first, second = best[0].column.label, family[0].column.label
            questions.append(
                f"{shorten(first)} and {shorten(second)} both give shares. Set one aside, as in --column "
                f"{typed_option(second, 'metadata')}."
            )
    return chosen


def _give_roles(found: Composition, offered: list[ShareColumn], table: Table) -> None:
    """Rows keep these cells as metadata, but a composition among their conditions and monomers in their synthesis."""
    slots = found.slots
    is_composed = len(slots.sources) > 1 or bool(found.shares)
    for number, sources in enumerate(slots.sources.values(), 1):
        for source in sources:
            column = source.column
            is_main = column.role == "smiles" and source.holds == UNIT
            if slots.whole is not None and not found.shares and column.role == "synthesis":
                continue
            if is_composed or not is_main:
                column.part = f"{'smiles' if source.holds == UNIT else 'monomer'}{number}"
            if not is_main and column.role != "type" and (slots.whole is None or column.role != "synthesis"):
                column.role = "metadata"
    order = {key: str(number) for number, key in enumerate(slots.sources, 1)}
    for each in offered:
        column = each.column
        if each in found.shares:
            numbers = [order.get(key, key) for key in each.keys]
            column.part = f"share{numbers[0]}" if len(numbers) == 1 else "share" if len(each.names) == 1 else "shares"
            column.note = f"of {', '.join(each.names)}" if each.names else None
        elif each.part.basis == VOLUME:
            column.role, column.note = "condition", "shares by volume are a condition, and give no composition"
            continue
        elif each.part.is_sure or all(
            0 <= number <= 1 for cell in table.filled(column.index) for number in share_numbers(cell)
        ):
            column.note = "the shares are read from other columns"
        else:
            continue
        column.role = column.role if column.role == "composition" else "metadata"
    if found.basis is not None:
        found.basis.part, found.basis.role = "basis", "metadata"
