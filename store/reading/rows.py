"""What reading a file yields."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from unipoly.chem.statement import Statement
from unipoly.errors import StructureError
from unipoly_store.schemas.settings import Setting

OWN_COLUMN = {b"input": b""}  # The metadata of a result's field that holds one of the user's own columns.


def is_own(field: pa.Field) -> bool:
    """Whether a result's column is the user's, and so means nothing to us, whatever it is called."""
    return OWN_COLUMN.keys() <= (field.metadata or {}).keys()


@dataclass(slots=True)
class Reading:
    """One reported value, in its property's stored unit.

    ``qualifier`` is a bound such as ">", "~" for an approximate value or "range" for a midpoint. ``raw`` and
    ``raw_unit`` are as typed. ``error`` is the ± figure in the stored unit. Readings may share one ``conditions``: do
    not modify it.
    """

    property: str
    value: float
    qualifier: str | None
    raw: str
    raw_unit: str | None
    error: float | None
    conditions: dict[str, str]  # As typed, with ids, references and notes.
    setting: Setting = ()  # Those that the value depends on, typed and converted.


@dataclass(frozen=True, slots=True)
class BadCell:
    """A cell that gave no value. ``cause`` is the short class under which summaries count it."""

    column: str
    property: str | None
    raw: str
    cause: str
    reason: str


@dataclass(slots=True)
class Row:
    """One row of a file. ``number`` is what the user's editor shows, and ``structure`` is as typed, unparsed.

    Where other cells add units, shares or a kind, ``structure`` is all of that in the one-line form.

    ``set_aside`` gives the reason why the row must not be stored, and ``set_aside_cause`` its short class.
    ``sheet`` is set in a workbook with several tables.
    """

    number: int
    structure: str
    names: tuple[str, ...] = ()
    polymer_class: str | None = None
    synthesis: dict[str, str] = field(default_factory=dict)
    caption: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    readings: list[Reading] = field(default_factory=list)
    bad_cells: list[BadCell] = field(default_factory=list)
    set_aside: str | None = None
    set_aside_cause: str | None = None
    sheet: str | None = None
    setting: Setting = ()  # The conditions that the row's own columns state.
    statement: Statement | None = None  # None if ``structure`` says it all.
    cells: Sequence[str] = field(default=(), compare=False, repr=False)  # All of them, as they stand in the file.

    def stated(self) -> Statement:
        """What the row says of its polymer, for ``compose``. Raises ``StructureError`` if it is set aside."""
        from unipoly.chem.notations.registry import read_statement

        if self.set_aside:
            raise StructureError(self.set_aside, self.set_aside_cause or "set aside")
        return self.statement or read_statement(self.structure)


@dataclass(frozen=True, slots=True)
class ColumnPlan:
    """How one column will be read, as a dry run shows it."""

    header: str
    role: str
    name: str | None = None
    unit: str | None = None
    note: str | None = None
