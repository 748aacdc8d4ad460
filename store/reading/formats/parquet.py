"""Parquet files."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.arrow import BATCH_ROWS, arrow_sheet
from unipoly_store.reading.formats.content import open_bytes
from unipoly_store.reading.formats.limits import check_packing
from unipoly_store.reading.formats.sheet import Sheet


def read_parquet(path: Path, encoding: str | None) -> list[Sheet]:
    """The file's one sheet."""
    try:
        with open_bytes(path) as file:
            content = pq.ParquetFile(file)
            sheet = arrow_sheet(content.schema_arrow, lambda: _batches(path))
            unpacked = sum(content.metadata.row_group(at).total_byte_size for at in range(content.num_row_groups))
    except pa.ArrowException as error:
        raise _damaged(path) from error
    check_packing(path, path.stat().st_size, unpacked)
    return [sheet]


def _batches(path: Path) -> Iterator[pa.RecordBatch]:
    try:
        with open_bytes(path) as file:
            for batch in pq.ParquetFile(file).iter_batches(BATCH_ROWS):
                batch.validate(full=True)
                yield batch
    except pa.ArrowException as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> UnipolyError:
    return UnipolyError(f"{path.name} is a damaged or incomplete Parquet file. Export or copy it again.")
