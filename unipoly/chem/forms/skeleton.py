"""A repeat unit as a plain graph whose two ends are joined, so that nothing in it depends on the cut."""

from functools import cached_property
from itertools import pairwise

from rdkit import Chem

from unipoly.chem.forms.matching import Edge
from unipoly.chem.splice import repeat

_BOND_TYPES = (Chem.BondType.SINGLE, Chem.BondType.DOUBLE, Chem.BondType.TRIPLE)
_LARGEST_RING = 8


def edge(one: int, other: int) -> Edge:
    return (one, other) if one < other else (other, one)


class Skeleton:
    """Atoms keep their indices. ``charges``, ``hydrogens`` and ``pi`` may be edited before ``smiles``."""

    def __init__(self, mol: Chem.Mol, ends: tuple[int, ...]) -> None:
        backbone = len(Chem.GetShortestPath(mol, *ends)) - 2 if len(ends) == 2 else 0
        if backbone in (1, 2):  # A cycle needs three atoms.
            mol = repeat(mol, (ends[0], ends[1]), 4 - backbone, True)
            ends = (mol.GetNumAtoms() - 2, mol.GetNumAtoms() - 1)
        self.mol, self.ends = Chem.Mol(mol), ends
        Chem.Kekulize(self.mol, clearAromaticFlags=True)
        atoms = [self.mol.GetAtomWithIdx(index) for index in range(self.mol.GetNumAtoms())]
        self.symbols: list[str] = [atom.GetSymbol() for atom in atoms]
        self.isotopes: list[int] = [atom.GetIsotope() if atom.GetAtomicNum() else 0 for atom in atoms]
        self.charges: list[int] = [atom.GetFormalCharge() for atom in atoms]
        self.hydrogens: list[int] = [atom.GetTotalNumHs() for atom in atoms]
        self.radicals: list[int] = [atom.GetNumRadicalElectrons() for atom in atoms]
        self.rings = [frozenset(ring) for ring in self.mol.GetRingInfo().AtomRings() if len(ring) <= _LARGEST_RING]
        self.path: tuple[int, ...] = Chem.GetShortestPath(self.mol, *ends)[1:-1] if len(ends) == 2 else ()
        self.neighbours: list[list[int]] = [[] for _ in atoms]
        self.pi: dict[Edge, int] = {}  # Bond order less one, for single, double and triple bonds.
        self.fixed: set[Edge] = set()  # Double bonds of stated geometry.
        self.in_ring: set[Edge] = set()
        self._bonds: dict[Edge, list[int]] = {}  # The edge that joins the ends is two bonds of the molecule.
        for bond in self.mol.GetBonds():
            self._add(bond)
        self._drawn = self.state()

    def _add(self, bond: Chem.Bond) -> None:
        pair = edge(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())
        if self.path and not set(pair).isdisjoint(self.ends):
            pair = edge(self.path[0], self.path[-1])
        if pair not in self._bonds:
            self.neighbours[pair[0]].append(pair[1])
            self.neighbours[pair[1]].append(pair[0])
        self._bonds.setdefault(pair, []).append(bond.GetIdx())
        if bond.GetBondType() in _BOND_TYPES:
            self.pi[pair] = _BOND_TYPES.index(bond.GetBondType())
        elif bond.GetBondType() == Chem.BondType.DATIVE and bond.GetBeginAtom().GetFormalCharge() < 0:
            self.pi[pair] = 0  # From an anion to its metal, as in a salt.
        if bond.GetStereo() > Chem.BondStereo.STEREOANY:
            self.fixed.add(pair)
        if bond.IsInRing():
            self.in_ring.add(pair)

    def pi_bonds(self, atom: int) -> int:
        return sum(self.pi.get(edge(atom, other), 0) for other in self.neighbours[atom])

    def sigma_bonds(self, atom: int) -> int:
        return len(self.neighbours[atom]) + self.hydrogens[atom]

    def is_ring_nitrogen(self, atom: int) -> bool:
        """Whether it is a nitrogen with no bond but those of its ring, and perhaps a hydrogen."""
        return (
            self.symbols[atom] == "N" and len(self.neighbours[atom]) == 2 and any(atom in ring for ring in self.rings)
        )

    def colours(self, direction: int) -> list[int]:
        """A rank for each atom, by colour refinement, that ignores charges, bond orders and the N-H of rings.

        It is the same in every repetition of the unit. If the backbone has a ``direction`` (1 or -1, not 0), the atoms
        that still tie can be exchanged within one ring system or side chain.
        """
        cycle = [*self.path, *self.path[:1]]
        onward = {pair for pair in pairwise(cycle) if edge(*pair) not in self.in_ring}
        links = [
            [(other, direction * (((atom, other) in onward) - ((other, atom) in onward))) for other in around]
            for atom, around in enumerate(self.neighbours)
        ]
        colours = _ranks([
            (0 if self.is_ring_nitrogen(atom) else -self.hydrogens[atom], len(around), symbol, self.isotopes[atom])
            for atom, (symbol, around) in enumerate(zip(self.symbols, self.neighbours, strict=True))
        ])  # fmt: skip
        while True:
            seen = (tuple(sorted((colours[other], way) for other, way in around)) for around in links)
            refined = _ranks(list(zip(colours, seen, strict=True)))
            if max(refined) == max(colours):
                return colours
            colours = refined

    @cached_property
    def distances(self) -> list[list[float]]:
        """The number of bonds between each two atoms of the unit as it is cut."""
        return list(Chem.GetDistanceMatrix(self.mol).tolist())

    def state(self) -> tuple[list[int], list[int], dict[Edge, int]]:
        return list(self.charges), list(self.hydrogens), dict(self.pi)

    @property
    def is_changed(self) -> bool:
        return self.state() != self._drawn

    def smiles(self) -> str:
        """The unit as it has been edited. A bond that has left ``pi`` is broken."""
        mol = Chem.RWMol(self.mol)
        for index, (charge, hydrogens) in enumerate(zip(self.charges, self.hydrogens, strict=True)):
            atom = mol.GetAtomWithIdx(index)
            atom.SetFormalCharge(charge)
            atom.SetNumExplicitHs(hydrogens)
            atom.SetNumRadicalElectrons(0)
            atom.SetNoImplicit(True)
        for pair, count in self.pi.items() - self._drawn[2].items():
            for index in self._bonds[pair]:
                mol.GetBondWithIdx(index).SetBondType(_BOND_TYPES[count])
        for pair in self._drawn[2].keys() - self.pi.keys():
            mol.RemoveBond(*pair)
        Chem.SanitizeMol(mol)
        return str(Chem.MolToSmiles(mol))


def _ranks(keys: list[tuple]) -> list[int]:
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return [ranks[key] for key in keys]
