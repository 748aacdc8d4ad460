"""Telling a structure from other text, quickly and without RDKit."""

import re

_SMILES = re.compile(r"(?:\[[^\[\]\s]{1,20}\]|Cl|Br|[BCNOPSFIcnops*\d%=#$:/\\().+@-])+")
_LONGEST_LOOK = 2000


def looks_like_smiles(cell: str) -> bool:
    """Whether the cell is made of SMILES tokens, valid or not."""
    return bool(re.search("[CNOc]|Si", cell[:_LONGEST_LOOK])) and bool(_SMILES.fullmatch(cell[:_LONGEST_LOOK]))


def looks_like_repeat_unit(cell: str) -> bool:
    """Whether the cell is made of SMILES tokens and has the two ends of a repeat unit."""
    return cell.count("*") >= 2 and looks_like_smiles(cell)
