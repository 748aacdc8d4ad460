"""Telling the columns that may give shares from those of properties."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from statistics import median

from unipoly.library.molecules import find_molecule
from unipoly.library.monomers import find_monomers
from unipoly_store.reading.cells.text import shorten
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.columns.parts import (
    CHOSEN,
    Slots,
    family_labels,
    holds_numbers,
    share_numbers,
)
from unipoly_store.reading.options import typed_option
from unipoly_store.reading.structures.monomers import Monomers
from unipoly_store.reading.structures.parts import UNIT, Part, read_part
from unipoly_store.reading.tables.layout import Table

_POLYMER = re.compile(r"P[A-Z][A-Za-z\d]{0,6}|[Pp]oly.+")
_ABBREVIATION = re.compile(r"(?!(DS|DB|DH|DD|LOI|WU|FFV|IEC|SR|OH|CO2|MC)$)[\w-]*[A-Z][\w-]*[A-Z\d][\w-]*")


@dataclass(frozen=True)
class ShareColumn:
    """A column of shares: those of the slots ``keys``, of the monomers ``names``, or with neither, of all in order."""

    column: Column
    part: Part
    keys: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    doubt: str | None = None  # The question that the user must answer if the column is used.

    @property
    def targets(self) -> tuple[str, ...]:
        return self.keys or self.names

    @property
    def is_list(self) -> bool:
        return len(self.targets) != 1


@dataclass
class ShareFinder:
    """Tells share columns from properties. A weak header such as "c1" counts only where polymers have several parts."""

    table: Table
    slots: Slots
    monomers: Monomers
    is_listed: bool

    @property
    def has_several(self) -> bool:
        return self.is_listed or len(self.slots.sources) > 1

    def shares(self, parts: dict[Column, Part]) -> list[ShareColumn]:
        parts = {column: part for column, part in parts.items() if part.is_share}
        labels = family_labels(parts)
        known = {column: part for column, part in parts.items() if part.names and self._is_known(column, part)}
        groups: dict[str, list[int]] = defaultdict(list)
        for column, part in known.items():
            groups[part.family].append(column.index)
        whole = {family for family, group in groups.items() if len(group) > 1 and self._sums_to_whole(group)}
        found = []
        for column, part in parts.items():
            if part.names:
                share = self._named(column, part, column in known, part.family in whole)
            elif part.label is not None:
                share = self._labelled(column, part, self.slots.key(part, labels[part.family]))
            else:
                share = self._unlabelled(column, part)
            if share is None and column.role == "composition":
                share = ShareColumn(column, part)
            found += [share] if share else []
        return found

    def _labelled(self, column: Column, part: Part, key: str | None) -> ShareColumn | None:
        if part.family == CHOSEN or (part.side and part.is_sure):
            return ShareColumn(column, part, (str(key),))
        if not holds_numbers(self.table, column) and (self.table.filled(column.index) or not self.has_several):
            return None
        has_slot = key is None or key in self.slots.sources or self.is_listed
        if part.is_sure:
            is_plain = part.family != "%" and ((part.label or 0) <= 2 or any(map(str.isdigit, column.text)))
            fits = (has_slot and self.has_several) or is_plain
        else:
            has_slot = has_slot and (bool(part.family) or not column.text.isdigit())
            fits = has_slot and self.has_several and 0 <= median(self.numbers(column) or [0]) <= 100
        doubt = None if key else self._which(column, "is numbered from 1, and the units from 0")
        return ShareColumn(column, part, (key or "?",), doubt=doubt) if fits else None

    def _is_known(self, column: Column, part: Part) -> bool:
        """Whether the header names monomers: known ones, or those in the table's own columns."""
        if column.header.unit not in (None, "", "%") and not part.basis:
            return False
        known = all(self._is_in_table(name) or self._is_monomer(name) for name in part.names)
        return known and (holds_numbers(self.table, column) or not self.table.filled(column.index))

    def _is_monomer(self, name: str) -> bool:
        return bool(find_monomers(name) or self.monomers.options.monomer_key(name)) or (
            name[:4].lower() == "poly" and self.monomers.is_known(name)
        )

    def _is_in_table(self, name: str) -> bool:
        named = (each.column for held in self.slots.sources.values() for each in held if each.holds != UNIT)
        return any(name in self.table.filled(column.index) for column in named)

    def _named(self, column: Column, part: Part, is_known: bool, in_group: bool) -> ShareColumn | None:
        inner = [read_part(name) for name in part.names]
        if len(inner) > 1 and self.has_several and all(each and each.label is not None for each in inner):
            keys = [self.slots.key(each, {each.label or 0 for each in inner if each}) for each in inner if each]
            return ShareColumn(column, part, tuple(map(str, keys)))
        name = part.names[0]
        if is_known:
            molecule = find_molecule(name)
            is_other = len(name) == 1 or (molecule is not None and molecule.name not in ("ethylene", "propylene"))
            is_clear = (part.is_sure or (part.whole and len(name) > 5) or len(part.names) > 1) and not is_other
            is_own = self._is_in_table(name) or not self.slots.sources
            return ShareColumn(column, part, names=part.names) if is_clear or is_own or in_group else None
        if not part.is_sure or find_molecule(name) or not holds_numbers(self.table, column):
            return None
        if len(part.names) > 1:
            doubt = (
                f"{shorten(column.label)} gives shares of monomers that are not all known. If they are in the order of "
                f"the units, say --column {typed_option(column.label, 'shares')}. Or use --monomer NAME=SMILES."
            )
            is_share = all(map(_ABBREVIATION.fullmatch, part.names)) and self.has_several
            return ShareColumn(column, part, doubt=doubt) if is_share else None
        is_likely = self.has_several or not self.slots.sources or part.basis == "mol" or _POLYMER.fullmatch(name)
        if not is_likely or not (_ABBREVIATION.fullmatch(name) or _POLYMER.fullmatch(name)):
            return None
        doubt = self._which(column, f"looks like a share, but {shorten(name)} is no known monomer")
        define = f" Or define it with --monomer {typed_option(name, 'SMILES')}."
        return ShareColumn(column, part, names=part.names, doubt=doubt + define)

    def _sums_to_whole(self, group: list[int]) -> bool:
        """Whether these columns add up in most rows."""
        rows = [cells for cells in self.table.sample[:50] if len(cells) > group[-1]]
        sums = [sum(sum(share_numbers(cells[at])) for at in group) for cells in rows]
        return 2 * sum(abs(total - 1) < 0.03 or abs(total - 100) < 3 for total in sums) > len(sums)

    def _unlabelled(self, column: Column, part: Part) -> ShareColumn | None:
        """A column such as "Composition" lists all shares, or gives one whose part the homopolymers may show."""
        is_composition = column.role == "composition"
        if not self.has_several or not (part.is_sure or part.family.lower() in ("comp", "x", "f", "w")):
            return None
        lists = [share_numbers(cell) for cell in self.table.filled(column.index)]
        if any(len(numbers) > 1 for numbers in lists) or all(numbers in ((1,), (100,)) for numbers in lists):
            return ShareColumn(column, part)
        is_other = not part.is_sure and not all(0 <= number <= 100 for number in self.numbers(column))
        if not any(lists) or is_other or (self.slots.whole and not is_composition and part.whole is None):
            return None
        second = [source.column.index for source in self.slots.sources.get("2", [])]
        rows = [cells for cells in self.table.sample if second and len(cells) > max(*second, column.index)]
        alone = {share_numbers(cells[column.index]) for cells in rows if not any(cells[at] for at in second)} - {()}
        key = "2" if alone == {(0,)} else "1" if alone in ({(1,)}, {(100,)}) else None
        doubt = None if key else self._which(column, "gives one share, and does not say of which unit")
        return ShareColumn(column, replace(part, is_sure=True), (key or "?",), doubt=doubt)

    def numbers(self, column: Column) -> list[float]:
        return [number for cell in self.table.filled(column.index) for number in share_numbers(cell)]

    def _which(self, column: Column, problem: str) -> str:
        first, second, other = (typed_option(column.label, role) for role in ("share1", "share2", "condition"))
        return (
            f"{shorten(column.label)} {problem}. Say which unit's share it is with --column {first} or --column "
            f"{second}, or that it is none with --column {other}."
        )
