"""Giving each row its polymer. Rows with the same cells share the work, and the summary learns what was taken."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter

from unipoly.chem.notations.line import write_line
from unipoly.chem.statement import ALTERNATING, HOMOPOLYMER, Statement
from unipoly.errors import StructureError
from unipoly_store.reading.cells.text import is_missing, shorten, tidy
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.columns.composition import Composition
from unipoly_store.reading.options import typed_option
from unipoly_store.reading.plans.polymers.builder import Builder, Built, StatedKind
from unipoly_store.reading.plans.polymers.shares import UNCLEAR_SCALE, Scale
from unipoly_store.reading.rows import Row
from unipoly_store.reading.structures.assembly import UNCLEAR_BASIS
from unipoly_store.reading.structures.comparison import same_polymer
from unipoly_store.reading.structures.ends import placeholder_ends
from unipoly_store.reading.structures.kinds import SEVERAL, UNKNOWN, kind_in_cell, kind_in_header, kind_in_name
from unipoly_store.reading.structures.monomers import AMBIGUOUS_MONOMER
from unipoly_store.reading.structures.parts import NAME, UNIT
from unipoly_store.reading.tables.layout import Table

Key = tuple[str, ...]  # A row's cells that speak of its polymer.
_TWO_LETTERS = re.compile(r"[A-Za-z][^A-Za-z]{0,9}[A-Za-z]")
_BEYOND_SMILES = re.compile(r"[\s|{:,;]")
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
    taken: tuple[tuple[str, str], ...] = ()


class PolymerReader:
    """Reads the polymers of one table. ``notes`` collects (what, how it was taken)."""

    def __init__(
        self, table: Table, columns: list[Column], composition: Composition, notes: list[tuple[str, str]]
    ) -> None:
        self._table, self._composition, self._notes = table, composition, notes
        slots = composition.slots
        self._sources = [source for sources in slots.sources.values() for source in sources]
        holders = slots.columns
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
            (StatedKind(kind, f"The header {label} says {kind}", False) for kind, label in implied if kind), None
        )
        self._outcomes: dict[tuple[Key, str], _Outcome] = {}
        self._noted: set[tuple[object, int]] = set()
        self._may_be_plain = not composition.shares and (slots.whole is not None or len(self._sources) == 1)

    @property
    def needs_survey(self) -> bool:
        """Whether any row may raise a question. A structure that gives shares itself shows in the first rows."""
        composition = self._composition
        has_kinds = any(column.role == "type" for column in self._kinds)
        has_monomers = composition.slots.whole is None or has_kinds or bool(composition.monomers.options.monomers)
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
        problems = dict.fromkeys(filter(None, (self._outcome(key, "").problem for key in keys)))
        asked = [reason for reason, cause in problems if cause in (AMBIGUOUS_MONOMER, UNCLEAR_BASIS, UNCLEAR_SCALE)]
        questions = [*self._composition.questions, *asked]
        # A row stops at its first question, which may hide the one about the basis.
        if questions and self._builder.shares.lacks_basis:
            questions.append(self._basis_question())
        return questions

    def read(self, row: Row, cells: list[str]) -> None:
        """Set the row's structure and statement, or why it is set aside. Its names must have been read."""
        name = ""
        for index, is_code in self._names:
            if _TWO_LETTERS.search(cells[index]) and kind_in_name(cells[index], is_code):
                name = cells[index]
                break
        if self._may_be_plain and not name and self._is_plain(row.structure, cells):
            return
        outcome = self._outcome(self.key(cells), name)
        self._note(outcome.taken)
        row.structure, row.statement = outcome.structure, outcome.statement
        if outcome.problem is not None:
            row.set_aside, row.set_aside_cause = outcome.problem
        if name and outcome.is_end and outcome.statement is None:
            row.names = tuple(each for each in row.names if kind_in_name(each) in (None, ALTERNATING))
        if outcome.names:
            row.names = tuple(dict.fromkeys((*row.names, *outcome.names)))

    def _is_plain(self, structure: str, cells: list[str]) -> bool:
        """Whether a row is one SMILES of which no other cell says more. Most rows of most files are."""
        if structure.count("*") != 2 or _BEYOND_SMILES.search(structure):
            return False
        for column in self._kinds:
            if kind_in_cell(column.text, cells[column.index], column.chosen) not in (None, HOMOPOLYMER):
                return False
        return self._composition.slots.whole is None or self._builder.outgrows_parts(structure, cells)

    def _outcome(self, key: Key, name: str) -> _Outcome:
        if (found := self._outcomes.get((key, name))) is None:
            if len(self._outcomes) >= _MOST_KEPT:
                self._outcomes.clear()
            cells = dict(zip(self._indices, key, strict=False))
            try:
                found = self._built(cells, name)
            except StructureError as error:
                reason = self._basis_question() if error.cause == UNCLEAR_BASIS else str(error)
                found = _Outcome(self._typed(cells), problem=(reason, error.cause))
            self._outcomes[key, name] = found
        return found

    def _built(self, cells: dict[int, str], name: str) -> _Outcome:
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
        text = built.text if built.text is not None else write_line(statement)
        is_plain = statement.units == (text,) and statement.notation == "SMILES"
        names = self._own_names(cells) if len(statement.units) == 1 else ()
        return _Outcome(text, None if is_plain else statement, None, names, built.is_end, tuple(self._taken(built)))

    def _claim(self, cells: dict[int, str], name: str) -> StatedKind | None:
        """The most telling kind that the row's kind columns and name state."""
        claims = [
            StatedKind(kind, f"{column.label} is {shorten(cells[column.index])}", True)
            for column in self._kinds
            if (kind := kind_in_cell(column.text, cells[column.index], column.chosen))
        ]
        if name and not any(claim.kind == HOMOPOLYMER for claim in claims):
            claims.append(StatedKind(kind_in_name(name) or SEVERAL, f"It is named {shorten(name)}", False))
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

    def _taken(self, built: Built) -> Iterator[tuple[str, str]]:
        """What the summary says of a polymer that was read like this."""
        statement, scale = built.statement, built.scale
        if statement.notation != "SMILES":
            yield "notation", statement.notation
        if len(statement.units) < 2:
            return
        if statement.kind is None:
            yield "kind", "not stated, so random"
        if not statement.shares and statement.kind != ALTERNATING:
            yield "shares", "not given for some polymers, which are stored without them"
        elif scale and scale.basis:
            measure = {100.0: "%", 1.0: " fractions"}.get(scale.whole or 0, " ratios")
            feed = ", of the feed" * any(each.part.is_feed for each in self._composition.shares)
            yield "shares", f"{scale.basis}{measure}, {scale.origin}{feed}"

    def _note(self, taken: tuple[tuple[str, str], ...]) -> None:
        became = self._composition.monomers.became
        state = taken, min(len(became), _MOST_NOTED_MONOMERS + 1)
        if state not in self._noted:
            self._noted.add(state)
            monomers = [(f"monomer {text}", how) for text, how in islice(became.items(), _MOST_NOTED_MONOMERS)]
            more = [("monomers", f"only the first {len(monomers)} are listed")] * (len(became) > len(monomers))
            self._notes += [note for note in (*taken, *monomers, *more) if note not in self._notes]


def _has_several_units(statement: Statement) -> bool:
    present = [unit for unit, share in zip(statement.units, statement.shares, strict=False) if share != 0]
    return any(not same_polymer(present[0], unit) for unit in present[1:])
