"""Printing results on stdout, in the chosen ``--format``. Imports are late, so that ``--help`` is instant."""

import dataclasses
import sys
from typing import TYPE_CHECKING, Any

import click

from unipoly_store.cli.options import remembered

if TYPE_CHECKING:
    import pyarrow as pa


def emit(result: Any, *, record: bool = False, hide: tuple[str, ...] = ()) -> None:
    """Print an Arrow table, or a dataclass as one row.

    For people, a ``record`` is laid out field by field, and the columns in ``hide`` are left out.
    """
    import pyarrow as pa

    if not isinstance(result, pa.Table):
        result, record = pa.Table.from_pylist([dataclasses.asdict(result)]), True
    table = in_chosen_units(result)
    chosen = remembered("format") or "table"
    if chosen != "table":
        from unipoly_store.export.tables import write_csv, write_json

        (write_csv if chosen == "csv" else write_json)(table, sys.stdout)
    elif table.num_rows:
        from unipoly_store.cli.output.terminal import print_record, print_table

        (print_record if record else print_table)(table.drop_columns(list(hide)))
    else:
        click.echo("No rows.", err=True)


def emit_or_save(table: "pa.Table", output: str | None, *, hide: tuple[str, ...] = ()) -> None:
    """Print a table or, where ``--output`` was given, write it to that file as data or as a picture."""
    if output is None:
        emit(table, hide=hide)
        return
    from unipoly_store.export.tables import write_table
    from unipoly_store.pictures import PICTURE_SUFFIXES, save_picture

    write = save_picture if output.lower().endswith(PICTURE_SUFFIXES) else write_table
    write(in_chosen_units(table), output)
    click.echo(f"Wrote {table.num_rows:,} rows to {output}.", err=True)


def in_chosen_units(table: "pa.Table") -> "pa.Table":
    from unipoly_store.cli.output.celsius import to_celsius

    return to_celsius(table) if remembered("celsius") else table
