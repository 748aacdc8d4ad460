"""What to call a group."""

from functools import cache

from rdkit import Chem

from unipoly.chem.groups import RINGS
from unipoly.chem.parsing import strip_labels
from unipoly.explaining.groups import Group, GroupedUnit

# By the group as a whole, with a * for each bond that leaves it.
_WHOLE = {
    "methylene": "*C*",
    "methine": "*C(*)*",
    "quaternary carbon": "*C(*)(*)*",
    "methyl": "*C",
    "ethyl": "*CC",
    "propyl": "*CCC",
    "isopropyl": "*C(C)C",
    "butyl": "*CCCC",
    "isobutyl": "*CC(C)C",
    "tert-butyl": "*C(C)(C)C",
    "isopropylidene": "*C(*)(C)C",
    "hexafluoroisopropylidene": "*C(*)(C(F)(F)F)C(F)(F)F",
    "difluoromethylene": "*C(*)(F)F",
    "trifluoromethyl": "*C(F)(F)F",
    "fluoro": "*F",
    "chloro": "*Cl",
    "bromo": "*Br",
    "iodo": "*I",
    "hydroxyl": "*O",
    "ether": "*O*",
    "methoxy": "*OC",
    "sulfide": "*S*",
    "methyl ester": "*C(=O)OC",
    "acetoxy": "*OC(C)=O",
    "acetyl": "*C(C)=O",
    "phenyl": "*c1ccccc1",
    "p-phenylene": "*c1ccc(*)cc1",
    "m-phenylene": "*c1cccc(*)c1",
    "o-phenylene": "*c1ccccc1*",
}
# By the first pattern that it contains.
_OPEN = {
    "nitrile": "C#N",
    "nitro": "[N+](=O)[O-]",
    "carbonate": "OC(=O)O",
    "urethane": "NC(=O)O",
    "urea": "NC(=O)N",
    "anhydride": "O=COC=O",
    "imide": "O=CNC=O",
    "carboxyl": "C(=O)[OH,O-]",
    "ester": "C(=O)O",
    "thioester": "C(=O)S",
    "amide": "C(=O)N",
    "sulfonate": "S(=O)(=O)O",
    "sulfonamide": "S(=O)(=O)N",
    "sulfone": "O=S=O",
    "sulfoxide": "S=O",
    "phosphoryl": "P=O",
    "phosphazene": "P=N",
    "carbonyl": "C=O",
    "thiocarbonyl": "C=S",
    "azo": "N=N",
    "imine": "C=N",
    "alkyne": "C#C",
    "alkene": "C=C",
    "disulfide": "SS",
    "ammonium": "[NX4+]",
    "amine": "N",
    "silyl": "[Si]",
    "perfluoroalkyl": "FCF",
    "alkyl": "[CX4]",
}
_RINGS = {
    "imide ring": "O=[#6]~[#7]~[#6]=O",
}
_PLAIN_RINGS = {"benzene ring": "c1ccccc1", "aromatic ring": "a", "ring": "[R]"}


def describe(unit: GroupedUnit, group: Group) -> tuple[str, str]:
    """Its name, and its SMILES with a ``*`` for each bond that leaves it."""
    bonds = [unit.mol.GetBondBetweenAtoms(*bond).GetIdx() for bond in group.through + group.branches]
    atoms: list[tuple[int, ...]] = []
    cut = Chem.FragmentOnBonds(unit.mol, bonds, dummyLabels=[(0, 0)] * len(bonds))
    parts = Chem.GetMolFrags(cut, asMols=True, fragsMolAtomMapping=atoms)
    part = next(part for part, own in zip(parts, atoms, strict=True) if min(group.atoms) in own)
    fragment = strip_labels(Chem.MolToSmiles(part, isomericSmiles=False))
    patterns = _patterns(bool(part.GetRingInfo().NumRings()))
    found = (name for name, pattern in patterns.items() if part.HasSubstructMatch(pattern))
    if fragment == "*O*" and any(
        unit.mol.GetAtomWithIdx(unit.across(at)).GetSymbol() == "Si" for _, at in group.through
    ):
        return "siloxane oxygen", fragment
    return _whole_names().get(fragment) or next(found, fragment), fragment


@cache
def _whole_names() -> dict[str, str]:
    return {Chem.CanonSmiles(smiles): name for name, smiles in _WHOLE.items()}


@cache
def _patterns(is_ring: bool) -> dict[str, Chem.Mol]:
    def compiled(table: dict[str, str]) -> dict[str, Chem.Mol]:
        return {name: Chem.MolFromSmarts(smarts) for name, smarts in table.items()}

    return compiled(_RINGS) | RINGS | compiled(_PLAIN_RINGS) if is_ring else compiled(_OPEN)
