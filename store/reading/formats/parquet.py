"""Parquet files."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.content import open_bytes
from unipoly_store.reading.formats.limits import check_packing
from unipoly_store.reading.formats.sheet import NumberedCells, Sheet, Typed, cell_text

_BATCH_ROWS = 4096


def read_parquet(path: Path, encoding: str | None) -> list[Sheet]:
    """The file's one sheet. Rows are numbered from 1."""
    try:
        with open_bytes(path) as file:
            content = pq.ParquetFile(file)
            empty = content.schema_arrow.empty_table().flatten()
            unpacked = sum(content.metadata.row_group(at).total_byte_size for at in range(content.num_row_groups))
    except pa.ArrowException as error:
        raise _damaged(path) from error
    check_packing(path, path.stat().st_size, unpacked)
    return [Sheet(lambda: _records(path), headers=empty.column_names)]


def _records(path: Path) -> Iterator[NumberedCells]:
    number = 0
    try:
        with open_bytes(path) as file:
            for batch in pq.ParquetFile(file).iter_batches(_BATCH_ROWS):
                columns = pa.Table.from_batches([batch]).flatten().columns
                for cells in zip(*map(_cells, columns), strict=True):
                    number += 1
                    yield number, list(cells)
    except pa.ArrowException as error:
        raise _damaged(path) from error


def _cells(column: pa.ChunkedArray) -> list[str]:
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        # Arrow prints the shortest digits for the column's own precision: a float32 1.05 is not 1.0499999523.
        return [Typed(text or "") for text in column.cast(pa.string()).to_pylist()]
    if pa.types.is_binary(column.type):
        return [cell_text((value or b"").decode(errors="replace")) for value in column.to_pylist()]
    return [cell_text(value) for value in column.to_pylist()]


def _damaged(path: Path) -> UnipolyError:
    return UnipolyError(f"{path.name} is a damaged or incomplete Parquet file. Export or copy it again.")
