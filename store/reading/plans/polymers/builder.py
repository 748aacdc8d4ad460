"""One row's polymer, from its structure, monomer, share and kind cells."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from unipoly.chem.notations.line import read_line
from unipoly.chem.notations.placeholders import NOTATION as PLACEHOLDERS
from unipoly.chem.notations.registry import read_statement
from unipoly.chem.statement import ALTERNATING, HOMOPOLYMER, RANDOM, Statement
from unipoly.errors import StructureError
from unipoly_store.reading.cells.text import is_missing, shorten
from unipoly_store.reading.columns.composition import Composition
from unipoly_store.reading.plans.polymers.shares import Cells, Scale, ShareReader
from unipoly_store.reading.structures.assembly import MIXTURE, Entry, assemble
from unipoly_store.reading.structures.comparison import holds_unit, is_one_monomer, same_polymer
from unipoly_store.reading.structures.ends import with_stars
from unipoly_store.reading.structures.kinds import SEVERAL, UNKNOWN
from unipoly_store.reading.structures.parts import UNIT
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit

_ABSENT = ("0", "no", "false", "homo", "homopolymer")


@dataclass(frozen=True, slots=True)
class StatedKind:
    """A kind that a cell states, and the words for that. A name or a header yields to the other cells."""

    kind: str
    source: str
    is_firm: bool


@dataclass(frozen=True, slots=True)
class Built:
    """``text`` is the cell that says it all, if one does. ``is_end`` marks the homopolymer at the end of a series."""

    statement: Statement
    text: str | None = None
    scale: Scale | None = None
    is_end: bool = False


class Builder:
    """Builds the statements of one table. ``ends`` gives the metals that stand for ``*`` in a column."""

    def __init__(self, composition: Composition, ends: dict[int, tuple[str, str]]) -> None:
        self.shares = ShareReader(composition)
        self._composition = composition
        self._slots = composition.slots
        self._monomers = composition.monomers
        self._ends = ends
        sources = [(key, each.column) for key, held in self._slots.sources.items() for each in held]
        self._parts = [(key, column.index) for key, column in sources]
        self._further = {key for key, column in sources if column.role == "type" or re.search(" [2-9]", key)}
        self._size = lru_cache(maxsize=16_384)(self._count_carbons)
        self._is_single = lru_cache(maxsize=16_384)(lambda text: len(self._monomers.split(text)) == 1)

    def starred(self, cells: Cells, index: int) -> str:
        return with_stars(cells[index], self._ends[index]) if index in self._ends else cells[index]

    def build(self, cells: Cells, claim: StatedKind | None) -> Built:
        """The row's polymer, or ``StructureError``."""
        whole = self._slots.whole
        built = self._beside_whole(cells, claim) if whole and cells[whole.index] else self._from_slots(cells)
        if any(self.starred(cells, index) != cells[index] for index in self._ends):
            notation = f"{PLACEHOLDERS} {' and '.join(next(iter(self._ends.values())))}"
            built = replace(built, statement=replace(built.statement, notation=notation))
        return built if claim is None else _with_kind(built, claim)

    def _from_slots(self, cells: Cells) -> Built:
        filled, names = self._filled(cells)
        if len(filled) == 1:
            (entry,) = filled.values()
            if not entry.is_monomer or looks_like_repeat_unit(entry.text):
                statement = read_statement(entry.text)
                if statement.shares or not self._composition.shares:
                    return Built(statement, entry.text)
                if len(statement.units) > 1:
                    return self._listed(statement, cells)
            elif "%" in entry.text and (line := read_line(entry.text)) and line.shares:
                return self._named_line(line)
            elif len(listed := self._monomers.split(entry.text)) > 1:
                filled = {str(at): Entry(text, is_monomer=True) for at, text in enumerate(listed, 1)}
        entries = {key: _as_unit(entry) for key, entry in filled.items()}
        self._refuse_dimer(entries)
        return self._assembled(entries, cells, names)

    def _filled(self, cells: Cells) -> tuple[dict[str, Entry], dict[str, list[str]]]:
        """What each slot holds by its best column, and by all of them."""
        entries, names = {}, {}
        for key, sources in self._slots.sources.items():
            texts = [(self.starred(cells, each.column.index), each.holds) for each in sources]
            texts = [(text, holds) for text, holds in texts if not is_missing(text) and text.lower() not in _ABSENT]
            if texts:
                # Beside its monomer's name, a SMILES with no ends is the monomer's.
                is_monomer = texts[0][1] != UNIT or (len(texts) > 1 and not looks_like_repeat_unit(texts[0][0]))
                entries[key], names[key] = Entry(texts[0][0], is_monomer), [text for text, _ in texts]
        return entries, names

    def _listed(self, statement: Statement, cells: Cells) -> Built:
        entries = {str(at): Entry(unit) for at, unit in enumerate(statement.units, 1)}
        built = self._assembled(entries, cells, {})
        return replace(built, statement=replace(built.statement, kind=statement.kind, notation=statement.notation))

    def _named_line(self, line: Statement) -> Built:
        """A cell such as "styrene 70 mol% + BA 30 mol%"."""
        entries = [Entry(text, True, share) for text, share in zip(line.units, line.shares, strict=True)]
        statement = assemble(entries, line.whole, line.basis or self._monomers.options.shares, self._monomers)
        return Built(replace(statement, kind=line.kind if len(statement.units) > 1 else None))

    def _assembled(self, entries: dict[str, Entry], cells: Cells, names: dict[str, list[str]]) -> Built:
        scale = self.shares.read(entries, cells, names) if self._composition.shares else Scale()
        if not entries:
            return Built(Statement(("",)), "")
        statement = assemble(list(entries.values()), scale.whole, scale.basis, self._monomers)
        has_shares = any(entry.share is not None for entry in entries.values())
        is_series = len(self._slots.sources) > 1 or any(each.names for each in self._composition.shares)
        is_end = len(statement.units) == 1 and ((has_shares and is_series) or len(entries) > 1)
        return Built(statement, scale=scale, is_end=is_end or self._is_zero(cells))

    def _is_zero(self, cells: Cells) -> bool:
        shares = [cells[each.column.index] for each in self._composition.shares if each.targets]
        return bool(shares) and all(re.fullmatch(r"0([.,]0*)? ?%?", share) for share in shares)

    def _refuse_dimer(self, entries: dict[str, Entry]) -> None:
        """A column that is just "SMILES" may hold both units already."""
        first, main = entries.get("1"), next(iter(self._slots.sources.values()))[0].column if entries else None
        if first is None or main is None or main.role != "smiles" or main.text[-1:] in "01Aa" or first.is_monomer:
            return
        for entry in list(entries.values())[1:]:
            if (unit := self.shares.unit_of(entry)) and holds_unit(first.text, unit):
                raise StructureError(
                    f"Its structure already joins {shorten(entry.text)} to another unit. Give each unit its own "
                    f"column, or if it is the first unit, rename {shorten(main.label)} to 'SMILES 1'.",
                    MIXTURE,
                )

    def _beside_whole(self, cells: Cells, claim: StatedKind | None) -> Built:
        """Monomers beside a repeat unit say how it was made, unless the row shows that they give several units."""
        assert self._slots.whole is not None
        text = self.starred(cells, self._slots.whole.index)
        statement = read_statement(text)
        has_shares = any(not is_missing(cells[each.column.index]) for each in self._composition.shares)
        if len(statement.units) > 1:
            return self._listed(statement, cells) if has_shares and not statement.shares else Built(statement, text)
        entries, names = self._filled(cells)
        if len(entries) == 1 and len(listed := self._monomers.split(next(iter(entries.values())).text)) > 1:
            entries = {str(at): Entry(each, is_monomer=True) for at, each in enumerate(listed, 1)}
        if len(entries) < 2:
            own = self._assembled({"1": Entry(statement.units[0])}, cells, {}) if has_shares else None
            return (
                Built(statement, text, is_end=bool(own and own.is_end)) if not own or not own.statement.shares else own
            )
        is_pair = len(entries) == 2 and len({key.split()[0] for key in entries if not key.isdigit()}) == 2
        is_claimed = claim is not None and claim.kind not in (HOMOPOLYMER, ALTERNATING)
        is_pair = is_pair or (len(entries) == 2 and self.shares.is_even and not is_claimed and self._is_step(entries))
        if is_pair or not (has_shares or is_claimed or self._lacks_a_part(statement.units[0], entries)):
            return Built(statement, text)
        built = self._assembled({key: _as_unit(entry) for key, entry in entries.items()}, cells, names)
        is_one_pair = len(built.statement.units) == 1 and all(entry.share != 0 for entry in entries.values())
        return Built(statement, text, is_end=True) if is_one_pair and self._is_step(entries) else built

    def _is_step(self, entries: dict[str, Entry]) -> bool:
        return all(self.shares.unit_of(entry) is None for entry in entries.values())

    def _lacks_a_part(self, unit: str, entries: dict[str, Entry]) -> bool:
        """Whether the row has a comonomer or a second monomer on one side, or its unit is that of one part alone."""
        if not self._further.isdisjoint(entries):
            return True
        owns = [self.shares.unit_of(each) for each in entries.values() if _carbons(unit) <= self._size(each.text)]
        is_one = any(own and same_polymer(own, unit) for own in owns)
        return is_one and len({entry.text for entry in entries.values()}) > 1

    def outgrows_parts(self, unit: str, cells: list[str]) -> bool:
        """Whether a count of carbons shows at once that a unit is more than any one of the parts beside it."""
        filled = [(key, text) for key, index in self._parts if (text := cells[index])]
        carbons = _carbons(unit)
        if len(filled) == 1 and self._is_single(filled[0][1]):
            return True
        return all(key not in self._further and carbons > self._size(text) > 0 for key, text in filled)

    def _count_carbons(self, text: str) -> int:
        """Those of a monomer's largest meaning, or 0 if it is unknown."""
        return max(map(_carbons, self._monomers.meanings(text)), default=0)


def _carbons(smiles: str) -> int:
    return smiles.count("C") + smiles.count("c")


def _as_unit(entry: Entry) -> Entry:
    """One of several parts, as SMILES if it is a repeat unit in another notation."""
    if entry.is_monomer and not looks_like_repeat_unit(entry.text):
        return entry
    units = read_statement(entry.text).units
    if len(units) > 1:
        raise StructureError(
            f"One of its parts, {shorten(entry.text)}, has several units. List them all in one way.", MIXTURE
        )
    entry.text, entry.is_monomer = units[0], False
    return entry


def _with_kind(built: Built, claim: StatedKind) -> Built:
    statement, kind = built.statement, claim.kind
    if len(statement.units) == 1:
        is_dyad = kind == ALTERNATING and not is_one_monomer(statement.units[0])
        is_idle = kind == HOMOPOLYMER or (kind == UNKNOWN and "copolymer" not in claim.source.lower())
        if is_idle or built.is_end or is_dyad or not statement.units[0]:
            return built
        raise StructureError(
            f"{claim.source}, but only one unit is given. Give each unit of the copolymer or blend, as in "
            "'*CC(*)c1ccccc1 70 mol% + *CC(*)C#N 30 mol%'.",
            MIXTURE,
        )
    if kind == UNKNOWN:
        raise StructureError(f"{claim.source}, which is no kind that the store has. Correct it.", "bad kind")
    if kind in (SEVERAL, statement.kind) or (statement.kind and not claim.is_firm):
        return built
    if statement.kind not in (None, RANDOM):
        raise StructureError(f"{claim.source}, but its structure says {statement.kind}. Correct one.", "bad kind")
    return replace(built, statement=replace(statement, kind=kind), text=None)
