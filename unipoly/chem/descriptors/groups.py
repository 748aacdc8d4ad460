"""Functional groups and atom types, counted per heavy atom."""

import numpy as np

from unipoly.chem.cell import Cells, Columns
from unipoly.chem.patterns import Patterns

# A group is counted once for each atom of the cell that can be the first atom of its pattern.
# These are counted apart in the backbone and in side chains.
PLACED_GROUPS = {
    "methylene": "[CX4H2]",
    "methine": "[CX4H1]",
    "quaternary_carbon": "[CX4H0]",
    "alkene": "[CX3]=[CX3]",
    "alkyne": "[CX2]#[CX2]",
    "aromatic_ch": "[cH]",
    "substituted_aromatic": "[cH0]-*",
    "fused_aromatic": "[a;x3]",
    "aliphatic_ring": "[A;R]",
    "aromatic_nitrogen": "n",
    "aromatic_sulfur": "s",
    "ether": "[OX2]([#6;!$(C=[O,S])])[#6;!$(C=[O,S])]",
    "aryl_ether": "[OX2](c)c",
    "ester": "[CX3](=O)([#6])[OX2H0]",
    "ketone": "[#6X3](=O)([#6])[#6]",
    "amide": "[CX3](=O)([#6])[NX3;!$(N(C=O)C=O)]",
    "imide": "[#7X3]([#6]=O)[#6]=O",
    "urethane": "[CX3](=O)([OX2])[NX3]",
    "amine": "[NX3;+0;!$(NC=[O,S])]",
    "imine": "[NX2]=[#6]",
    "sulfide": "[SX2]",
    "sulfone": "[SX4](=O)=O",
    "difluoromethylene": "[CX4;!$(C(F)(F)F)](F)F",
    "siloxane": "[OX2][Si]",
}
GROUPS = {
    "methyl": "[CH3]",
    "aryl_methyl": "[CH3]a",
    "gem_dimethyl": "[X4]([CH3])[CH3]",
    "alkyl_run": "[CH2;!R]([CH2][CH2])[CH2]",
    "oxyethylene": "[OX2][CH2][CH2][OX2]",
    "acetal": "[CX4]([OX2])[OX2]",
    "benzylic": "[CX4]a",
    "diaryl_carbon": "[CX4](a)a",
    "biaryl": "a-!@a",
    "styrenic_alkene": "[CX3](=[CX3])a",
    "spiro": "[X4;x4]",
    "bridgehead": "[A;x3]",
    "cardo": "[CX4;R](-!@a)-!@a",
    "aromatic_oxygen": "o",
    "aromatic_nh": "[nH]",
    "azole": "[nX2;r5]",
    "hydroxyl": "[OX2H][CX4]",
    "phenol": "[OX2H]a",
    "carboxylic_acid": "[CX3](=O)[OX2H]",
    "aryl_carbonyl": "[CX3](=O)a",
    "aryl_ester": "[OX2](a)C=O",
    "carbonate": "[CX3](=O)([OX2])[OX2]",
    "anhydride": "[OX2]([#6]=O)[#6]=O",
    "dicarbonyl": "[CX3](=[O,S])[CX3]=[O,S]",
    "amide_nh": "[NX3;!H0]C=[O,S]",
    "aryl_amide": "[NX3H](a)C=O",
    "aryl_imide": "[#7X3](-a)([#6]=O)[#6]=O",
    "aryl_amine": "[NX3;+0;!$(NC=[O,S])]a",
    "primary_amine": "[NX3H2]",
    "urea": "[CX3](=O)([NX3])[NX3]",
    "nitrile": "[NX1]#C",
    "nitro": "[N+](=O)[O-]",
    "azo": "[NX2]=[NX2]",
    "nitrogen_nitrogen": "[#7]-,:[#7]",
    "oxygen_heteroatom": "[OX2]-[#7,#8]",
    "thiocarbonyl": "[SX1]=[#6]",
    "thioamide": "[CX3](=S)[NX3]",
    "thionoester": "[CX3](=S)[OX2]",
    "disulfide": "[SX2][SX2]",
    "sulfoxide": "[SX3]~[OX1]",
    "sulfonate": "[SX4](=O)(=O)[O,N]",
    "phosphoryl": "P=[O,S]",
    "phosphazene": "P=N",
    "catenated_metalloid": "[Si,Ge,Sn][Si,Ge,Sn]",
    "trifluoromethyl": "[CX4](F)(F)F",
    "aryl_fluoride": "Fa",
    "aryl_halide": "[Cl,Br,I]a",
}
_NAMES = [*PLACED_GROUPS, *GROUPS]
_PATTERNS = Patterns([*PLACED_GROUPS.values(), *GROUPS.values()])


def group_descriptors(cells: Cells) -> Columns:
    """Count each group per heavy atom."""
    atoms, groups = np.divmod(np.flatnonzero(_PATTERNS.anchors(cells.network)[cells.network.own]), len(_NAMES))
    counts = np.zeros((len(_NAMES), 2, len(cells.size)))
    np.add.at(counts, (groups, cells.backbone[atoms].astype(int), cells.atoms.owner[atoms]), 1.0)
    values: Columns = {}
    for name, (side, backbone) in zip(_NAMES, counts, strict=True):
        if name in PLACED_GROUPS:
            values |= {f"backbone_{name}": backbone / cells.size, f"side_{name}": side / cells.size}
        else:
            values[name] = (side + backbone) / cells.size
    return values
