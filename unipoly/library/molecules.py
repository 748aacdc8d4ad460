"""Usual solvents, gases, salts and additives by name or formula, from the model-compiled table ``molecules.csv``."""

from dataclasses import dataclass
from functools import cache, lru_cache

from unipoly.library.spelling import fold
from unipoly.library.tables import read_table, split_cell

_LONGEST_TEXT = 1000


@dataclass(frozen=True)
class Molecule:
    family: str
    name: str
    smiles: str
    other_names: tuple[str, ...]


@cache
def all_molecules() -> tuple[Molecule, ...]:
    """Every row of the table."""
    return tuple(
        Molecule(family, name, smiles, split_cell(others))
        for family, name, smiles, others in read_table("molecules.csv")
    )


@cache
def _by_name() -> dict[str, Molecule]:
    return {fold(name): each for each in all_molecules() for name in (each.name, *each.other_names)}


def find_molecule(name: str) -> Molecule | None:
    """The molecule of this name, abbreviation or formula. Case, spaces and hyphens do not matter."""
    return _by_name().get(fold(name)) if len(name) <= _LONGEST_TEXT else None


@lru_cache(maxsize=16_384)
def molecule_smiles(text: str) -> str | None:
    """The canonical form of a small molecule's SMILES, or None if the text is none.

    Abbreviations such as BBP parse too, but as molecules with B–H or P–H bonds, and are not taken for SMILES.

    >>> molecule_smiles("OCC"), molecule_smiles("BBP")
    ('CCO', None)
    """
    from rdkit import Chem, rdBase

    if not 0 < len(text) <= _LONGEST_TEXT or not text.isascii() or len(text.split()) > 1:
        return None
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(text)
    if mol is None or (text.isalpha() and mol.HasSubstructMatch(Chem.MolFromSmarts("[B,P;!H0]"))):
        return None
    return str(Chem.MolToSmiles(mol))
