"""The usual drawing of a unit that can be drawn in several ways."""

import re

from rdkit import Chem

from unipoly.chem.forms.resonance import Resonance
from unipoly.chem.forms.salts import METALS, close_dipoles, ionise
from unipoly.chem.forms.skeleton import Skeleton
from unipoly.chem.parsing import parse_unit

# Each pattern is sought only in a unit whose SMILES, as RDKit wrote it, has the signs of it.
_CHARGE_SIGNS = re.compile(rf"\.|[+-]\d?\]|\[\d*(?:C|{'|'.join(sorted(METALS))})\]")
_SETTLED_CHARGES = (  # Each has one drawing: free ions, ammonium, the anions of oxoacids, and nitro groups.
    "D0", "$([#7X4+])", "$([0OX1-][#6,#7+,#15,#16;!$(*=[!#8])]=[0OX1])", "$([#7X3+](=O)[O-])",
)  # fmt: skip
_CHARGE = Chem.MolFromSmarts(f"[!+0;{';'.join(f'!{each}' for each in _SETTLED_CHARGES)}]")
_SALT = Chem.MolFromSmarts(f"[{','.join(f'{metal}&!D0' for metal in sorted(METALS))},Cl&H1,Br&H1,I&H1,C&X1]")
_HYDROGEN_SIGNS = re.compile(r"=\[?\d*N|N\]?[\d%]*\(?=")
_HYDROGEN = Chem.MolFromSmarts("[#7H1D2R;" + ",".join(f"$({'*@' * steps}[#7D2H0])" for steps in range(1, 5)) + "]")


def has_other_drawings(smiles: str, mol: Chem.Mol) -> bool:
    """A quick test on a unit's canonical SMILES and its molecule. If it is false, the unit is drawn as usual."""
    may_be_charged = ("[" in smiles or "." in smiles) and _CHARGE_SIGNS.search(smiles)
    if may_be_charged and (mol.HasSubstructMatch(_CHARGE) or mol.HasSubstructMatch(_SALT)):
        return True
    may_have_hydrogen = "nH" in smiles or ("N" in smiles and _HYDROGEN_SIGNS.search(smiles))
    return bool(may_have_hydrogen and mol.HasSubstructMatch(_HYDROGEN))


def usual_drawings(smiles: str) -> set[str]:
    """The usual drawing for each direction of the chain, in any spelling. One that is as given is ``smiles`` itself."""
    mol, ends = parse_unit(smiles)
    drawings = set()
    for direction in (1, -1):
        unit = Skeleton(mol, ends)
        close_dipoles(unit)
        ionise(unit)
        resonance = Resonance(unit, direction)
        resonance.settle()
        drawings.add(unit.smiles() if unit.is_changed else smiles)
        if not (resonance.is_directed and unit.path):
            break
    return drawings
