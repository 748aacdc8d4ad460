"""The atoms and bonds of a batch of repeat units, read from RDKit once, as flat arrays."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain as concatenated
from typing import Any

import numpy as np
from rdkit import Chem

from unipoly.chem.chain import Chain
from unipoly.chem.runs import Runs

_ORDERS = np.ones(max(Chem.BondType.values) + 1)
_ORDERS[[Chem.BondType.DOUBLE, Chem.BondType.TRIPLE, Chem.BondType.QUADRUPLE, Chem.BondType.AROMATIC]] = 2, 3, 4, 1.5


class Network:
    """Each unit's atoms in the order of its ``Chain.mol``, as they are in the infinite chain.

    A linear unit's last bond is ``closing``: it joins the tail to the head of the next unit, and the two ends are left
    without bonds. The ends of a ladder or branched unit are carbon. Ends are the only atoms that are not ``own``.
    """

    def __init__(self, chains: Sequence[Chain]) -> None:
        self.chains = chains
        self.open_units = [chain.open_unit if chain.linear else _carbon_capped(chain) for chain in chains]
        self.surrounded = [
            chain.loop if chain.linear else unit for chain, unit in zip(chains, self.open_units, strict=True)
        ]
        self.linear = np.array([chain.linear for chain in chains])
        self.atoms = Runs([unit.GetNumAtoms() for unit in self.open_units])
        self.own = ~self.marks([chain.ends for chain in chains])
        self._atoms: list[Chem.Atom] = []
        self._bonds: list[Chem.Bond] = []
        bond_counts = []
        for chain, unit, mol in zip(chains, self.open_units, self.surrounded, strict=True):
            indices = list(range(unit.GetNumBonds()))
            if chain.linear:
                indices[-2:] = [mol.GetNumBonds() - 1]
            self._atoms += map(mol.GetAtomWithIdx, range(unit.GetNumAtoms()))
            self._bonds += map(mol.GetBondWithIdx, indices)
            bond_counts.append(len(indices))
        self.bonds = Runs(bond_counts)

        self.numbers = self.of_atoms(Chem.Atom.GetAtomicNum, int)
        self.hydrogens = self.of_atoms(Chem.Atom.GetTotalNumHs, int)
        self.formal_charges = self.of_atoms(Chem.Atom.GetFormalCharge, int)
        self.aromatic = self.of_atoms(Chem.Atom.GetIsAromatic, bool)
        sides = np.array([self.of_bonds(side, int) for side in (Chem.Bond.GetBeginAtomIdx, Chem.Bond.GetEndAtomIdx)])
        owner = self.bonds.owner
        self.pairs = sides % self.atoms.sizes[owner] + self.atoms.starts[owner]  # int [2, bonds]
        self.bond_types = self.of_bonds(Chem.Bond.GetBondType, int)
        self.order = _ORDERS[self.bond_types]
        self.closing = self.linear[owner] & (self.bonds.places(1) == self.bonds.sizes[owner])
        self.degree = np.bincount(self.pairs.ravel(), minlength=len(self.own))

        rings = [unit.GetRingInfo().AtomRings() for unit in self.open_units]
        self.rings = Runs(list(map(len, rings)))
        self.ring_atoms = Runs(list(map(len, concatenated.from_iterable(rings))))
        self.ring_members = self.indices([tuple(concatenated.from_iterable(each)) for each in rings])

    def of_atoms(self, getter: Callable[..., Any], dtype: type, *arguments: Any) -> np.ndarray:
        """Ask each RDKit atom: [atoms]."""
        constants = ([argument] * len(self._atoms) for argument in arguments)
        return np.fromiter(map(getter, self._atoms, *constants), dtype, len(self._atoms))

    def of_bonds(self, getter: Callable[[Chem.Bond], Any], dtype: type) -> np.ndarray:
        """Ask each RDKit bond: [bonds]."""
        return np.fromiter(map(getter, self._bonds), dtype, len(self._bonds))

    def indices(self, atoms: Sequence[Sequence[int]] | Sequence[frozenset[int]]) -> np.ndarray:
        """Where some atoms of each unit, by their indices in it, are in the flat arrays."""
        within = np.fromiter(concatenated.from_iterable(atoms), np.intp)
        return within + np.repeat(self.atoms.starts, list(map(len, atoms)))

    def marks(self, atoms: Sequence[Sequence[int]] | Sequence[frozenset[int]]) -> np.ndarray:
        """The same as a mask, bool [atoms]."""
        return np.bincount(self.indices(atoms), minlength=len(self.atoms.owner)) > 0

    @cached_property
    def ring_bond(self) -> np.ndarray:
        """bool [bonds]. RDKit lists a ring's atoms in their order around it."""
        rings, count = self.ring_atoms, len(self.own)
        following = self.ring_members[rings.starts[rings.owner] + rings.places(1) % rings.sizes[rings.owner]]
        around = np.concatenate([self.ring_members * count + following, following * count + self.ring_members])
        found = np.append(np.sort(around), -1)
        bonds = self.pairs[0] * count + self.pairs[1]
        return (found[np.searchsorted(found[:-1], bonds)] == bonds) & ~self.closing

    @cached_property
    def smallest_ring(self) -> np.ndarray:
        """int [atoms]: zero for an atom in no ring."""
        sizes = np.full(len(self.own), len(self.own) + 1)
        np.minimum.at(sizes, self.ring_members, self.ring_atoms.sizes[self.ring_atoms.owner])
        return sizes % (len(self.own) + 1)


def _carbon_capped(chain: Chain) -> Chem.Mol:
    capped = Chem.RWMol(chain.mol)
    for end in map(capped.GetAtomWithIdx, chain.ends):
        end.SetAtomicNum(6)
        end.SetIsotope(0)
        end.SetNoImplicit(False)
        end.SetHybridization(Chem.HybridizationType.SP3)
    capped.UpdatePropertyCache(strict=False)
    return capped
