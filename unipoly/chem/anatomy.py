"""The linkages, rings and side groups of a polymer, and the class that they put it in."""

from dataclasses import dataclass
from functools import cached_property

from rdkit import Chem

from unipoly.chem.chain import Chain
from unipoly.chem.groups import LINKAGES, MOTIFS, VINYL_CLASSES, possible

REACH = 4  # No linkage pattern looks further than this many bonds from its first atom.
ALL_MATCHES = 100_000  # RDKit stops at 1,000 matches by default.
_CLASS_OF_LINKAGE = {
    "phosphazene": "polyphosphazene",
    "imide": "polyimide",
    "urethane": "polyurethane",
    "thiourethane": "polyurethane",
    "oxazolidinone": "polyoxazolidinone",
    "urea": "polyurea",
    "thiourea": "polythiourea",
    "amide": "polyamide",
    "carbonate": "polycarbonate",
    "anhydride": "polyanhydride",
    "ester": "polyester",
    "thioester": "polythioester",
    "sulfone": "polysulfone",
    "ketone": "polyketone",
    "phosphoester": "polyphosphoester",
    "siloxane": "polysiloxane",
    "silane": "organosilicon polymer",
    "ammonium": "ionene",
    "cationic ring": "ionene",
    "disulfide": "polysulfide",
    "sulfide": "polysulfide",
    "acetal": "polyacetal",
    "glycosidic": "polyacetal",
    "ether": "polyether",
    "imine": "polyimine",
    "amine": "polyamine",
}
_WEAK_CLASSES = {None, "polyether", "polyacetal", "polyamine", "polyimine", "polysulfide"}
_BENZAZOLES = {"benzimidazole", "benzoxazole", "benzothiazole"}
_CONJUGATING = Chem.MolFromSmarts("[a,$([#6,#7]=,#[#6,#7,#0]),$([NX3]([a,#0])[a,#0])]")
_ON_CHAIN = {
    name: [atom.GetIdx() for atom in pattern.GetAtoms() if atom.GetAtomMapNum()] for name, pattern in LINKAGES.items()
}


@dataclass(frozen=True)
class Anatomy:
    """What the infinite chain is built from. Each tuple of names has the most telling group first."""

    chain: Chain

    @cached_property
    def main_chain(self) -> frozenset[int]:
        """The atoms on the shortest paths between the ends of the unit."""
        if self.chain.linear:
            return frozenset(self.chain.path)
        first, *others = self.chain.ends
        paths = (Chem.GetShortestPath(self.chain.mol, first, other) for other in others)
        return frozenset(index for path in paths for index in path[1:-1])

    @cached_property
    def counter_ions(self) -> frozenset[int]:
        """The atoms that are not bonded to the chain."""
        pieces = Chem.GetMolFrags(self.chain.mol) if "." in self.chain.smiles else ()
        return frozenset(index for piece in pieces if self.chain.ends[0] not in piece for index in piece)

    @cached_property
    def linkages(self) -> tuple[str, ...]:
        """The groups that the main chain runs through, also those that the ends of the unit cut in two."""
        mol, middle = self.chain.segment(REACH)
        atoms = self.chain.atoms
        inner = range(mol.GetNumAtoms() - len(self.chain.ends))
        on_chain = {index for index in inner if atoms[index % len(atoms)] in self.main_chain}
        return tuple(
            name
            for name, pattern in possible("linkages", frozenset(self.elements))
            if (matches := mol.GetSubstructMatches(pattern, uniquify=False, maxMatches=ALL_MATCHES))
            and any(
                match[0] in middle and all(match[position] in on_chain for position in _ON_CHAIN[name])
                for match in matches
            )
        )

    @cached_property
    def _ring_atoms(self) -> dict[str, set[int]]:
        """One atom of each named ring. A ring inside a larger named system, such as carbazole's, is left out."""
        found: dict[str, set[int]] = {}
        named = set(self.counter_ions)
        if self.chain.mol.GetRingInfo().NumRings():
            for name, pattern in possible("rings", frozenset(self.elements)):
                for match in self.chain.mol.GetSubstructMatches(pattern):
                    if not named.issuperset(match):
                        found.setdefault(name, set()).add(match[0])
                        named.update(match)
        return found

    @cached_property
    def backbone_rings(self) -> tuple[str, ...]:
        """The rings that the main chain runs through."""
        return tuple(name for name, atoms in self._ring_atoms.items() if atoms & self.chain.backbone)

    @cached_property
    def side_rings(self) -> tuple[str, ...]:
        """The rings that hang from the backbone."""
        return tuple(name for name, atoms in self._ring_atoms.items() if atoms - self.chain.backbone)

    @cached_property
    def side_groups(self) -> tuple[str, ...]:
        """The groups that hang from the main chain."""
        found = []
        for name, pattern in possible("side groups", frozenset(self.elements)):
            if not (matches := self.chain.mol.GetSubstructMatches(pattern, maxMatches=ALL_MATCHES)):
                continue
            inside = self.chain.backbone if name == "amine" else self.main_chain
            own_atoms = 2 if name == "alkyl" else 1  # A methyl on the chain's own CH is not an alkyl group.
            if any(inside.isdisjoint(match[:own_atoms]) and match[0] not in self.counter_ions for match in matches):
                found.append(name)
        return tuple(found)

    @cached_property
    def elements(self) -> tuple[str, ...]:
        """The symbol of each atom of the unit, by index."""
        mol = self.chain.mol
        return tuple(mol.GetAtomWithIdx(index).GetSymbol() for index in range(mol.GetNumAtoms()))

    @cached_property
    def aromatic_share(self) -> float:
        """The share of main-chain atoms that are aromatic."""
        aromatic = sum(self.chain.mol.GetAtomWithIdx(index).GetIsAromatic() for index in self.main_chain)
        return aromatic / max(len(self.main_chain), 1)

    @cached_property
    def ring_share(self) -> float:
        """The share of main-chain atoms that lie in a ring."""
        rings = self.chain.mol.GetRingInfo()
        return sum(rings.NumAtomRings(index) > 0 for index in self.main_chain) / max(len(self.main_chain), 1)

    @cached_property
    def conjugated(self) -> bool:
        """Whether π bonds run unbroken from end to end. They may go round a ring's saturated atom, as in fluorene."""
        atoms = {match[0] for match in self.chain.mol.GetSubstructMatches(_CONJUGATING, maxMatches=ALL_MATCHES)}
        if gaps := self.main_chain - atoms:
            bridges = all(map(self.chain.mol.GetRingInfo().NumAtomRings, gaps))
            return bridges and self._joins_ends(atoms)
        return self.aromatic_share > 0 or "amine" not in self.linkages

    def _joins_ends(self, atoms: set[int]) -> bool:
        first, *others = self.chain.ends
        unvisited, frontier = atoms.union(others), [first]
        while frontier:
            reached = unvisited & {
                atom.GetIdx() for atom in self.chain.mol.GetAtomWithIdx(frontier.pop()).GetNeighbors()
            }
            unvisited -= reached
            frontier += reached
        return unvisited.isdisjoint(others)

    def has(self, motif: str) -> bool:
        """Whether the unit holds one of the ``MOTIFS``."""
        return self.chain.mol.HasSubstructMatch(MOTIFS[motif])

    def carries(self, *groups: str) -> bool:
        """Whether any of the named groups is among its side groups or linkages."""
        return not self._groups.isdisjoint(groups)

    @cached_property
    def _groups(self) -> frozenset[str]:
        return frozenset(self.side_groups + self.linkages)

    @cached_property
    def main_chain_elements(self) -> set[str]:
        """The elements that the main chain is made of."""
        return {self.elements[index] for index in self.main_chain}

    def share(self, *symbols: str) -> float:
        """The share of the unit's heavy atoms that are of the given elements."""
        return sum(map(self.elements.count, symbols)) / max(self.chain.heavy_atoms, 1)

    @cached_property
    def polymer_class(self) -> str:
        """The class that the backbone, and for a carbon chain its side groups, put the polymer in."""
        by_linkage = next((_CLASS_OF_LINKAGE[name] for name in self.linkages if name in _CLASS_OF_LINKAGE), None)
        if by_linkage not in _WEAK_CLASSES:
            return str(by_linkage)
        rings = set(self.backbone_rings)
        if "sugar" in rings:
            return "polysaccharide"
        if rings & _BENZAZOLES and "thiophene" not in rings:
            return "polybenzazole"
        if self.conjugated:
            return "polythiophene" if rings - {"cyclic ether"} == {"thiophene"} else "conjugated polymer"
        if by_linkage:
            return by_linkage
        atoms = map(self.chain.mol.GetAtomWithIdx, self.main_chain)
        if any(atom.GetSymbol() != "C" and not atom.GetIsAromatic() for atom in atoms):
            return "heterochain polymer"
        return self._carbon_chain_class()

    def belongs_to(self, name: str) -> bool:
        """Whether it is of a class, or has that class's linkage: a poly(amide imide) is also a polyamide."""
        return name == self.polymer_class or name in map(_CLASS_OF_LINKAGE.get, self.linkages)

    def _carbon_chain_class(self) -> str:
        if self.aromatic_share:
            return "polyarylene"
        if "alkene" in self.linkages or "alkyne" in self.linkages:
            return "polyalkenamer" if self.ring_share or "alkyne" in self.linkages else "polydiene"
        for name, pattern in VINYL_CLASSES.items():
            matches = self.chain.mol.GetSubstructMatches(pattern, uniquify=False)
            if any(match[0] in self.main_chain and match[1] not in self.main_chain for match in matches):
                return name
        if self.share("C") < 1:
            return "vinyl polymer"
        return "cyclic olefin polymer" if self.ring_share else "polyolefin"


def polymer_class(chain: Chain) -> str:
    """The polymer's class, such as ``polyimide`` or ``polymethacrylate``, from the backbone of its infinite chain."""
    return Anatomy(chain).polymer_class
