"""Reading the CSV files that ship in the package."""

import csv
from importlib import resources


def read_table(name: str, package: str = __package__) -> list[list[str]]:
    """The rows below the header."""
    with resources.files(package).joinpath(name).open(encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def split_cell(cell: str) -> tuple[str, ...]:
    """The items of a cell that holds a list."""
    return tuple(cell.split(";")) if cell else ()
