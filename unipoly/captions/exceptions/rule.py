"""An exception to what is said of a class."""

from collections.abc import Callable
from typing import NamedTuple

from unipoly.captions.unit import Unit


class Rule(NamedTuple):
    """Where it applies, its sentence endings replace the family's. An empty route leaves that as it is."""

    applies: Callable[[Unit], object]
    traits: str
    uses: str
    route: str = ""


def is_plain(unit: Unit, *linkages: str) -> bool:
    """Whether it has no side groups, and no linkages but these."""
    return not (unit.side_groups or unit.side_rings) and set(unit.linkages) <= set(linkages)
