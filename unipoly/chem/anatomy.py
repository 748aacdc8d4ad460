"""The linkages, rings and side groups of a polymer, and the class that they put it in."""

from dataclasses import dataclass
from functools import cached_property

from rdkit import Chem

from unipoly.chem.chain import Chain

_REACH = 4  # No linkage pattern looks further than this many bonds from its first atom.
_ALL = 100_000  # RDKit stops at 1,000 matches by default.


def _compile(patterns: dict[str, str]) -> dict[str, Chem.Mol]:
    return {name: Chem.MolFromSmarts(smarts) for name, smarts in patterns.items()}


# Each table lists the most telling group first. A linkage's mapped atoms must all lie on the main chain.
_LINKAGES = _compile(
    {
        "phosphazene": "[P:1]=[N:1]",
        "imide": "[#7X3;R:1]([#6X3;!$([#6](~[#7])~[#7])]=O)[#6X3;!$([#6](~[#7])~[#7])]=O",
        "urethane": "[CX3:1](=O)(!@[NX3:1])[OX2:1]",
        "thiourethane": "[CX3;$(C(=S)O),$(C(=[O,S])[SX2]):1]!@[NX3:1]",
        "oxazolidinone": "[NX3:1]1C(=[O,S])O[CX4][CX4:1]1",
        "urea": "[CX3:1](=O)(!@[NX3:1])[NX3:1]",
        "thiourea": "[CX3:1](=S)(!@[NX3:1])[NX3:1]",
        "amide": "[CX3:1](=O)(!@[NX3:1])[#6:1]",
        "carbonate": "[CX3:1](=O)(!@[OX2:1])[OX2:1]",
        "anhydride": "[OX2:1](!@[CX3:1]=O)[CX3:1]=O",
        "ester": "[CX3:1](=O)(!@[OX2:1][#6;!$(C=O)])[#6:1]",
        "thioester": "[CX3;!$(CN):1](=O)!@[SX2:1]",
        "thiocarbonyl": "[CX3;!$(C(N)N):1]=[SX1]",
        "sulfone": "[SX4:1](=O)(=O)([#6:1])[#6:1]",
        "ketone": "[CX3;!R:1](=O)([#6:1])[#6:1]",
        "phosphoester": "[PX4:1](=O)[OX2:1]",
        "siloxane": "[OX2:1]([Si:1])[Si:1]",
        "silane": "[Si;!$([Si]O):1]",
        "disulfide": "[SX2:1][SX2:1]",
        "sulfide": "[SX2;!R:1]([#6;!$(C=[O,S]):1])[#6;!$(C=[O,S]):1]",
        "acetal": "[CX4;!$(CF):1](!@[OX2:1])!@[OX2:1]",
        "ether": "[OX2;!R:1]([#6;!$(C=[O,S]):1])[#6;!$(C=[O,S]):1]",
        "azo": "[NX2:1]=!@[NX2:1]",
        "imine": "[CX3:1]=!@[NX2:1]",
        "amine": "[NX3,NX4;!R;!$(N[C,S,P]=[O,S]):1]([#6:1])[#6:1]",
        "alkyne": "[C:1]#[C:1]",
        "alkene": "[C:1]=!@[C:1]",
        "isopropylidene": "[CX4:1]([CH3])([CH3])([c:1])[c:1]",
    }
)
_RINGS = _compile(
    {
        "sugar": "O1[CX4]([O,#0])[CX4]([O,N,#0])[CX4]([O,#0])[CX4][CX4]1",
        "benzimidazole": "c1nc2ccccc2n1",
        "benzoxazole": "c1nc2ccccc2o1",
        "benzothiazole": "c1nc2ccccc2s1",
        "benzothiadiazole": "s1nc2ccccc2n1",
        "carbazole": "n1c2ccccc2c2ccccc12",
        "fluorene": "[CX4]1c2ccccc2-c2ccccc12",
        "quinoxaline": "n1ccnc2ccccc12",
        "thiophene": "s1cccc1",
        "selenophene": "[se]1cccc1",
        "furan": "o1cccc1",
        "pyrrole": "n1[c;R1;!$(c=O)]ccc1",
        "thiazole": "s1cn[c;R1]c1",
        "imidazole": "n1cn[c;R1]c1",
        "oxadiazole": "o1cnnc1",
        "triazole": "n1nncc1",
        "triazine": "n1cncnc1",
        "pyridine": "n1ccccc1",
        "naphthalene": "c12ccccc1cccc2",
        "benzene": "c1ccccc1",
        "lactam": "[NX3;!$(N(C=O)C=O)]@C(=O)[#6]",
        "cyclic anhydride": "O(@C=O)@C=O",
        "cyclic ether": "[OX2;R;!r3;!$(OC=[O,S])]",
        "alicyclic": "[CX4;R;$(C1CC1),$(C1CC~C1),$(C1C~C~C~C1),$(C1C~C~C~C~C1),$(C1C~C~C~C~C~C1),$(C1C~C~C~C~C~C~C1)]",
    }
)
# The first atom of a side group lies off the main chain.
_SIDE_GROUPS = _compile(
    {
        "sulfonic acid": "[OH,O-]S(=O)=O",
        "ammonium": "[NX4+,nX3+;!$([#7][O-])]",
        "carboxylic acid": "[CX3](=O)[OH,O-]",
        "perfluoroalkyl": "C(F)(F)C(F)(F)F",
        "trifluoromethyl": "[CX4;!$(CC(F)F)](F)(F)F",
        "fluorine": "[F;!$(FC(F)F)]",
        "chlorine": "[ClX1]",
        "bromine": "[BrX1]",
        "iodine": "[IX1]",
        "nitrile": "C#N",
        "nitro": "[N+](=O)[O-]",
        "azo": "[NX2]=[NX2]",
        "epoxide": "O1CC1",
        "hydroxyl": "[OH][#6;!$(C=O)]",
        "phosphoryl": "O=P",
        "silyl": "[Si]",
        "urethane": "[CX3](=O)(!@[NX3])[OX2]",
        "amide": "[CX3;!$(CO)](=O)!@[NX3]",
        "ester": "[CX3;!$(CN)](=O)[OX2][#6;!$(C=O)]",
        "oligoether": "O[CH2][CH2]O[CH2][CH2]O",
        "amine": "[NX3;+0;!$(N[C,S,P]=[O,S])]",
        "sulfonyl": "[SX4;!$(S[OH,O-])](=O)=O",
        "thioether": "[SX2H0;!R]",
        "ketone": "[CX3](=O)([#6])[#6]",
        "ether": "[OX2;!R]([#6;!$(C=O)])[#6;!$(C=O)]",
        "vinyl": "[CH2]=C",
        "long alkyl": "[CH3][CH2][CH2][CH2][CH2][CX4]",
        "tert-butyl": "[CX4]([CH3])([CH3])[CH3]",
        "alkyl": "[CH3][CX4;H1,H2;!R;!$(C[CH2][CH2][CH2][CX4])]",
        "methyl": "[CH3;!$(C[CH2;!R])]",
    }
)
# What hangs from a carbon chain. The first atom lies on the main chain and the second does not.
_VINYL_CLASSES = _compile(
    {
        "fluoropolymer": "CF",
        "polymethacrylate": "C(C(=O)!@O)[CH3]",
        "polyacrylate": "CC(=O)!@O",
        "polyacrylamide": "CC(=O)!@N",
        "polyacrylonitrile": "CC#N",
        "polystyrene": "Cc1ccccc1",
        "poly(vinyl halide)": "C[Cl,Br,I]",
        "poly(vinyl ester)": "CO!@C=O",
        "poly(vinyl alcohol)": "C[OH]",
        "poly(vinyl ether)": "CO[#6]",
    }
)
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
    "disulfide": "polysulfide",
    "sulfide": "polysulfide",
    "acetal": "polyacetal",
    "ether": "polyether",
    "imine": "polyimine",
    "amine": "polyamine",
}
_WEAK_CLASSES = {None, "polyether", "polyacetal", "polyamine", "polyimine", "polysulfide"}
_BENZAZOLES = {"benzimidazole", "benzoxazole", "benzothiazole"}
_CONJUGATING = Chem.MolFromSmarts("[a,$([#6,#7]=,#[#6,#7,#0]),$([NX3]([a,#0])[a,#0])]")
_METHYLENE = Chem.MolFromSmarts("[CX4H2;!R]")
_DONOR = Chem.MolFromSmarts("[#7,#8;!H0]")
_ON_CHAIN = {
    name: [atom.GetIdx() for atom in pattern.GetAtoms() if atom.GetAtomMapNum()] for name, pattern in _LINKAGES.items()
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
    def linkages(self) -> tuple[str, ...]:
        """The groups that the main chain runs through, also those that the ends of the unit cut in two."""
        mol, middle = self.chain.segment(_REACH)
        atoms = self.chain.atoms
        inner = range(mol.GetNumAtoms() - len(self.chain.ends))
        on_chain = {index for index in inner if atoms[index % len(atoms)] in self.main_chain}
        return tuple(
            name
            for name, pattern in _LINKAGES.items()
            if any(
                match[0] in middle and all(match[position] in on_chain for position in _ON_CHAIN[name])
                for match in mol.GetSubstructMatches(pattern, uniquify=False, maxMatches=_ALL)
            )
        )

    @cached_property
    def _ring_atoms(self) -> dict[str, set[int]]:
        """One atom of each named ring. A ring inside a larger named system, such as carbazole's, is left out."""
        found: dict[str, set[int]] = {}
        named: set[int] = set()
        if self.chain.mol.GetRingInfo().NumRings():
            for name, pattern in _RINGS.items():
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
        for name, pattern in _SIDE_GROUPS.items():
            matches = self.chain.mol.GetSubstructMatches(pattern, maxMatches=_ALL)
            inside = self.chain.backbone if name == "amine" else self.main_chain
            own_atoms = 2 if name == "alkyl" else 1  # A methyl on the chain's own CH is not an alkyl group.
            if any(inside.isdisjoint(match[:own_atoms]) for match in matches):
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
        """Whether π bonds run unbroken along the main chain."""
        atoms = {match[0] for match in self.chain.mol.GetSubstructMatches(_CONJUGATING, maxMatches=_ALL)}
        return self.main_chain <= atoms and (self.aromatic_share > 0 or "amine" not in self.linkages)

    @cached_property
    def has_hydrogen_donor(self) -> bool:
        """Whether any nitrogen or oxygen carries a hydrogen."""
        return self.chain.mol.HasSubstructMatch(_DONOR)

    @cached_property
    def main_chain_elements(self) -> set[str]:
        """The elements that the main chain is made of."""
        return {self.elements[index] for index in self.main_chain}

    @cached_property
    def has_methylene_spacer(self) -> bool:
        """Whether the main chain has a CH2 outside its rings."""
        return any(match[0] in self.main_chain for match in self.chain.mol.GetSubstructMatches(_METHYLENE))

    def share(self, *symbols: str) -> float:
        """The share of the unit's heavy atoms that are of the given elements."""
        return sum(self.elements.count(symbol) for symbol in symbols) / max(self.chain.heavy_atoms, 1)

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

    def _carbon_chain_class(self) -> str:
        if self.aromatic_share:
            return "polyarylene"
        if "alkene" in self.linkages or "alkyne" in self.linkages:
            return "polyalkenamer" if self.ring_share or "alkyne" in self.linkages else "polydiene"
        for name, pattern in _VINYL_CLASSES.items():
            matches = self.chain.mol.GetSubstructMatches(pattern, uniquify=False)
            if any(match[0] in self.main_chain and match[1] not in self.main_chain for match in matches):
                return name
        if self.share("C") < 1:
            return "vinyl polymer"
        return "cyclic olefin polymer" if self.ring_share else "polyolefin"


def polymer_class(chain: Chain) -> str:
    """The polymer's class, such as ``polyimide`` or ``polymethacrylate``, from the backbone of its infinite chain."""
    return Anatomy(chain).polymer_class
