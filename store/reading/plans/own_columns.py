"""The user's own columns, as they gave them, to stand beside a result."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, cast

import pyarrow as pa

from unipoly_store.reading.formats.arrow import BatchCells
from unipoly_store.reading.plans.table import TablePlan
from unipoly_store.reading.rows import OWN_COLUMN, Row

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+][0-9]+)?")
_NOTHING, _INTEGERS, _FLOATS, _TEXT = _TYPES = (pa.null(), pa.int64(), pa.float64(), pa.string())


class OwnColumns:
    """The columns of one file. Those of a workbook's sheets are matched by their headers.

    A table or Parquet file keeps its types. Any other column is text, unless each of its cells is a number that prints
    as it was typed: 7 and 1.5 are, but not 007 and 1.50. Finding that out takes a pass, which ends once all are text.
    """

    def __init__(self, plans: Sequence[TablePlan]) -> None:
        self._places: dict[str | None, dict[str, int]] = {}
        if (typed := plans[0].table.sheet.schema) is not None:
            self.schema = pa.schema(zip(_names(typed.names, plans[0]), typed.types, strict=True))
            return
        types: dict[str, pa.DataType] = {}
        for plan in plans:
            headers, places = plan.table.headers, {}
            for at, (name, found) in enumerate(zip(_names(headers, plan), _cell_types(plan), strict=True)):
                if headers[at] or found != _NOTHING:
                    places[name], types[name] = at, max(found, types.get(name, _NOTHING), key=_TYPES.index)
            self._places[plan.table.sheet.name if len(plans) > 1 else None] = places
        self.schema = pa.schema((name, _TEXT if found == _NOTHING else found) for name, found in types.items())

    def table(self, rows: Sequence["OwnRow"]) -> pa.Table:
        """These rows, in the order given."""
        if not self._places:
            runs = [list(run) for _, run in groupby((cast(BatchCells, row.cells) for row in rows), _batch_id)]
            taken = (run[0].batch.take([cells.place for cells in run]) for run in runs)
            return pa.Table.from_batches([pa.record_batch(each.columns, self.schema) for each in taken], self.schema)
        placed = [(self._places[row.sheet], row.cells) for row in rows]
        columns = (
            pa.array([cells[places[name]] or None if name in places else None for places, cells in placed], _TEXT)
            for name in self.schema.names
        )
        return pa.table(list(columns), self.schema.names).cast(self.schema)

    def of(self, row: Row) -> "OwnRow":
        return OwnRow(self, row.sheet, row.cells)


class OwnRow(NamedTuple):
    """One row's own cells. It copies nothing."""

    columns: OwnColumns
    sheet: str | None
    cells: Sequence[str]


def beside(own: pa.Table, result: pa.Table) -> pa.Table:
    """The user's columns, and then the result's. One of theirs whose name is taken gets ``input_`` in front."""
    names, taken = [], {*own.column_names, *result.column_names}
    for name in own.column_names:
        if name in result.column_names:
            while name in taken:
                name = f"input_{name}"
            taken.add(name)
        names.append(name)
    fields = [field.with_name(name).with_metadata(OWN_COLUMN) for field, name in zip(own.schema, names, strict=True)]
    return pa.table([*own.columns, *result.columns], schema=pa.schema([*fields, *result.schema]))


def _batch_id(cells: BatchCells) -> int:
    return id(cells.batch)


def _names(headers: Iterable[str], plan: TablePlan) -> list[str]:
    """Each header as written. A repeated one is numbered, and a missing one goes by its role or place."""
    roles = {column.index: "name" for column in plan.columns if column.role == "name"}
    roles[plan.table.structure] = "input"
    names: dict[str, None] = {}
    for at, header in enumerate(headers):
        name = first = header or roles.get(at, f"column_{at + 1}")
        repeats = 1
        while name in names:
            repeats += 1
            name = f"{first} ({repeats})"
        names[name] = None
    return list(names)


def _cell_types(plan: TablePlan) -> list[pa.DataType]:
    ranks = [0] * len(plan.table.headers)
    undecided = list(range(len(ranks)))
    for _, cells in plan.table.body():
        for at in undecided:
            if cell := cells[at]:
                ranks[at] = max(ranks[at], 1 if _WHOLE.fullmatch(cell) else 2 if _is_float(cell) else 3)
        if not (undecided := [at for at in undecided if ranks[at] < 3]):
            break
    return [_TYPES[rank] for rank in ranks]


def _is_float(cell: str) -> bool:
    return bool(_DECIMAL.fullmatch(cell)) and repr(float(cell)) == cell
