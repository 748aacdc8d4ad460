"""A polymer's units with their shares and neighbours, from its key."""

from dataclasses import dataclass

from unipoly.chem.polymer import Component, Polymer
from unipoly.chem.sequences import mole_fractions, neighbour_shares
from unipoly.heads.features.composition.once import once_each
from unipoly.heads.features.design import Design
from unipoly.labels.polymers import makeup


@dataclass(frozen=True, slots=True)
class Arrangement:
    """Unknown shares count as equal masses."""

    kind: str
    units: tuple[str, ...]  # Canonical, in alphabetical order.
    masses: tuple[float, ...]
    moles: tuple[float, ...]
    neighbours: tuple[tuple[str, str, float], ...]  # Two units in order, and their share of the bonds between units.

    @property
    def junction_share(self) -> float:
        """The share of the bonds between units that join two different ones."""
        return sum(share for first, second, share in self.neighbours if first != second)


@once_each(100_000)
def arrangements(key: str) -> Arrangement:
    """The arrangement of each polymer. Its units are taken as the key spells them."""
    kind, units, masses = makeup(key)
    if len(units) == 1:
        return Arrangement(kind, units, masses, masses, ((key, key, 1.0),))
    parts = zip(units, masses, strict=True)
    polymer = Polymer(kind, tuple(Component(unit, unit, None, mass, round(1000 * mass)) for unit, mass in parts))
    neighbours = tuple((*pair, share) for pair, share in neighbour_shares(polymer).items() if share)
    return Arrangement(kind, units, masses, tuple(mole_fractions(polymer).tolist()), neighbours)


def arrangements_in(design: Design) -> list[Arrangement]:
    """The arrangement of each row's polymer."""
    assert design.polymers is not None
    return arrangements(design.polymers)
