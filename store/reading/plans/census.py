"""Planning how a table's polymers and conditions are read, from one pass over the cells that they depend on."""

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import is_missing, shorten
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.conditions.survey import unread_cells
from unipoly_store.reading.formats.sheet import Damaged
from unipoly_store.reading.options import Options
from unipoly_store.reading.plans.polymers.reader import Key, PolymerReader
from unipoly_store.reading.plans.settings import needs_cells, settle_column
from unipoly_store.reading.tables.layout import Table

_MOST_KEPT = 200_000  # Different cells of a column. A later row that raises a question is set aside with it.


def take_census(
    table: Table, columns: list[Column], polymers: PolymerReader, options: Options, notes: list[tuple[str, str]]
) -> list[str]:
    """Settle the shares and the conditions' units, and return the questions. A plain table needs no pass."""
    cells: dict[Column, set[str]] = {column: set() for column in columns if needs_cells(column)}
    keys: dict[Key, None] = {}
    rows, has_parts = 0, polymers.needs_survey
    for _, row in table.body() if cells or has_parts else ():
        if isinstance(row, Damaged):
            continue
        rows += 1
        if has_parts and len(keys) < _MOST_KEPT:
            keys[polymers.key(row)] = None
        for column, found in cells.items():
            if len(found) < _MOST_KEPT and (column.units is None or is_missing(row[column.units])):
                found.add(row[column.index])
    questions = polymers.survey(keys)
    for column, found in cells.items():
        try:
            how = settle_column(column, found, rows, options)
        except UnipolyError as error:
            questions.append(str(error))
            continue
        if how and column.spelling:
            column.note = column.note or how
            notes.append((f"condition {column.spelling.name}", how))
        if column.spelling and (unread := unread_cells(column.spelling, found)):
            kept = f"cells that are no possible number stay as text: {', '.join(map(shorten, unread[:3]))}"
            notes.append((f"condition {column.spelling.name}", kept + ", …" * (len(unread) > 3)))
    return [f"{table.place}: {question}" for question in questions]
