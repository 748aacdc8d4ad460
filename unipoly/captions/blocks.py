"""The building blocks that a polymer scientist would recognise, from the model-compiled table ``blocks.csv``.

The table has the most telling block first. Its ``needs`` are elements, linkages, rings and side groups that the unit
must also have: all of those between semicolons, and any of those between bars. A "bridge" is a saturated ring atom
next to an aromatic one.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from unipoly.library.tables import read_table, split_cell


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
    return tuple(
        Block(name, split_cell(others), tuple(frozenset(need.split("|")) for need in split_cell(needs)), *rest)
        for name, others, needs, *rest in read_table("blocks.csv", __package__)
    )


@lru_cache(maxsize=4096)
def possible_blocks(features: frozenset[str]) -> tuple[Block, ...]:
    """The blocks that a unit with these features could hold. Most units rule out most."""
    return tuple(block for block in all_blocks() if not any(map(features.isdisjoint, block.needs)))
