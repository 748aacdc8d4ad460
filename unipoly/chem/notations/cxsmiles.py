"""CXSMILES: a SMILES, and between bars its brackets, labels and stereo groups, as in ``*OCCO* |Sg:n:2,3,4:n:ht|``."""

import re

from rdkit import Chem, rdBase

from unipoly.chem.notations.drawn.reading import read_drawing
from unipoly.chem.statement import BAD_NOTATION, Statement
from unipoly.errors import StructureError

NOTATION = "CXSMILES"
_FORM = re.compile(r"([!-{]+)\s*\|([^|]*)\|")
_BRACKET = re.compile(r"Sg:\w+:([\d,]*)")
_RELATIVE = re.compile(r"(?:^|,)r(?:,|$)")


def read_cxsmiles(text: str) -> Statement | None:
    found = _FORM.fullmatch(text) if text.endswith("|") else None
    if found is None:
        return None
    smiles, extension = found[1], found[2].strip()
    options = Chem.SmilesParserParams()
    options.sanitize = options.removeHs = False
    with rdBase.BlockLogs():
        if Chem.MolFromSmiles(smiles, options) is None:
            return Statement((smiles,), notation=NOTATION)  # Parsing the unit says what is wrong with it.
        mol = Chem.MolFromSmiles(f"{smiles} |{extension}|", options)
    if mol is None or not _kept_brackets(mol, extension):
        raise StructureError(
            "The part between its bars is not valid CXSMILES, or names an atom that it lacks. Correct it.", BAD_NOTATION
        )
    return read_drawing(mol, NOTATION, _RELATIVE.search(extension) is not None)


def _kept_brackets(mol: Chem.Mol, extension: str) -> bool:
    """RDKit drops a bracket's atoms that do not exist, and says nothing."""
    written = [len(re.findall(r"\d+", atoms)) for atoms in _BRACKET.findall(extension)]
    read = [len(each.GetAtoms()) for each in Chem.GetMolSubstanceGroups(mol) if each.GetProp("TYPE") != "DAT"]
    return sorted(written) == sorted(read)
