"""Comparing the repeat units that the cells of one row give."""

from functools import lru_cache

from rdkit import Chem

from unipoly.chem.chain import Chain
from unipoly.chem.identity import canonical_smiles
from unipoly.errors import StructureError


@lru_cache(maxsize=16_384)
def _canonical(unit: str) -> str | None:
    try:
        return canonical_smiles(unit)
    except StructureError:
        return None


def same_polymer(first: str, second: str) -> bool:
    """Whether two repeat units give one homopolymer."""
    return first == second or (_canonical(first) is not None and _canonical(first) == _canonical(second))


@lru_cache(maxsize=16_384)
def holds_unit(structure: str, unit: str) -> bool:
    """Whether a longer repeat unit has this one among its own, as a dimer has.

    A unit with no side group, such as ethylene, would be in many, so it counts only in a backbone of carbon.
    """
    if not _canonical(structure) or not _canonical(unit) or same_polymer(structure, unit):
        return False
    mol, part = Chem.MolFromSmiles(structure), Chem.MolFromSmiles(unit)
    if mol is None or part is None:
        return False
    backbone = _backbone(mol)
    is_bare = len(_backbone(part)) == part.GetNumAtoms()
    if is_bare and any(mol.GetAtomWithIdx(at).GetAtomicNum() not in (0, 6) for at in backbone):
        return False
    if not is_bare:  # However either is cut or repeated: glycolide gives two units of glycolic acid.
        mol, part = Chain(structure).oligomer(2), Chem.MolFromSmiles(_canonical(unit))
        backbone = _backbone(mol)
    exact = Chem.AdjustQueryParameters.NoAdjustments()
    exact.adjustDegree, exact.adjustDegreeFlags, exact.makeDummiesQueries = True, Chem.ADJUST_IGNOREDUMMIES, True
    ends = [atom.GetIdx() for atom in part.GetAtoms() if atom.GetAtomicNum() == 0]
    matches = mol.GetSubstructMatches(Chem.AdjustQueryProperties(part, exact))
    return any(all(match[end] in backbone for end in ends) for match in matches)


@lru_cache(maxsize=16_384)
def is_one_monomer(unit: str) -> bool:
    """Whether a unit's backbone is too short for it to be two monomers that alternate."""
    mol = Chem.MolFromSmiles(unit) if _canonical(unit) else None
    return mol is not None and 0 < len(_backbone(mol)) <= 4


def _backbone(mol: Chem.Mol) -> tuple[int, ...]:
    """The atoms from one end to the other, with both ends."""
    ends = [atom.GetIdx() for atom in mol.GetAtoms() if atom.GetAtomicNum() == 0]
    return tuple(Chem.GetShortestPath(mol, *ends)) if len(ends) == 2 else ()
