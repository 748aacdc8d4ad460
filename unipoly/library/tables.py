"""Reading and indexing the CSV files that ship in the package."""

import csv
from collections.abc import Callable, Iterable
from importlib import resources
from typing import TypeVar

Row = TypeVar("Row")


def read_table(name: str, package: str = __package__) -> list[list[str]]:
    """The rows below the header."""
    with resources.files(package).joinpath(name).open(encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def split_cell(cell: str) -> tuple[str, ...]:
    """The items of a cell that holds a list."""
    return tuple(cell.split(";")) if cell else ()


def index_by(rows: Iterable[Row], keys: Callable[[Row], Iterable[str]]) -> dict[str, list[Row]]:
    """The rows that have each key, in their order. An empty key is none."""
    index: dict[str, list[Row]] = {}
    for row in rows:
        for key in set(keys(row)) - {""}:
            index.setdefault(key, []).append(row)
    return index
