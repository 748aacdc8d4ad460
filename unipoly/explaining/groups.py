"""A repeat unit as the groups that a chemist would name: rings, links, functional groups and alkyl runs."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rdkit import Chem
from scipy.cluster.hierarchy import DisjointSet

from unipoly.chem.chain import Chain
from unipoly.chem.identity import has_stereo
from unipoly.chem.parsing import strip_labels
from unipoly.chem.splice import recut

_ACYL = "[#6,S,P;!R;$(*=[O,S])]"
_FUNCTIONAL = Chem.MolFromSmarts("[$([!#0;!#1;!#6;!#14]),$([#6;!R]=[O,S,N]),$(C#N)]")
_ALKYL = Chem.MolFromSmarts("[CX4;!R;!$(C(F)F)]")
# The bond between a pattern's two atoms lies within a group.
_WITHIN = [
    Chem.MolFromSmarts(smarts)
    for smarts in (
        "*@*",
        "*=,#*",
        "*-[#1]",
        f"{_ACYL}-[#7,#8,#16;!R]",
        "[#7,#8,#16;!R]-[#7,#8,#16;!R]",
        "[CX4;$(C(F)F)]-F",
        f"[CH3]-[$([#7,#8,#16;!R]),$({_ACYL})]",
        "[$([CH3]),$(C(F)(F)F)]-[CX4H0;!R;$(C(a)a)]",
    )
]
_FLUORINATED = Chem.MolFromSmarts("[CX4;!R;$(C(F)F)]")
_ALL = 1_000_000

Bond = tuple[int, int]
"""An atom of a group, and its neighbour outside."""


@dataclass(frozen=True)
class Group:
    """``through`` leads to both ends of the chain, or for a side group to the backbone. ``branches`` lead outwards."""

    atoms: frozenset[int]
    through: tuple[Bond, ...]
    branches: tuple[Bond, ...]
    in_backbone: bool


class GroupedUnit:
    """A unit, cut anew if its ends would part a group. Atoms are numbered as in ``Chain(smiles).oligomer(1)``."""

    def __init__(self, smiles: str) -> None:
        self.chain = _cut_between_groups(Chain(smiles))
        self.smiles, self.mol = self.chain.smiles, self.chain.oligomer(1)
        self.ends = range(len(self.chain.atoms), self.mol.GetNumAtoms())

    @cached_property
    def groups(self) -> list[Group]:
        """Counter-ions belong to none."""
        sets, steps = DisjointSet(range(len(self.chain.atoms))), Chem.GetDistanceMatrix(self.mol)
        for first, second in _inner_bonds(self.chain):
            sets.merge(first, second)
        paths = (Chem.GetShortestPath(self.mol, self.ends[0], end) for end in self.ends[1:])
        main = {atom for path in paths for atom in path}
        for pattern in (_ALKYL, _FLUORINATED):
            alike = {
                atom
                for (atom,) in self.mol.GetSubstructMatches(pattern, maxMatches=_ALL)
                if len(main & sets.subset(atom)) == 0
            }
            alike -= {atom for atom in alike if pattern is _ALKYL and len(sets.subset(atom)) > 1}
            for bond in self.mol.GetBonds():
                if {bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()} <= alike:
                    sets.merge(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())
        groups, depth = [], steps[self.ends[0]]
        for atoms in sorted(sets.subsets(), key=lambda atoms: depth[list(atoms)].min()):
            outside = (
                (at, other.GetIdx()) for at in sorted(atoms) for other in self.mol.GetAtomWithIdx(at).GetNeighbors()
            )
            bonds = [bond for bond in outside if bond[1] not in atoms]
            through = tuple(bond for bond in bonds if bond[1] in main or depth[bond[1]] < depth[bond[0]])
            if through:
                branches = tuple(bond for bond in bonds if bond not in through)
                groups.append(Group(frozenset(atoms), through, branches, not main.isdisjoint(atoms)))
        return groups

    def across(self, atom: int) -> int:
        """The atom itself; or for an end, the atom of the next unit that it stands for."""
        if atom not in self.ends:
            return atom
        other = self.ends[0] if atom != self.ends[0] else self.ends[-1]
        return int(self.mol.GetAtomWithIdx(other).GetNeighbors()[0].GetIdx())

    def is_functional(self, atom: int) -> bool:
        """Whether what is bound to this atom changes its chemistry, as with an ether's oxygen or a carbonyl."""
        return self.across(atom) in self._functional

    @cached_property
    def _functional(self) -> set[int]:
        return {atom for (atom,) in self.mol.GetSubstructMatches(_FUNCTIONAL, maxMatches=_ALL)}


def _inner_bonds(chain: Chain) -> set[Bond]:
    """They are looked for in the middle one of three units, so that the bond between two units is among them."""
    size, three = len(chain.atoms), chain.oligomer(3)
    middle = range(size, 2 * size) if chain.linear else range(size)
    pairs = (pair for pattern in _WITHIN for pair in three.GetSubstructMatches(pattern, maxMatches=_ALL))
    real = three.GetNumAtoms() - len(chain.ends)
    return {
        (min(one % size, other % size), max(one % size, other % size))
        for one, other in pairs
        if (one in middle or other in middle) and max(one, other) < real
    }


def _cut_between_groups(chain: Chain) -> Chain:
    if len(chain.path) < 3:
        return chain
    inner, place = _inner_bonds(chain), {atom: index for index, atom in enumerate(chain.atoms)}

    def is_inner(one: int, other: int) -> bool:
        return (min(place[one], place[other]), max(place[one], place[other])) in inner

    free = [at for at, pair in enumerate(pairwise(chain.path), 1) if not is_inner(*pair)]
    if not is_inner(chain.path[0], chain.path[-1]) or not free:
        return chain
    mol = recut(chain.mol, (chain.ends[0], *chain.path, chain.ends[1]), free[0], has_stereo(chain.smiles))
    return Chain(strip_labels(Chem.MolToSmiles(mol, rootedAtAtom=chain.ends[0])))
