"""One repeat unit as arrays, each atom described as it is inside the infinite chain."""

from dataclasses import dataclass

import numpy as np
from rdkit import Chem

from unipoly.chem.chain import Chain

REACH = 6  # Bonds of chain either side of the unit: as far as any group pattern or partial charge looks.
HORIZON = 10  # Pairs of atoms further apart than this many bonds do not interact.
LARGEST_PATCH = 60  # Atoms. A conjugated or rigid patch that never ends counts as this large.


@dataclass(frozen=True)
class Cell:
    """The unit cell of a chain. In a linear chain, the last bond joins the tail to the next cell's head."""

    segment: Chem.Mol  # A piece of chain with carbon at its ends.
    middle: range  # The cell's atoms in ``segment``.
    linear: bool
    length: int  # Backbone bonds per cell.
    atoms: list[Chem.Atom]
    bonds: list[Chem.Bond]
    pairs: np.ndarray  # int [bonds, 2]
    order: np.ndarray  # float [bonds]: 1.5 when aromatic
    ring_bond: np.ndarray  # bool [bonds]
    numbers: np.ndarray  # int [atoms]
    hydrogens: np.ndarray  # int [atoms]
    degree: np.ndarray  # int [atoms]
    aromatic: np.ndarray  # bool [atoms]
    backbone: np.ndarray  # bool [atoms]
    distances: np.ndarray  # float [cells, atoms, atoms]: bonds from an atom to those of its own cell, then of others
    along: np.ndarray  # float [atoms]: position along the chain, in bonds
    across: np.ndarray  # float [atoms]: bonds away from the shortest route through the cell

    @property
    def size(self) -> int:
        """The number of atoms."""
        return len(self.numbers)

    def bond_sum(self, values: np.ndarray) -> np.ndarray:
        """For each atom, add up ``values`` [bonds] over its bonds."""
        return np.bincount(self.pairs.ravel(), np.repeat(values, 2), self.size)

    def neighbour_sum(self, values: np.ndarray) -> np.ndarray:
        """For each atom, add up ``values`` [atoms] over its neighbours."""
        return np.bincount(self.pairs.ravel(), values[self.pairs[:, ::-1]].ravel(), self.size)

    def patch_sizes(self, joined: np.ndarray) -> np.ndarray:
        """For each atom, count the atoms that it reaches over the bonds marked in ``joined`` [bonds].

        The result is int [atoms], at most ``LARGEST_PATCH``, which is also the size of a patch that runs along the
        chain.
        """
        labels = np.arange(self.size)
        endless = np.zeros(self.size, dtype=bool)
        for index in np.flatnonzero(joined):
            first, second = labels[self.pairs[index]]
            if self.linear and index == len(self.pairs) - 1 and first == second:
                endless = labels == first
            labels[labels == second] = first
        return np.where(endless, LARGEST_PATCH, np.minimum(np.bincount(labels)[labels], LARGEST_PATCH))


def unit_cell(chain: Chain) -> Cell:
    """Read the middle unit of a piece of chain. A ladder or branched unit is read alone, with carbon for each end.

    With d the distance in bonds, an atom lies (d_head - d_tail) / 2 ``along`` the chain, and
    (d_head + d_tail - d(head, tail)) / 2 ``across`` it.
    """
    segment, middle = _carbon_capped(chain)
    atoms = [segment.GetAtomWithIdx(index) for index in middle]
    bonds, pairs = _bonds(chain, atoms, middle)
    inside = Chem.GetDistanceMatrix(chain.mol)[np.ix_(chain.atoms, chain.atoms)]
    head, tail = _head_and_tail(chain, inside)
    span = inside[head, tail]
    attached = inside[head] < len(atoms)  # Counter-ions are not.
    length = int(span) + 1 if attached[tail] else 1
    return Cell(
        segment=segment,
        middle=middle,
        linear=chain.linear,
        length=length,
        atoms=atoms,
        bonds=bonds,
        pairs=pairs,
        order=np.array([bond.GetBondTypeAsDouble() for bond in bonds]),
        ring_bond=np.array([bond.IsInRing() for bond in bonds], dtype=bool),
        numbers=np.array([atom.GetAtomicNum() for atom in atoms]),
        hydrogens=np.array([atom.GetTotalNumHs() for atom in atoms]),
        degree=np.array([atom.GetDegree() for atom in atoms]),
        aromatic=np.array([atom.GetIsAromatic() for atom in atoms]),
        backbone=np.array([index in chain.backbone for index in chain.atoms]),
        distances=_periodic_distances(inside, head, tail, length) if chain.linear else inside[None],
        along=np.where(attached & attached[tail], (inside[head] - inside[tail]) / 2, 0.0),
        across=np.where(attached & attached[tail], (inside[head] + inside[tail] - span) / 2, 0.0),
    )


def mean(values: np.ndarray) -> float:
    """The mean, or zero when there is nothing to average."""
    return float(values.sum() / len(values)) if len(values) else 0.0


def _carbon_capped(chain: Chain) -> tuple[Chem.Mol, range]:
    segment, middle = chain.segment(REACH)
    capped = Chem.RWMol(segment)
    for index in range(capped.GetNumAtoms() - len(chain.ends), capped.GetNumAtoms()):
        end = capped.GetAtomWithIdx(index)
        end.SetAtomicNum(6)
        end.SetIsotope(0)
        end.SetNoImplicit(False)
        end.SetHybridization(Chem.HybridizationType.SP3)
    capped.UpdatePropertyCache(strict=False)
    return capped, middle


def _bonds(chain: Chain, atoms: list[Chem.Atom], middle: range) -> tuple[list[Chem.Bond], np.ndarray]:
    """List the cell's bonds and their atoms, the bond into the next cell last."""
    found = []
    for index, atom in zip(middle, atoms, strict=True):
        for bond in atom.GetBonds():
            other = bond.GetOtherAtomIdx(index)
            if other > index and (chain.linear or other in middle):
                found.append((other not in middle, index, other, bond))
    found.sort(key=lambda entry: entry[0])
    pairs = np.array([entry[1:3] for entry in found], dtype=int).reshape(-1, 2)
    return [entry[3] for entry in found], (pairs - middle.start) % len(middle)


def _head_and_tail(chain: Chain, inside: np.ndarray) -> tuple[int, int]:
    """Find where the chain enters and leaves the cell: with more than two ends, the two furthest apart."""
    if chain.linear:
        return chain.atoms.index(chain.path[0]), chain.atoms.index(chain.path[-1])
    bearers = [chain.atoms.index(chain.mol.GetAtomWithIdx(end).GetNeighbors()[0].GetIdx()) for end in chain.ends]
    return max(((first, second) for first in bearers for second in bearers), key=lambda pair: inside[pair])


def _periodic_distances(inside: np.ndarray, head: int, tail: int, length: int) -> np.ndarray:
    """Bonds [1 + 2m, atoms, atoms] from atom i to atom j of its own cell, of m cells ahead, and of m cells behind.

    ``inside`` is [atoms, atoms]. To the c-th cell ahead it is d(i, tail) + 1 + d(head, j) + (c - 1) × ``length``, and m
    cells cover ``HORIZON``.
    """
    to_next_cell = inside[:, tail, None] + 1 + inside[None, head, :]
    forward = to_next_cell + np.arange(0, HORIZON, length)[:, None, None]
    return np.concatenate([inside[None], forward, forward.transpose(0, 2, 1)])
