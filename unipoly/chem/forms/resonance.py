"""Moving each delocalised charge, and each N-H of a ring, to its preferred atom.

A move takes one charge or hydrogen to another atom, and is possible if the pi bonds can then be placed again. The sets
of atoms that can hold them together are the bases of a matroid, so single moves to better atoms reach the best set
from any drawing, and no forms are enumerated.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from unipoly.chem.forms.matching import Edge, place_pi_bonds
from unipoly.chem.forms.preferences import Key, anion_key, cation_key, hydrogen_key
from unipoly.chem.forms.skeleton import Skeleton, edge

_VALENCES = {"C": 4, "N": 3, "O": 2, "S": 2, "Se": 2, "Te": 2}


class _Change(NamedTuple):
    atom: int
    charge: int = 0
    hydrogens: int = 0


class Resonance:
    """``settle`` edits the unit. If ``is_directed`` afterwards, the result may depend on ``direction``."""

    def __init__(self, unit: Skeleton, direction: int) -> None:
        self.unit, self.direction = unit, direction
        self._colours: dict[int, list[int]] = {}
        self.sites = {atom for atom in range(len(unit.symbols)) if self._is_site(atom)}

    @property
    def is_directed(self) -> bool:
        return self.direction in self._colours

    def settle(self) -> None:
        while self._cancel_charges() or self._move_hydrogen() or self._move_charge():
            pass

    def _pi_needed(self, atom: int, charge: int, hydrogens: int = 0) -> int:
        """The pi bonds that complete the atom's valence with this charge and these further hydrogens."""
        symbol = self.unit.symbols[atom]
        return _VALENCES[symbol] + (-abs(charge) if symbol == "C" else charge) - self.unit.sigma_bonds(atom) - hydrogens

    def _is_site(self, atom: int) -> bool:
        """Whether the atom can take or give up a charge. That of a nitro group, N-oxide or azide stays."""
        unit, charge = self.unit, self.unit.charges[atom]
        if unit.symbols[atom] not in _VALENCES or abs(charge) > 1 or unit.sigma_bonds(atom) > 3:
            return False
        is_dipole = (
            charge > 0
            and unit.symbols[atom] == "N"
            and any(unit.sigma_bonds(other) == 1 and unit.symbols[other] != "C" for other in unit.neighbours[atom])
        )
        return not is_dipole and self._pi_needed(atom, charge) == unit.pi_bonds(atom)

    def _charged(self, charge: int) -> list[int]:
        return [atom for atom in self.sites if self.unit.charges[atom] == charge]

    def _cancel_charges(self) -> bool:
        cations = self._charged(1)
        pairs = ((anion, cation) for anion in self._charged(-1) for cation in self._system(anion) if cation in cations)
        return any(self._apply(_Change(anion, 1), _Change(cation, -1)) for anion, cation in pairs)

    def _move_hydrogen(self) -> bool:
        unit = self.unit
        nitrogens = {atom for atom in self.sites if unit.is_ring_nitrogen(atom)}
        holders = [atom for atom in nitrogens if unit.hydrogens[atom] == 1]
        for source in holders:
            ring_mates = {atom for ring in unit.rings if source in ring for atom in ring & nitrogens}
            for target in ring_mates:
                if not unit.hydrogens[target] and not unit.charges[target]:
                    charge = unit.charges[source]
                    move = _Change(source, -charge, -1), _Change(target, charge, 1)
                    if self._is_better(hydrogen_key, source, target, holders) and self._apply(*move, rings_only=True):
                        return True
        return False

    def _move_charge(self) -> bool:
        for charge, key in ((1, cation_key), (-1, anion_key)):
            holders = self._charged(charge)
            for source in holders:
                for target in self._targets(source, holders):
                    move = _Change(source, -charge), _Change(target, charge)
                    if self._is_better(key, source, target, holders) and self._apply(*move):
                        return True
        return False

    def _targets(self, source: int, holders: list[int]) -> Iterator[int]:
        """Neutral atoms in conjugation with the source, but not its twins, nor those of another charged ring."""
        unit = self.unit
        taken = [ring for ring in unit.rings if source not in ring and not ring.isdisjoint(holders)]
        own = [ring for ring in unit.rings if source in ring]
        for atom in self._system(source):
            is_free = any(atom in ring for ring in own) or not any(atom in ring for ring in taken)
            if (
                atom in self.sites
                and not unit.charges[atom]
                and is_free
                and self._outline(atom) != self._outline(source)
            ):
                yield atom

    def _outline(self, atom: int) -> tuple[object, ...]:
        unit = self.unit
        return unit.symbols[atom], unit.isotopes[atom], unit.hydrogens[atom], unit.neighbours[atom]

    def _is_better(self, key: Callable[[Skeleton, int], Key], source: int, target: int, holders: list[int]) -> bool:
        """By preference, then by rank. Between equal atoms, charges spread out and hydrogens keep to one side."""
        old, new = key(self.unit, source), key(self.unit, target)
        for direction in (0, self.direction):
            if old == new:
                if direction not in self._colours:
                    self._colours[direction] = self.unit.colours(direction)
                old, new = (self._colours[direction][source],), (self._colours[direction][target],)
        if old != new:
            return new < old
        distances = self.unit.distances
        farther = sum(distances[target][at] - distances[source][at] for at in holders if at != source)
        return farther < 0 if key is hydrogen_key else farther > 0

    def _system(self, start: int, rings_only: bool = False) -> list[int]:
        """The atoms in conjugation with ``start``."""
        unit = self.unit
        found, seen = [start], {start}
        for atom in found:
            for other in unit.neighbours[atom]:
                can_share = other in self.sites or unit.pi_bonds(other)
                if other not in seen and can_share and self._is_mobile(edge(atom, other), rings_only):
                    seen.add(other)
                    found.append(other)
        return found

    def _is_mobile(self, bond: Edge, rings_only: bool) -> bool:
        return bond in self.unit.pi and bond not in self.unit.fixed and (not rings_only or bond in self.unit.in_ring)

    def _apply(self, one: _Change, other: _Change, rings_only: bool = False) -> bool:
        """Make both changes, if the pi bonds allow. Those of rings move first, or a backbone could turn quinoid."""
        unit = self.unit
        for within_rings in (True,) if rings_only else (True, False):
            if (placed := self._placed((one, other), within_rings)) is not None:
                unit.pi.update(placed)
                for change in (one, other):
                    unit.charges[change.atom] += change.charge
                    unit.hydrogens[change.atom] += change.hydrogens
                return True
        return False

    def _placed(self, changes: tuple[_Change, _Change], rings_only: bool) -> dict[Edge, int] | None:
        unit = self.unit
        needs = dict.fromkeys(self._system(changes[0].atom, rings_only), 0)
        if changes[1].atom not in needs:
            return None
        bonds = (edge(atom, other) for atom in needs for other in unit.neighbours[atom] if other in needs)
        placed = {bond: unit.pi[bond] for bond in bonds if self._is_mobile(bond, rings_only)}
        for bond, count in placed.items():
            for atom in bond:
                needs[atom] += count
        for atom, charge, hydrogens in changes:
            needs[atom] += self._pi_needed(atom, unit.charges[atom] + charge, hydrogens) - unit.pi_bonds(atom)
        moved = place_pi_bonds(needs, placed) if min(needs.values()) >= 0 else None
        return moved if moved and max(moved.values()) <= 2 else None
