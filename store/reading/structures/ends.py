"""Columns whose repeat units end in a pair of metals, such as ``[Cu]OCC[Au]``, in place of ``*``."""

from collections import Counter
from collections.abc import Iterable

from unipoly.chem.notations.placeholders import metal_pair, star_metals

_DIVALENT = ("[Mg]", "[Ca]", "[Sr]", "[Ba]")  # With one bond they are no real metal, but a network's further ends.


def placeholder_ends(cells: Iterable[str]) -> tuple[str, str] | None:
    """The pair of metals that stands for the ends throughout a column, in alphabetical order, or None.

    It must end most of the cells that hold a bracket atom and no ``*``, and outnumber the cells that have a ``*``.
    """
    pairs: Counter[tuple[str, str] | None] = Counter()
    starred = 0
    for cell in cells:
        if "*" in cell:
            starred += 1
        elif "[" in cell:
            pairs[metal_pair(cell.strip())] += 1
    pair, count = max(pairs.items(), key=lambda item: item[1], default=(None, 0))
    return pair if 2 * count > pairs.total() and count > starred else None


def with_stars(cell: str, ends: tuple[str, str]) -> str:
    """The cell with ``*`` for those ends. In a cell that has its two ``*``, and inside a chain, a metal is real."""
    return cell if cell.count("*") >= 2 else star_metals(cell, ends + _DIVALENT)
