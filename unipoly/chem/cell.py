"""A batch of repeat units as flat arrays, each atom described as it is inside its infinite chain."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rdkit import Chem

from unipoly.chem.chain import Chain
from unipoly.chem.network import Network
from unipoly.chem.runs import Runs

HORIZON = 10  # Pairs of atoms further apart than this many bonds do not interact.
LARGEST_PATCH = 60  # Atoms. A conjugated or rigid patch that never ends counts as this large.

Columns = dict[str, np.ndarray]
"""Named values, [cells] each."""


class Cells:
    """The unit cells of some chains, end to end. ``atoms`` and ``bonds`` add values up for each cell.

    In a linear chain, a cell's last bond is ``closing``: it joins the tail to the next cell's head. A ladder or
    branched unit is read alone, with carbon for each end, and its head and tail are the two furthest apart that bear an
    end. With d the distance in bonds, an atom lies (d_head - d_tail) / 2 ``along`` the chain, and
    (d_head + d_tail - d(head, tail)) / 2 ``across`` it.
    """

    def __init__(self, chains: Sequence[Chain]) -> None:
        self.network = network = Network(chains)
        own, inner = network.own, network.own[network.pairs].all(axis=0)
        position = own.cumsum() - 1
        self.atoms, self.bonds = network.atoms.select(own), network.bonds.select(inner)
        self.linear = network.linear  # bool [cells]
        self.size = self.atoms.sizes  # int [cells]

        self.pairs = position[network.pairs[:, inner]]  # int [2, bonds]
        self.order = network.order[inner]  # float [bonds]: 1.5 when aromatic
        self.ring_bond = network.ring_bond[inner]
        self.closing = network.closing[inner]
        self.conjugated = network.of_bonds(Chem.Bond.GetIsConjugated, bool)[inner]

        self.numbers = network.numbers[own]
        self.hydrogens = network.hydrogens[own]
        self.formal_charges = network.formal_charges[own]
        self.degree = network.degree[own]
        self.aromatic = network.aromatic[own]
        self.backbone = network.marks([chain.backbone for chain in chains])[own]
        self.in_ring = self.bond_sum(self.ring_bond) > 0

        self._index = np.flatnonzero(own)
        self._distances = np.concatenate([Chem.GetDistanceMatrix(chain.mol).ravel() for chain in chains])
        rows = Runs(network.atoms.sizes[network.atoms.owner])
        self._row = (rows.starts - network.atoms.starts[network.atoms.owner])[own]
        self.head, self.tail = position[network.indices([_head_and_tail(chain) for chain in chains])].reshape(-1, 2).T
        everyone, owner = np.arange(len(self.numbers)), self.atoms.owner
        self._to_head, self._to_tail = (self.distance(everyone, end[owner]) for end in (self.head, self.tail))
        self.length = self._to_head[self.tail].astype(int) + 1  # int [cells]: backbone bonds
        self.attached = self._to_head < self.size[owner]  # Counter-ions are not.
        self.along = self.attached * (self._to_head - self._to_tail) / 2
        self.across = self.attached * (self._to_head + self._to_tail + 1 - self.length[owner]) / 2

    def distance(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The bonds between pairs of atoms, each pair within one cell. It is huge where there is no path."""
        return self._distances[self._row[first] + self._index[second]]

    def bond_sum(self, values: np.ndarray) -> np.ndarray:
        """For each atom, add up ``values`` [bonds] over its bonds."""
        return np.bincount(self.pairs.ravel(), np.concatenate([values, values]), len(self.numbers))

    def neighbour_sum(self, values: np.ndarray) -> np.ndarray:
        """For each atom, add up ``values`` [atoms] over its neighbours."""
        return np.bincount(self.pairs.ravel(), values[self.pairs[::-1]].ravel(), len(self.numbers))

    def within(self, members: np.ndarray) -> np.ndarray:
        """Whether both atoms of each bond are ``members`` [atoms]: bool [bonds]."""
        return members[self.pairs[0]] & members[self.pairs[1]]

    def shell_sums(self, values: np.ndarray) -> np.ndarray:
        """For each atom, add up ``values`` [atoms] over the chain's atoms that are 0, 1, … ``HORIZON`` bonds away.

        The result is [HORIZON + 1, atoms].
        """
        shells, others = self._near
        return np.bincount(shells, values[others], (HORIZON + 1) * len(values)).reshape(HORIZON + 1, -1)

    @cached_property
    def shell_sizes(self) -> np.ndarray:
        return self.shell_sums(np.ones(len(self.numbers)))

    @cached_property
    def _near(self) -> tuple[np.ndarray, np.ndarray]:
        """Each two atoms within ``HORIZON``: the first one's place in the shells, and the other.

        From atom i to atom j of the c-th cell ahead there are d(i, tail) + 1 + d(head, j) + (c - 1) × ``length`` bonds.
        """
        count, owner = len(self.numbers), self.atoms.owner
        first, second = self._pairs_of(np.ones(count, bool), np.ones(count, bool))
        steps = self.distance(first, second)
        near = np.flatnonzero(steps <= HORIZON)
        shells, others = [steps[near].astype(np.intp) * count + first[near]], [second[near]]
        first, second = self._pairs_of(self.linear[owner] & (self._to_tail < HORIZON), self._to_head < HORIZON)
        steps, length = (self._to_tail[first] + 1 + self._to_head[second]).astype(np.intp), self.length[owner]
        while len(near := np.flatnonzero(steps <= HORIZON)):
            first, second, steps = first[near], second[near], steps[near]
            shells += [steps * count + first, steps * count + second]
            others += [second, first]
            steps = steps + length[first]
        return np.concatenate(shells), np.concatenate(others)

    def _pairs_of(self, firsts: np.ndarray, seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each atom marked in ``firsts`` with each atom of its cell that is marked in ``seconds``."""
        partners, cell = self.atoms.select(seconds), self.atoms.owner
        rows = Runs(partners.sizes[cell] * firsts)
        return rows.owner, np.flatnonzero(seconds)[rows.places(partners.starts[cell])]

    @cached_property
    def depth(self) -> np.ndarray:
        """Each atom's distance from the backbone, in bonds. Counter-ions hang from nothing, and have zero."""
        side, backbone = self._pairs_of(self.attached & ~self.backbone, self.backbone)
        depth = np.where(self.attached & ~self.backbone, np.inf, 0)
        np.minimum.at(depth, side, self.distance(side, backbone))
        return depth

    def patch_sizes(self, joined: np.ndarray) -> np.ndarray:
        """For each atom, count the atoms that it reaches over the bonds marked in ``joined`` [bonds].

        The result is int [atoms], at most ``LARGEST_PATCH``, which is also the size of a patch that runs along the
        chain.
        """
        labels = _components(self.pairs[:, joined & ~self.closing], len(self.numbers))
        sizes = np.bincount(labels)
        tails, heads = labels[self.pairs[:, joined & self.closing]]
        sizes[tails] = sizes[heads] = np.where(tails == heads, LARGEST_PATCH, sizes[tails] + sizes[heads])
        return np.minimum(sizes[labels], LARGEST_PATCH)


def _components(pairs: np.ndarray, count: int) -> np.ndarray:
    """Label each of ``count`` atoms with the lowest that it is joined to, by hooking and pointer jumping."""
    labels = np.arange(count)
    while pairs.size:
        np.minimum.at(labels, pairs.max(axis=0), pairs.min(axis=0))
        while ((roots := labels[labels]) != labels).any():
            labels = roots
        pairs = labels[pairs]
        pairs = pairs[:, pairs[0] != pairs[1]]
    return labels


def _head_and_tail(chain: Chain) -> tuple[int, int]:
    if chain.linear:
        return chain.path[0], chain.path[-1]
    bearers = [chain.mol.GetAtomWithIdx(end).GetNeighbors()[0].GetIdx() for end in chain.ends]
    return max(((first, second) for first in bearers for second in bearers), key=Chem.GetDistanceMatrix(chain.mol).item)
