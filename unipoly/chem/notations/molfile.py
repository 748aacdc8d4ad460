"""Molfiles, V2000 and V3000, whose repeat unit is marked by brackets or by two star or R atoms."""

from rdkit import Chem, rdBase

from unipoly.chem.notations.drawn.reading import read_drawing
from unipoly.chem.notations.line import write_line
from unipoly.errors import StructureError

NOTATION = "molfile"


def molfile_text(block: str) -> str:
    """The polymer of a molfile, as a text that ``read_statement`` reads. Raises ``StructureError`` if it has none."""
    with rdBase.BlockLogs():  # Zz is a name for the star atom that RDKit does not know.
        mol = Chem.MolFromMolBlock(block.replace(" Zz ", " *  "), sanitize=False, removeHs=False)
    if mol is None:
        raise StructureError(
            "Its molfile is damaged, or has an atom that is no element. Draw its groups out, and save it again.",
            "invalid molfile",
        )
    if not mol.GetNumAtoms():
        raise StructureError("Its molfile has no atoms. Draw the repeat unit.", "no structure")
    statement = read_drawing(mol, NOTATION)
    if any(unit.count("*") < 2 for unit in statement.units):
        raise StructureError(
            "Its molfile marks no repeat unit. Draw repeat-unit brackets, or a * at each end.", "not a repeat unit"
        )
    return write_line(statement)
