"""Telling an atom whose hydrogens were left out, as in ``*[C]C*``, from a radical that is meant."""

import re

from rdkit import Chem
from rdkit.Chem import rdqueries

from unipoly.chem.parsing import shorten, strip_labels
from unipoly.chem.splice import repeat
from unipoly.errors import StructureError

_BRACKET_ATOM = re.compile(r"\[\d*[A-Za-z#]")
_RADICAL = Chem.RWMol()
_RADICAL.AddAtom(rdqueries.NumRadicalElectronsGreaterQueryAtom(0))
_NON_METALS = frozenset(("H", "B", "C", "N", "O", "F", "Si", "P", "S", "Cl", "Ge", "As", "Se", "Br", "Te", "I"))
_STABLE_KINDS = (  # The first atom is the one with the unpaired electrons.
    "[OX1+0][#7X3H0]",  # Nitroxides, as in TEMPO
    "[#7X3H0+][OX1-]",  # The same, drawn with charges
    "[OX1+0]N=C",  # Iminoxyls
    "[#7X2+0]~[#7X3H0]",  # Hydrazyls: verdazyls, DPPH and Blatter radicals
    "[#7X2+0;R]~[#6]~[#7X2]~[#7X3H0]",  # The same, drawn at the far nitrogen
    "[#7X2+0;R]~[#16X2,#34X2]~[#16X2,#34X2]",  # Dithiazolyls and dithiadiazolyls
    "[#7X2+0;R](~[#16X2])~[#16X2]",
    "[OX1+0]c(c-[CX4H0,c])c-[CX4H0,c]",  # Hindered phenoxyls, as in galvinoxyl
    "[OX1+0]c1ccc([O-])cc1",  # Semiquinones
    "[#6X3H0+0](-a)(-a)-[a,$(C=C)]",  # Triarylmethyls
    "[#7X3H0+](-a)(-a)",  # Radical cations of arylamines
    "[#16X2+;R](~[#6X3])~[#6X3]",  # Those of tetrathiafulvalenes, thianthrenes and thiophenes
    "[#6X3H0;R](-c1cc[n+]cc1)",  # Those of viologens
    "[#6X2H0;R](~[#7X3])~[#7X3,#16X2]",  # N-heterocyclic carbenes
    "[CX1]=[NX2]",  # Isocyanides
    "[SiX2H0;R]([#7])[#7]",  # Cyclic silylenes
    "[GeX2H0]([#7,#8,#16,F,Cl,Br,I])[#7,#8,#16,F,Cl,Br,I]",  # Germanium(II)
)
_STABLE = Chem.MolFromSmarts("[" + ",".join(f"$({kind})" for kind in _STABLE_KINDS) + "]")


def refuse_radicals(mol: Chem.Mol, ends: tuple[int, ...], text: str) -> None:
    """Raise ``StructureError`` if a non-metal lacks bonds and is no known stable radical."""
    found = mol.GetSubstructMatches(_RADICAL, maxMatches=mol.GetNumAtoms()) if _BRACKET_ATOM.search(text) else ()
    suspects = [index for (index,) in found if mol.GetAtomWithIdx(index).GetSymbol() in _NON_METALS]
    if not suspects:
        return
    stable = _stable_atoms(mol, ends)
    if lacking := [index for index in suspects if index not in stable]:
        filled = Chem.Mol(mol)
        for atom in map(filled.GetAtomWithIdx, lacking):
            atom.SetNumExplicitHs(atom.GetNumExplicitHs() + atom.GetNumRadicalElectrons())
            atom.SetNumRadicalElectrons(0)
        Chem.SanitizeMol(filled, catchErrors=True)
        raise StructureError(
            f"{shorten(text)} is a radical: its {mol.GetAtomWithIdx(lacking[0]).GetSymbol()} in brackets lacks bonds. "
            f"With its hydrogens, the unit is {strip_labels(Chem.MolToSmiles(filled))}",
            "radical",
        )


def _stable_atoms(mol: Chem.Mol, ends: tuple[int, ...]) -> set[int]:
    """They are sought in the middle one of five units, where an atom has the neighbours that the cut hides."""
    if len(ends) != 2:
        return {index for (index,) in mol.GetSubstructMatches(_STABLE, maxMatches=mol.GetNumAtoms())}
    chain = repeat(mol, (ends[0], ends[1]), 5, False)
    found = {index for (index,) in chain.GetSubstructMatches(_STABLE, maxMatches=chain.GetNumAtoms())}
    own = [index for index in range(mol.GetNumAtoms()) if index not in ends]
    return {index for place, index in enumerate(own, start=2 * len(own)) if place in found}
