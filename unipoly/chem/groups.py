"""The patterns of the linkages, rings and side groups that a polymer's anatomy names."""

from functools import lru_cache

from rdkit import Chem


def _compile(patterns: dict[str, str]) -> dict[str, Chem.Mol]:
    return {name: Chem.MolFromSmarts(smarts) for name, smarts in patterns.items()}


# Each table lists the most telling group first. A linkage's mapped atoms must all lie on the main chain.
LINKAGES = _compile(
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
        "ammonium": "[NX4+;H0:1]([#6:1])[#6:1]",
        "cationic ring": "[nX3+:1]-[CX4:1]",
        "disulfide": "[SX2:1][SX2:1]",
        "sulfide": "[SX2;!R:1]([#6;!$(C=[O,S]):1])[#6;!$(C=[O,S]):1]",
        "acetal": "[CX4;!$(CF):1](!@[OX2:1])!@[OX2:1]",
        "glycosidic": "[OX2;!R:1][CX4;R:1]@[OX2]",
        "ether": "[OX2;!R;!$(O[CX4;!$(CF)][OX2][#6]):1]([#6;!$(C=[O,S]):1])[#6;!$(C=[O,S]):1]",
        "azo": "[NX2:1]=!@[NX2:1]",
        "imine": "[CX3:1]=!@[NX2:1]",
        "amine": "[NX3,NX4&!H0;!R;!$(N[C,S,P]=[O,S]):1]([#6:1])[#6:1]",
        "alkyne": "[C:1]#[C:1]",
        "alkene": "[C:1]=!@[C:1]",
        "isopropylidene": "[CX4:1]([CH3])([CH3])([c:1])[c:1]",
    }
)
RINGS = _compile(
    {
        "sugar": "O1[CX4]([O,#0])[CX4]([O,N,#0])[CX4]([O,#0])[CX4][CX4]1",
        "benzimidazole": "c1nc2ccccc2n1",
        "benzoxazole": "c1nc2ccccc2o1",
        "benzothiazole": "c1nc2ccccc2s1",
        "benzothiadiazole": "s1nc2ccccc2n1",
        "carbazole": "n1c2ccccc2c2ccccc12",
        "fluorene": "[CX4]1c2ccccc2-c2ccccc12",
        "quinoxaline": "n1ccnc2ccccc12",
        "dibenzofuran": "o1c2ccccc2c2ccccc12",
        "dibenzothiophene": "s1c2ccccc2c2ccccc12",
        "benzofuran": "o1ccc2ccccc12",
        "indole": "n1ccc2ccccc12",
        "quinoline": "[n;!$(nc=O)]1cccc2ccccc12",
        "thiophene": "s1cccc1",
        "selenophene": "[se]1cccc1",
        "furan": "o1[c;R1][c;R1][c;R1][c;R1]1",
        "pyrrole": "n1[c;R1;!$(c=O)]ccc1",
        "thiazole": "s1cn[c;R1]c1",
        "imidazole": "n1cn[c;R1]c1",
        "oxadiazole": "o1cnnc1",
        "triazole": "n1nncc1",
        "triazine": "n1cncnc1",
        "pyridine": "[n;!$(nc=O)]1ccccc1",
        "polycyclic aromatic": "c12ccccc1ccc1ccccc12",
        "anthracene": "c12ccccc1[c;!$(c=O)]c1ccccc1c2",
        "naphthalene": "c12ccccc1cccc2",
        "benzene": "c1ccccc1",
        "lactam": "[NX3;!$(N(C=O)C=O)]@C(=O)[#6]",
        "cyclic anhydride": "O(@C=O)@C=O",
        "cyclic ether": "[OX2;R;!r3;!$(OC=[O,S])]",
        "alicyclic": "[CX4;R;$(C1CC1),$(C1CC~C1),$(C1C~C~C~C1),$(C1C~C~C~C~C1),$(C1C~C~C~C~C~C1),$(C1C~C~C~C~C~C~C1)]",
    }
)
# The first atom of a side group lies off the main chain.
SIDE_GROUPS = _compile(
    {
        "sulfonic acid": "[OH]S(=O)(=O)[#6]",
        "sulfonate": "[O-]S(=O)(=O)[#6]",
        "sulfate": "[OH,O-]S(=O)(=O)O",
        "ammonium": "[NX4+;!$(N[O-])]",
        "cationic ring": "[nX3+;!$(n[O-])]",
        "carboxylic acid": "[CX3](=O)[OH]",
        "carboxylate": "[CX3](=O)[O-]",
        "perfluoroalkyl": "C(F)(F)C(F)(F)F",
        "trifluoromethyl": "[CX4;!$(CC(F)F)](F)(F)F",
        "fluorine": "[F;!$(FC(F)F)]",
        "chlorine": "[ClX1]",
        "bromine": "[BrX1]",
        "iodine": "[IX1]",
        "nitrile": "C#N",
        "nitro": "[N+](=O)([O-])[!O]",
        "nitrate": "[N+](=O)([O-])O",
        "azo": "[NX2]=[NX2]",
        "epoxide": "O1CC1",
        "hydroxyl": "[OH][#6;!$(C=O)]",
        "phosphoryl": "O=P",
        "silyl": "[Si]",
        "urethane": "[CX3](=O)(!@[NX3])[OX2]",
        "imide": "[NX3;R](C=O)C=O",
        "amide": "[CX3;!$(CO)](=O)!@[NX3]",
        "carbonate": "[CX3](=O)([OX2])[OX2]",
        "ester": "[CX3;!$(CN);!$(C(O)O)](=O)[OX2][#6;!$(C=O)]",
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
VINYL_CLASSES = _compile(
    {
        "fluoropolymer": "CF",
        "polycyanoacrylate": "C(C(=O)!@O)C#N",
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
# Found anywhere in the unit.
MOTIFS = _compile(
    {
        "C-H": "[#6;!H0]",
        "hydrogen donor": "[#7,#8;!H0]",
        "quaternary carbon": "[CX4H0;!$(C[F,Cl,Br,I])]",
        "ortho or meta": "[$(c(-*):c-*),$(c(-*):c:c-*)]",
    }
)
_TABLES = {"linkages": LINKAGES, "rings": RINGS, "side groups": SIDE_GROUPS}


def _needs(pattern: Chem.Mol) -> set[str]:
    """The elements that every match has: those of the atoms that offer no choice."""
    fixed = (atom for atom in pattern.GetAtoms() if "," not in atom.GetSmarts() and "[!" not in atom.GetSmarts())
    return {Chem.GetPeriodicTable().GetElementSymbol(atom.GetAtomicNum()) for atom in fixed if atom.GetAtomicNum()}


_NEEDS = {(table, name): _needs(pattern) for table in _TABLES for name, pattern in _TABLES[table].items()}


@lru_cache(maxsize=1024)
def possible(table: str, elements: frozenset[str]) -> tuple[tuple[str, Chem.Mol], ...]:
    """The names and patterns of a table that a unit of these elements could match. Most units rule out most."""
    return tuple((name, pattern) for name, pattern in _TABLES[table].items() if _NEEDS[table, name] <= elements)
