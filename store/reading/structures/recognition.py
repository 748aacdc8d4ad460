"""Telling a structure from other text, quickly and without RDKit."""

import re

from unipoly.chem.notations.line import read_line
from unipoly.chem.notations.placeholders import metal_pair, star_metals, with_plain_ends
from unipoly.chem.notations.wdmpnn import is_wdmpnn
from unipoly.errors import StructureError

_TOKEN = r"\[[^\[\]\s]{1,20}\]|Cl|Br|[BCNOPSFIcnops*\d%=#$:/\\().+@-]"
_SMILES = re.compile(rf"(?:{_TOKEN})+")
_ELEMENT = re.compile("[CNOc]|Si")
_DESCRIPTOR = re.compile(r"\[[$<>]\d*\]|[{,][$<>]")
_WDMPNN_TAIL = re.compile(r"[\d.|<:~eE+ -]*")
_CXSMILES = re.compile(r"([^\s|]+) ?\|([^|]*)\|")
_CX_ENDS = re.compile(r"Sg:|_AP|_R\d|star_e")
_LONGEST_LOOK = 2000


def looks_like_smiles(cell: str) -> bool:
    """Whether the cell is made of SMILES tokens, valid or not."""
    return bool(_ELEMENT.search(cell[:_LONGEST_LOOK])) and bool(_SMILES.fullmatch(cell[:_LONGEST_LOOK]))


def looks_like_repeat_unit(cell: str) -> bool:
    """Whether the whole cell is a polymer's structure in any notation, valid or not. Names and molecules are not."""
    if _is_starred(cell):
        return True
    if "{" in cell:
        return _is_bigsmiles(cell)
    if "|" in cell:
        return _is_extended(cell)
    if "\t" in cell or "\n" in cell or not ("*" in cell or "[" in cell):
        return False
    starred = with_plain_ends(cell)
    starred = star_metals(starred, metal_pair(starred) or ())
    return _is_starred(starred) or _is_line(starred)


def _is_starred(cell: str) -> bool:
    return cell.count("*") >= 2 and looks_like_smiles(cell)


def _is_bigsmiles(cell: str) -> bool:
    """Commas, semicolons and spaces belong inside the braces only. Outside, they part the cells of a line."""
    first, last = cell.find("{"), cell.rfind("}")
    inside = re.sub(r"\[\]|[{},; <>]", "", cell[first : last + 1])
    outside = cell[:first] + cell[last + 1 :]
    is_whole = first < last and (not outside or _SMILES.fullmatch(outside))
    return bool(is_whole and _DESCRIPTOR.search(cell) and looks_like_smiles(inside.replace("[]", "")))


def _is_extended(cell: str) -> bool:
    """A wD-MPNN string, or CXSMILES."""
    smiles, _, tail = cell.partition("|")
    if is_wdmpnn(cell):
        return _is_starred(smiles) and bool(_WDMPNN_TAIL.fullmatch(tail))
    found = _CXSMILES.fullmatch(cell)
    return bool(found and looks_like_smiles(found[1]) and (found[1].count("*") >= 2 or _CX_ENDS.search(found[2])))


def _is_line(cell: str) -> bool:
    if cell.count("*") < 2 or len(cell) > 10 * _LONGEST_LOOK:
        return False
    try:
        statement = read_line(cell)
    except StructureError:  # Its form is right, and reading the row will say what is wrong.
        return any(map(_is_starred, cell.split()))
    return statement is not None and all(map(_is_starred, statement.units))
