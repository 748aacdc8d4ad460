"""The building blocks that a polymer scientist would recognise, from the model-compiled table ``blocks.csv``.

The table has the most telling block first. Its ``needs`` are elements, linkages, rings and side groups that the unit
must also have: all of those between semicolons, and any of those between bars. A "bridge" is a saturated ring atom
next to an aromatic one.
"""

import csv
from functools import cache, lru_cache
from importlib import resources
from typing import NamedTuple

from unipoly.library.tables import split_cell


class Block(NamedTuple):
    """A fragment of the infinite chain, and the sentence that every polymer with it shares."""

    name: str
    other_names: tuple[str, ...]
    needs: tuple[frozenset[str], ...]
    smarts: str
    sentence: str


@cache
def all_blocks() -> tuple[Block, ...]:
    """Every row of the table."""
    with resources.files(__package__).joinpath("blocks.csv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    return tuple(
        Block(name, split_cell(others), tuple(frozenset(need.split("|")) for need in split_cell(needs)), *rest)
        for name, others, needs, *rest in rows
    )


@lru_cache(maxsize=4096)
def possible_blocks(features: frozenset[str]) -> tuple[Block, ...]:
    """The blocks that a unit with these features could hold. Most units rule out most."""
    return tuple(block for block in all_blocks() if not any(map(features.isdisjoint, block.needs)))
