"""Labelled atoms of a drawing: which are ends, and which stand for something that is not drawn."""

import re

from rdkit import Chem

from unipoly.chem.statement import BAD_NOTATION
from unipoly.errors import StructureError

_STAR = re.compile(r"\*|star_e|Pol(_p)?|_AP\d*|Zz|Du|")
_R_GROUP = re.compile(r"_?[RXZA](#|\d*'*)")
_LABELS = ("atomLabel", "molFileAlias", "_MolFileSymbol", "dummyLabel")


def label(atom: Chem.Atom) -> str:
    return next((str(atom.GetProp(key)).strip() for key in _LABELS if atom.HasProp(key)), "")


def make_ends(mol: Chem.RWMol) -> None:
    """Make a plain ``*`` of each outermost atom that is drawn or labelled as an end. It keeps its label."""
    for atom in list(mol.GetAtoms()):
        name = label(atom)
        is_named_end = name and atom.GetDegree() == 1 and (_STAR.fullmatch(name) or _R_GROUP.fullmatch(name))
        if atom.GetAtomicNum() == 0 or is_named_end:
            end = Chem.Atom(0)
            end.SetProp("atomLabel", name or _query_name(atom))
            mol.ReplaceAtom(atom.GetIdx(), end)


def _query_name(atom: Chem.Atom) -> str:
    return "" if not atom.HasQuery() or atom.GetSmarts() in ("*", "[!#1]") else str(atom.GetSmarts())


def check_definite(atoms: list[Chem.Atom], has_ends: bool) -> None:
    """Refuse a unit's atoms if one is an abbreviation or a variable. ``has_ends`` if brackets already give its ends."""
    stars = sum(atom.GetAtomicNum() == 0 and bool(_STAR.fullmatch(label(atom))) for atom in atoms)
    for atom in atoms:
        name = label(atom)
        if atom.GetAtomicNum() == 0:
            is_definite = _STAR.fullmatch(name) or (_R_GROUP.fullmatch(name) and not has_ends and stars < 2)
        elif atom.HasQuery() and re.search("[,!]", atom.GetSmarts()):
            is_definite, name = False, atom.GetSmarts()
        else:  # In a molfile, an alias such as OMe is shown in place of the atom. Other labels only number it.
            is_definite = not atom.HasProp("molFileAlias") or re.fullmatch(rf"{atom.GetSymbol()}H?\d*|\d*", name)
        if not is_definite:
            raise StructureError(f"Its unit holds '{name[:30]}' in place of atoms. Draw that group out.", BAD_NOTATION)
        if any(bond.HasQuery() or bond.HasProp("_MolFileBondEndPts") for bond in atom.GetBonds()):
            raise StructureError("Its unit has a bond of variable order or position. Draw one isomer.", BAD_NOTATION)
