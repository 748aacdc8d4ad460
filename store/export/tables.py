"""An Arrow table as Parquet, CSV, JSON or an Excel workbook. Text stays text in all of them."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TextIO

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.support.files import atomic_path

_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_575, 32_767
_FORMULA_START = re.compile(r"[\t\r\n]|[\s\x00-\x1f\u200b\ufeff]*+[-+=@－＋＝＠﹣﹢﹦﹫]")
# Signed text that stays as typed: a dash, a number, or a number that a unit or a word follows, which no formula allows.
# So "-40", "-60 °C", "-5 ± 1" and "-20--10 °C" stay, while "-1+A1" and "-20--10" would be worked out.
_NUMBER = r"(?:\d++(?:[.,]\d++)*+\.?+|[.,]\d++)(?:[eE][-+]?\d++)?+"
_SIGNED_VALUE = re.compile(
    rf" *+(?:-+|\+|[-+－＋] ?{_NUMBER}(?: ?%)?(?:(?: ?- ?-?{_NUMBER})? *+"
    r"(?!.*\b[A-Z]{1,3}\d)(?:[^\W\d_]|[°℃℉±~–×]|\+/-)[-\w °℃℉±~–×%/·⁻^.,]*+)?) *+"
)


def write_table(table: pa.Table, path: str | Path) -> None:
    """Write a table atomically, in the format that the file's suffix names."""
    writer = table_writer(path)
    with atomic_path(path) as temporary:
        writer(table, temporary)


def table_writer(path: str | Path) -> Callable[[pa.Table, Path], None]:
    """The writer for a file name. Asking for it early spares the user a long job whose result cannot be saved."""
    writers: dict[str, Callable[[pa.Table, Path], None]] = {
        ".parquet": _write_parquet,
        ".csv": partial(_write_text, write_csv, "utf-8-sig"),  # Without the mark, Excel garbles ° and Ω.
        ".tsv": partial(_write_text, partial(write_csv, separator="\t"), "utf-8-sig"),
        ".json": partial(_write_text, write_json, "utf-8"),
        ".xlsx": lambda table, target: write_workbook({"results": table}, target),
    }
    if (writer := writers.get(Path(path).suffix.lower())) is None:
        raise UnipolyError(f"Cannot tell a table format from '{Path(path).name}'. End it in {', '.join(writers)}.")
    return writer


def write_csv(table: pa.Table, stream: TextIO, *, separator: str = ",", header: bool = True) -> None:
    """Lists become JSON. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    # csv quotes a cell for a carriage return only if lines end in one. Left bare, it would start a row of its own.
    lines = SimpleNamespace(write=lambda line: stream.write(line.removesuffix("\r\n") + "\n"))
    writer = csv.writer(lines, delimiter=separator, lineterminator="\r\n")
    if header:
        writer.writerow(map(_as_text, table.column_names))
    for batch in table.to_batches(4096):
        writer.writerows(zip(*map(_csv_cells, batch.columns), strict=True))


def _csv_cells(column: pa.Array) -> list[Any]:
    """Numbers need no care, and a text needs it once however often it recurs."""
    values = column.to_pylist()
    if pa.types.is_string(column.type):
        changed = {text: _as_text(text) for text in set(values) if text and _FORMULA_START.match(text)}
        return [changed.get(text, text) for text in values] if changed else values
    return values if pa.types.is_primitive(column.type) else [_as_text(flatten(value)) for value in values]


def write_json(table: pa.Table, stream: TextIO) -> None:
    """An array of objects, one to a line."""
    names = unique_names(table)
    stream.write("[")
    for index, row in enumerate(python_rows(table)):
        stream.write(("," if index else "") + "\n" + _to_json(dict(zip(names, row, strict=True))))
    stream.write("\n]\n")


def write_workbook(sheets: Mapping[str, pa.Table], path: Path) -> None:
    import xlsxwriter

    for name, table in sheets.items():
        if table.num_rows > _EXCEL_ROWS:
            raise UnipolyError(f"Excel cannot hold the {table.num_rows:,} rows of {name}. Write Parquet or CSV.")
    options = {"constant_memory": True, "nan_inf_to_errors": True, "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(path, options | {"remove_timezone": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = workbook.add_worksheet(name)
            sheet.add_write_handler(str, _write_string)
            sheet.freeze_panes(1, 0)
            for column, field in enumerate(table.schema):
                sheet.set_column(column, column, 32 if pa.types.is_string(field.type) else 14)
            sheet.write_row(0, 0, [heading(field) for field in table.schema], bold)
            for number, row in enumerate(python_rows(table), start=1):
                sheet.write_row(number, 0, [flatten(value) for value in row])


def heading(field: pa.Field) -> str:
    """A column's name, with its unit where the field has one."""
    unit = (field.metadata or {}).get(b"unit")
    return f"{field.name} ({unit.decode()})" if unit else field.name


def unique_names(table: pa.Table) -> list[str]:
    """Column names with repeats numbered, as after a self-join: ``name``, ``name_1``."""
    names: list[str] = []
    for name in table.column_names:
        numbered = (f"{name}_{number}" for number in range(1, table.num_columns + 1))
        free = (option for option in numbered if option not in names and option not in table.column_names)
        names.append(next(free) if name in names else name)
    return names


def python_rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(4096):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def flatten(value: Any) -> Any:
    """A value that fits in one cell."""
    return _to_json(value) if isinstance(value, list | dict | tuple | bytes) else value


def _to_json(value: Any) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, default=str)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_text(value: Any) -> Any:
    could_run = isinstance(value, str) and _FORMULA_START.match(value) and not _SIGNED_VALUE.fullmatch(value)
    return f"'{value}" if could_run else value


def _write_string(sheet: Any, row: int, column: int, text: str, style: Any = None) -> int:
    if len(text) > _EXCEL_CHARACTERS:
        raise UnipolyError(f"A cell in row {row + 1} is too long for Excel. Write Parquet or CSV.")
    return sheet.write_string(row, column, text, style)


def _write_text(write: Callable[[pa.Table, TextIO], None], encoding: str, table: pa.Table, path: Path) -> None:
    with path.open("w", encoding=encoding, newline="") as stream:
        write(table, stream)


def _write_parquet(table: pa.Table, path: Path) -> None:
    import pyarrow.parquet as pq

    names = unique_names(table)
    fields = [field.with_name(name) for field, name in zip(table.schema, names, strict=True)]
    pq.write_table(pa.table(table.columns, schema=pa.schema(fields)), path)
