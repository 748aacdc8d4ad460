"""Typed columns as a sheet, from a Parquet file or from a table in memory."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import pyarrow as pa

from unipoly_store.reading.formats.sheet import NumberedCells, Sheet, Typed, cell_text

BATCH_ROWS = 4096

Batches = Callable[[], Iterable[pa.RecordBatch]]


class BatchCells(list[str]):
    """The cells of a row, which remember the typed row that they came from."""

    __slots__ = ("batch", "place")

    def __init__(self, cells: Iterable[str], batch: pa.RecordBatch, place: int) -> None:
        super().__init__(cells)
        self.batch, self.place = batch, place


def arrow_sheet(schema: pa.Schema, batches: Batches) -> Sheet:
    """``batches`` starts a fresh pass at each call. Rows are numbered from 1, and a struct gives a column a field."""
    return Sheet(partial(_records, batches), headers=schema.empty_table().flatten().column_names, schema=schema)


def _records(batches: Batches) -> Iterator[NumberedCells]:
    done = 0
    for batch in batches():
        columns = pa.Table.from_batches([batch]).flatten().columns
        for place, cells in enumerate(zip(*map(_cells, columns), strict=True)):
            yield done + place + 1, BatchCells(cells, batch, place)
        done += batch.num_rows


def _cells(column: pa.ChunkedArray) -> list[str]:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        # Arrow prints the shortest digits for the column's own precision: a float32 1.05 is not 1.0499999523.
        return [Typed(text or "") for text in column.cast(pa.string()).to_pylist()]
    values = column.to_pylist()
    return [cell_text(value.decode(errors="replace") if isinstance(value, bytes) else value) for value in values]
