"""Tables for people to read."""

import re
from collections.abc import Iterable
from typing import Any

import click
import pyarrow as pa
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from unipoly_store.export.tables import flatten, heading, python_rows

_MOST_ROWS = 1000
_NARROWEST_TEXT = 12
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # In a name, these could drive the terminal.


def print_table(table: pa.Table, title: str | None = None) -> None:
    """Numbers are never cut or wrapped. Where the columns cannot fit side by side, each row is listed on its own."""
    console = Console(highlight=False)
    headings = [heading(field) for field in table.schema]
    rows = [[_cell(value) for value in row] for row in python_rows(table.slice(0, _MOST_ROWS))]
    numeric = [pa.types.is_integer(kind) or pa.types.is_floating(kind) for kind in table.schema.types]
    widths = [_least_width(name, [row[place] for row in rows], numeric[place]) for place, name in enumerate(headings)]
    if title:
        console.print(Text(f"\n{title}", "bold"))
    if sum(widths) + len(widths) - 1 > console.width:
        for row in rows:
            console.print(_fields(zip(headings, row, strict=True)), "")
    else:
        _spread(widths, headings, rows, numeric, console.width)
        grid = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
        for name, width, is_number in zip(headings, widths, numeric, strict=True):
            grid.add_column(Text(name), justify="right" if is_number else "left", width=width, overflow="fold")
        for row in rows:
            grid.add_row(*map(Text, row))
        console.print(grid)
    if table.num_rows > _MOST_ROWS:
        click.echo(f"The first {_MOST_ROWS:,} of {table.num_rows:,} rows. --format csv prints all.", err=True)


def print_record(table: pa.Table) -> None:
    """One row, field by field. Lists of records follow as tables of their own."""
    (row,) = table.to_pylist()
    nested = {name: value for name, value in row.items() if isinstance(value, list) and value}
    nested = {name: value for name, value in nested.items() if isinstance(value[0], dict)}
    plain = [(name, _cell(value)) for name, value in row.items() if name not in nested]
    Console(highlight=False).print(_fields([pair for pair in plain if pair[1]]))
    for name, records in nested.items():
        part = pa.Table.from_pylist(records)
        print_table(part.select([c for c in part.column_names if any(map(_cell, part[c].to_pylist()))]), name)


def _fields(pairs: Iterable[tuple[str, str]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for name, text in pairs:
        grid.add_row(Text(name), Text(text))
    return grid


def _least_width(name: str, cells: list[str], numeric: bool) -> int:
    longest = max(map(len, cells), default=0)
    return max(*map(len, name.split() or [""]), longest if numeric else min(longest, _NARROWEST_TEXT))


def _spread(widths: list[int], headings: list[str], rows: list[list[str]], numeric: list[bool], total: int) -> None:
    """Hand out the spare width a character at a time: first to text that would wrap, then to headings and gaps."""
    content = [max((len(row[place]) for row in rows), default=0) for place in range(len(widths))]
    roomy = [
        max(length, len(name)) + is_number for length, name, is_number in zip(content, headings, numeric, strict=True)
    ]
    spare = total - sum(widths) - len(widths) + 1
    for wanted in (content, roomy):
        while spare and (short := [place for place, width in enumerate(widths) if width < wanted[place]]):
            widths[min(short, key=lambda place: widths[place])] += 1
            spare -= 1


def _cell(value: Any) -> str:
    if value is None or value == "{}":
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e7 else f"{value:.4g}"
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        is_vector = len(value) > 8 and isinstance(value[0], float)
        return f"[{_cell(value[0])}, … {len(value)} values]" if is_vector else "; ".join(map(_cell, value))
    return _CONTROL.sub(" ", str(flatten(value)))
