"""Giving each row its polymer. Rows with the same cells share the work, and the summary learns what was taken."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from operator import itemgetter

from unipoly.chem.notations.line import write_line
from unipoly.chem.statement import ALTERNATING, HOMOPOLYMER, Statement
from unipoly.errors import StructureError
from unipoly_store.reading.cells.text import is_missing, shorten, tidy
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.columns.composition import Composition
from unipoly_store.reading.options import typed_option
from unipoly_store.reading.plans.polymers.builder import Builder, Built, Claim
from unipoly_store.reading.plans.polymers.shares import Scale
from unipoly_store.reading.rows import Row
from unipoly_store.reading.structures.assembly import UNCLEAR_BASIS
from unipoly_store.reading.structures.comparison import same_polymer
from unipoly_store.reading.structures.ends import placeholder_ends
from unipoly_store.reading.structures.kinds import SEVERAL, UNKNOWN, kind_in_cell, kind_in_header, kind_in_name
from unipoly_store.reading.structures.monomers import AMBIGUOUS_MONOMER
from unipoly_store.reading.structures.parts import NAME, UNIT
from unipoly_store.reading.tables.layout import Table

Key = tuple[str, ...]  # A row's cells that speak of its polymer.
_VAGUENESS = {SEVERAL: 1, UNKNOWN: 2, HOMOPOLYMER: 3}
_MOST_KEPT = 50_000
_MOST_NOTED_MONOMERS = 100


@dataclass(frozen=True, slots=True)
class _Outcome:
    structure: str
    statement: Statement | None = None
    problem: tuple[str, str] | None = None  # The reason and the cause.
    names: tuple[str, ...] = ()
    is_end: bool = False


class PolymerReader:
    """Reads the polymers of one table. ``notes`` collects (what, how it was taken)."""

    def __init__(
        self, table: Table, columns: list[Column], composition: Composition, notes: list[tuple[str, str]]
    ) -> None:
        self._table, self._composition, self._notes = table, composition, notes
        slots = composition.slots
        self._sources = [source for sources in slots.sources.values() for source in sources]
        holders = [*filter(None, [slots.whole]), *(source.column for source in self._sources)]
        shared = [column for column in columns if column.owner is None and column.part is None]
        self._kinds = [column for role in ("type", "class") for column in shared if column.role == role]
        self._names = [(each.index, each.role == "id") for each in shared if each.role in ("name", "alias", "id")]
        parts = [*holders, *(each.column for each in composition.shares)]
        self._indices = [column.index for column in (*parts, *self._kinds, *filter(None, [composition.basis]))]
        self.key: Callable[[list[str]], Key] = itemgetter(*self._indices, table.structure)
        ends = {column.index: placeholder_ends(table.filled(column.index)) for column in holders}
        usual = ends.get(table.structure)
        self._builder = Builder(composition, {at: pair for at, found in ends.items() if (pair := found or usual)})
        implied = ((kind_in_header(column.text), column.label) for column in parts if column.part)
        self._implied = next(
            (Claim(kind, f"The header {label} says {kind}", False) for kind, label in implied if kind), None
        )
        self._outcomes: dict[tuple[Key, str], _Outcome] = {}
        self._noted: set[tuple[str, str]] = set()
        self._monomers_noted = 0

    @property
    def needs_survey(self) -> bool:
        """Whether any row may raise a question. A structure that gives shares itself shows in the first rows."""
        composition = self._composition
        has_monomers = composition.slots.whole is None or bool(self._kinds or composition.monomers.options.monomers)
        return (
            bool(composition.shares)
            or (has_monomers and any(source.holds != UNIT for source in self._sources))
            or any(" " in cell and "|" not in cell for cell in self._table.filled(self._table.structure))
        )

    def survey(self, keys: Iterable[Key]) -> list[str]:
        """Settle the scale of the shares, and return what the user must be asked."""
        keys = list(keys)
        if self._composition.shares:
            self._builder.shares.survey(dict(zip(self._indices, key, strict=False)) for key in keys)
        problems = dict.fromkeys(filter(None, (self._outcome(key, "", noted=False).problem for key in keys)))
        self._outcomes.clear()
        asked = [reason for reason, cause in problems if cause in (AMBIGUOUS_MONOMER, UNCLEAR_BASIS)]
        return [*self._composition.questions, *asked]

    def read(self, row: Row, cells: list[str]) -> None:
        """Set the row's structure and statement, or why it is set aside. Its names must have been read."""
        name = ""
        for index, is_code in self._names:
            if kind_in_name(cells[index], is_code):
                name = cells[index]
                break
        outcome = self._outcome(self.key(cells), name)
        row.structure, row.statement = outcome.structure, outcome.statement
        if outcome.problem is not None:
            row.set_aside, row.set_aside_cause = outcome.problem
        if name and outcome.is_end and outcome.statement is None:
            row.names = tuple(each for each in row.names if kind_in_name(each) in (None, ALTERNATING))
        if outcome.names:
            row.names = tuple(dict.fromkeys((*row.names, *outcome.names)))

    def _outcome(self, key: Key, name: str, noted: bool = True) -> _Outcome:
        if (found := self._outcomes.get((key, name))) is None:
            if len(self._outcomes) >= _MOST_KEPT:
                self._outcomes.clear()
            cells = dict(zip(self._indices, key, strict=False))
            try:
                found = self._built(cells, name, noted)
            except StructureError as error:
                reason = self._basis_question() if error.cause == UNCLEAR_BASIS else str(error)
                found = _Outcome(self._typed(cells), problem=(reason, error.cause))
            self._outcomes[key, name] = found
        return found

    def _built(self, cells: dict[int, str], name: str, noted: bool) -> _Outcome:
        claim = self._claim(cells, name)
        built = self._builder.build(cells, claim)
        statement, given = built.statement, self._composition.monomers.options.shares
        if len(statement.units) > 1 and statement.kind is None and self._implied:
            built = replace(built, statement=(statement := replace(statement, kind=self._implied.kind)), text=None)
        if statement.shares and statement.basis is None and _has_several_units(statement):
            if given is None:
                raise StructureError("", UNCLEAR_BASIS)
            built = replace(built, statement=(statement := replace(statement, basis=given)), text=None)
            built = replace(built, scale=Scale(statement.whole, given, "from --shares"))
        if noted:
            self._note_all(built)
        text = built.text if built.text is not None else write_line(statement)
        is_plain = statement.units == (text,) and statement.notation == "SMILES"
        names = self._own_names(cells) if len(statement.units) == 1 else ()
        return _Outcome(text, None if is_plain else statement, names=names, is_end=built.is_end)

    def _claim(self, cells: dict[int, str], name: str) -> Claim | None:
        """The most telling kind that the row's kind columns and name state."""
        claims = [
            Claim(kind, f"{column.label} is {shorten(cells[column.index])}", True)
            for column in self._kinds
            if (kind := kind_in_cell(column.text, cells[column.index], column.chosen))
        ]
        if name and not any(claim.kind == HOMOPOLYMER for claim in claims):
            claims.append(Claim(kind_in_name(name) or SEVERAL, f"It is named {shorten(name)}", False))
        return min(claims, key=lambda claim: _VAGUENESS.get(claim.kind, 0), default=None)

    def _own_names(self, cells: dict[int, str]) -> tuple[str, ...]:
        """A part's name is the polymer's where the row has no other part."""
        names = [cells[each.column.index] for each in self._sources if each.holds == NAME]
        if not names:
            return ()
        slots = self._composition.slots.sources.values()
        filled = sum(any(not is_missing(cells[each.column.index]) for each in sources) for sources in slots)
        return tuple(tidy(name) for name in names if not is_missing(name)) if filled == 1 else ()

    def _typed(self, cells: dict[int, str]) -> str:
        """What a row that is set aside gave for its structure."""
        slots = self._composition.slots
        if slots.whole and cells[slots.whole.index]:
            return cells[slots.whole.index]
        texts = (next(filter(None, (cells[each.column.index] for each in held)), "") for held in slots.sources.values())
        named = (name for each in self._composition.shares if cells[each.column.index] for name in each.names)
        return " + ".join(filter(None, texts)) or " + ".join(named)

    def _basis_question(self) -> str:
        shares = self._composition.shares
        labels = ", ".join(shorten(each.column.label) for each in shares[:5]) or "the structures"
        named = next((each for each in shares if len(each.names) == 1 and len(shares) == 1), None)
        question = f"The shares in {labels} may be by moles or by mass. Say which with --shares mol or --shares wt."
        if named is None:
            return question
        option = typed_option(named.column.label, "share2")
        return (
            f"{question} They are taken for those of {named.names[0]}, unless you name a unit, as in --column {option}."
        )

    def _note_all(self, built: Built) -> None:
        statement, scale = built.statement, built.scale
        if statement.notation != "SMILES":
            self._note("notation", statement.notation)
        if len(statement.units) > 1:
            if statement.kind is None:
                self._note("kind", "not stated, so random")
            if not statement.shares and statement.kind != ALTERNATING:
                self._note("shares", "not given for some polymers, which are stored without them")
            elif scale and scale.basis:
                measure = {100.0: "%", 1.0: " fractions"}.get(scale.whole or 0, " ratios")
                feed = ", of the feed" * any(each.part.is_feed for each in self._composition.shares)
                self._note("shares", f"{scale.basis}{measure}, {scale.origin}{feed}")
        became = self._composition.monomers.became
        if self._monomers_noted < min(len(became), _MOST_NOTED_MONOMERS + 1):
            for text, how in list(became.items())[self._monomers_noted : _MOST_NOTED_MONOMERS]:
                self._note(f"monomer {text}", how)
            if len(became) > _MOST_NOTED_MONOMERS:
                self._note("monomers", f"only the first {_MOST_NOTED_MONOMERS} are listed")
            self._monomers_noted = len(became)

    def _note(self, what: str, how: str) -> None:
        if (what, how) not in self._noted:
            self._noted.add((what, how))
            if (what, how) not in self._notes:
                self._notes.append((what, how))


def _has_several_units(statement: Statement) -> bool:
    present = [unit for unit, share in zip(statement.units, statement.shares, strict=False) if share != 0]
    return any(not same_polymer(present[0], unit) for unit in present[1:])
