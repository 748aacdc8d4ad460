"""Giving a row's units and monomers their shares, and telling on which scale and basis those are."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from unipoly.chem.polymer import TOLERANCE
from unipoly.chem.statement import BAD_SHARES, Basis
from unipoly.errors import StructureError
from unipoly_store.reading.cells.text import is_missing, shorten
from unipoly_store.reading.columns.composition import Composition
from unipoly_store.reading.columns.parts import share_numbers
from unipoly_store.reading.columns.shares import ShareColumn
from unipoly_store.reading.options import typed_option
from unipoly_store.reading.structures.assembly import MIXTURE, Entry
from unipoly_store.reading.structures.comparison import holds_unit, same_polymer
from unipoly_store.reading.structures.shares import Shares, read_shares, stated_basis

Cells = Mapping[int, str]  # A row's cells by their columns' indices.
UNCLEAR_SCALE = "unclear shares"
_MOST_PARTS = 20  # A list that adds up to no more is a ratio, even under a header in %.


@dataclass(frozen=True)
class Scale:
    """``whole`` is 100, 1, or None for a ratio. ``origin`` says where the basis was stated."""

    whole: float | None = None
    basis: Basis | None = None
    origin: str = ""


class ShareReader:
    """Reads the share columns of one table."""

    def __init__(self, composition: Composition) -> None:
        self._composition = composition
        self._columns = composition.shares
        self._monomers = composition.monomers
        self._highest = 0.0
        self.lacks_basis = False  # The table has shares of several parts, and states no basis anywhere.
        self._bare: float | None = 1.0  # The whole of shares that show none themselves, or None if it is unclear.
        self._stated = self._stated_whole()
        self.is_even = False  # Every row's shares are equal, as those of a diol and a diacid are.
        self._is_ratio = any(each.part.is_ratio for each in self._columns)

    def _stated_whole(self) -> float | None:
        """100 or 1, if --unit or a header says that the shares are percentages or fractions."""
        options = self._monomers.options
        for each in self._columns:
            if key := options.unit_key(each.column.label, each.column.key):
                return 100.0 if "%" in options.units[key] or "percent" in options.units[key] else 1.0
        return self._columns[0].part.whole if self._columns else None

    def survey(self, rows: Iterable[Cells]) -> None:
        """Learn from the whole table whether bare shares are fractions, percentages or ratios."""
        holders = self._composition.slots.columns
        rows = (cells for cells in rows if not holders or any(cells[each.index] for each in holders))
        distinct = {tuple(cells[each.column.index] for each in self._columns) for cells in rows}
        lists = [each.is_list for each in self._columns]
        found = [[number for numbers in map(share_numbers, cells, lists) for number in numbers] for cells in distinct]
        self._highest = max((number for numbers in found for number in numbers), default=0.0)
        parts = [number for numbers in found for number in numbers if number > 0 and number not in (1, 100)]
        large = sum(number > 1 + TOLERANCE for number in parts)
        is_named = any("frac" in each.part.family for each in self._columns)
        self._bare = 100.0 if 2 * large > len(parts) else 1.0 if is_named or not large else None
        bases = [self._composition.basis, self._monomers.options.shares, *(each.part.basis for each in self._columns)]
        has_basis = any(bases) or any(stated_basis(cell) for cells in distinct for cell in cells)
        self.lacks_basis = bool(parts) and len(holders) > 1 and not has_basis
        self.is_even = all(len(numbers) != 1 and len(set(numbers)) < 2 for numbers in found)
        sums = [math.fsum(numbers) for numbers in found if sum(map(bool, numbers)) > 1]
        is_full = len(self._columns) >= len(self._composition.slots.sources) or self._columns[0].is_list
        if sums and is_full and not is_named and not any(_is_near(total, 1) or _is_near(total, 100) for total in sums):
            self._is_ratio = True

    def read(self, entries: dict[str, Entry], cells: Cells, names: Mapping[str, Sequence[str]]) -> Scale:
        """Set the entries' shares, and add the monomers that headers name. ``names`` are all texts of each slot."""
        read: list[Shares] = []
        for each in self._columns:
            cell = cells[each.column.index]
            if each.is_list and not each.targets and len(entries) < 2:
                _refuse_other_parts(each, cell)
                continue
            read.append(shares := read_shares(cell, each.is_list))
            if not shares.numbers and each.names and not is_missing(cell):
                self._entry(each, each.names[0], entries, names, 1.0)  # The cell says that it has the rest.
            for target, number in zip(self._targets(each, shares, entries, cell), shares.numbers, strict=False):
                if entry := self._entry(each, target, entries, names, number):
                    entry.share = number
        return Scale(self._whole(list(entries.values()), read, cells), *self._basis(read, cells))

    def _targets(self, each: ShareColumn, shares: Shares, entries: dict[str, Entry], cell: str) -> Sequence[str]:
        targets, count = each.targets or list(entries), len(shares.numbers)
        if not each.targets and count > len(entries):
            targets = list(self._composition.slots.sources)
        if count and not len(targets) - (not each.targets) <= count <= len(targets):
            raise StructureError(
                f"{each.column.label} is {shorten(cell)}, but it has {len(targets)} units. Give one share for each.",
                BAD_SHARES,
            )
        return targets

    def _entry(
        self,
        each: ShareColumn,
        target: str,
        entries: dict[str, Entry],
        names: Mapping[str, Sequence[str]],
        share: float,
    ) -> Entry | None:
        """The entry that a share is of. A monomer that the row does not have yet joins it."""
        if not each.names:
            if target not in entries and share:
                raise StructureError(
                    f"{each.column.label} is {share:g}, but that unit is not given. Add it in a column of its own.",
                    MIXTURE,
                )
            return entries.get(target)
        same = (entry for key, entry in entries.items() if target in names.get(key, ()) or self._is_same(target, entry))
        found = next(same, None)
        if found is None and share:
            self._refuse_dimer(target, entries)
            found = entries[f"named {target}"] = Entry(target, is_monomer=True)
        elif found is not None and (unit := self.unit_of(Entry(target, True))) and not found.is_monomer:
            self._monomers.became.setdefault(target, f"{self._monomers.read(target).name}, {unit}")
            if len(self._composition.slots.sources) == 1:
                found.text = unit  # The shares count the monomers in the headers: lactide is two lactic units.
        return found

    def _is_same(self, name: str, entry: Entry) -> bool:
        if entry.is_monomer and self._monomers.meanings(name) & self._monomers.meanings(entry.text):
            return True
        first, second = self.unit_of(Entry(name, is_monomer=True)), self.unit_of(entry)
        return first is not None and second is not None and same_polymer(first, second)

    def unit_of(self, entry: Entry) -> str | None:
        """The repeat unit that an entry gives by itself, if it gives one."""
        return self._monomers.own_unit(entry.text) if entry.is_monomer else entry.text

    def _refuse_dimer(self, name: str, entries: dict[str, Entry]) -> None:
        first, unit = entries.get("1"), self.unit_of(Entry(name, is_monomer=True))
        if first is not None and not first.is_monomer and unit is not None and holds_unit(first.text, unit):
            main = self._composition.slots.sources["1"][0].column
            raise StructureError(
                f"Its structure already joins {name} to another unit, so it cannot show this copolymer's shares. To "
                f"build it from the monomers in the headers, use --column {typed_option(main.label, 'metadata')}.",
                MIXTURE,
            )

    def _whole(self, entries: list[Entry], read: list[Shares], cells: Cells) -> float | None:
        given = [entry.share for entry in entries if entry.share is not None]
        total, is_complete = math.fsum(given), len(given) == len(entries) and len(given) > 1
        first = self._columns[0]
        if any(shares.percent for shares in read):
            return 100.0
        if first.is_list and is_complete and total <= _MOST_PARTS and all(share.is_integer() for share in given):
            return None
        if self._stated:
            return 1.0 if is_complete and _is_near(total, 1) else self._stated
        if is_complete:
            return None if self._is_ratio or ":" in cells[first.column.index] else 1.0 if total < 10 else 100.0
        if self._is_ratio and (1 < self._highest <= _MOST_PARTS or len(entries) == len(given)):
            return None
        if len(entries) == 1 and total in (1, 100):
            return total
        if self._bare is None and len(entries) > 1 and total:
            percent, fraction = (typed_option(first.column.label, unit) for unit in ("%", "fraction"))
            raise StructureError(
                f"Most shares in {shorten(first.column.label)} are below 1, and some are above. Say what they are "
                f"with --unit {percent} or --unit {fraction}.",
                UNCLEAR_SCALE,
            )
        return self._bare or 100.0

    def _basis(self, read: list[Shares], cells: Cells) -> tuple[Basis | None, str]:
        column = self._composition.basis
        said: list[tuple[set[str | None], str]] = [
            ({shares.basis for shares in read}, "from the cells"),
            ({stated_basis(cells[column.index]) if column else None}, "from its column"),
            ({each.part.basis for each in self._columns}, "from the header"),
            ({self._monomers.options.shares}, "from --shares"),
        ]
        for bases, origin in said:
            if stated := bases - {None}:
                if stated not in ({"mol"}, {"wt"}):
                    raise StructureError("Its shares are not all by moles, or all by mass. Convert them.", BAD_SHARES)
                return "mol" if "mol" in stated else "wt", origin
        return None, ""


def _is_near(total: float, whole: float) -> bool:
    return abs(total / whole - 1) <= TOLERANCE + 1e-9


def _refuse_other_parts(each: ShareColumn, cell: str) -> None:
    """Beside one unit, "100", "100:0" and "C8H8" say nothing, while "70:30", "0.3" and "PS/PMMA" name more."""
    if is_missing(cell):
        return
    shares = [float(share.replace(",", ".")) for share in re.findall(r"(?<![\w.])\d+(?:[.,]\d+)?", cell)]
    wholes = (0.0, 100.0) if "%" in cell + each.column.text else (0.0, 1.0, 100.0)
    has_more = (
        any(shares[1:]) or shares[0] not in wholes if shares else re.search(r"\w ?[/:+] ?\w|co-?poly|blend", cell)
    )
    if has_more:
        raise StructureError(
            f"{each.column.label} is {shorten(cell)}, but only one unit is given. Give each unit of the copolymer.",
            MIXTURE,
        )
