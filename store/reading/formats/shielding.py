"""Keeping a structure in one cell, although its notation holds commas, bars or spaces and nobody put it in quotes."""

import re

from unipoly.chem.statement import KINDS

SEPARATORS = "\t;,| "
_STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"  # Unicode sets these aside for a program's own use.
_HIDE = str.maketrans(SEPARATORS, _STAND_INS)
_SHOW = str.maketrans(_STAND_INS, SEPARATORS.replace("\t", " "))
_STAND_IN = re.compile(f"[{_STAND_INS}]")

_MAY_NEED_IT = re.compile(r"[|{%]| \+")
_IN_BRACES = r'[^{}"\t\n]++'
_PARTS = re.compile(
    # CXSMILES: bars around labels, coordinates, or a feature such as Sg: or &1:.
    r"(?<=[\w*\])])[ \t]{0,8}\|(?:\$|\(-?[\d.]*,|(?:Sg[DH]?|atomProp|LN|[a-zA-Z]{1,3}\d*|[&^]\d+):\w|r(?=[,|]))"
    r"[^|\n]*+\|"
    # BigSMILES: braces, three deep.
    rf"|\{{(?=[\[$<>A-Zc])(?:{_IN_BRACES}|\{{(?:{_IN_BRACES}|\{{{_IN_BRACES}\}})*+\}})*+\}}"
    # wD-MPNN: shares between bars, before the bonds.
    r"|(?:\|[\d.]{1,30}){1,20}\|(?=<\d+-\d+:)"
)
_CELL = rf'[^{SEPARATORS}\n"]'
_UNIT = rf"(?={_CELL}*?[*\[{{]){_CELL}++"
_SHARE = r" +[\d.]+(?:,\d+)? ?(?:mol|wt)?\.? ?%"
_ONE_LINE = re.compile(
    rf"(?<!{_CELL})(?:(?:{'|'.join(KINDS)}) ?: *)?{_UNIT}"
    rf"(?:(?:(?:{_SHARE} *| +)\+ *{_UNIT})+(?:{_SHARE})?| +100 ?(?:mol|wt)\.? ?%)",
    re.IGNORECASE,
)
_SHIELDED = re.compile(rf"(?<!{_CELL})(?={_CELL}*?[{_STAND_INS}]){_CELL}++")


def shield(line: str) -> str:
    """The line with stand-ins for the separators that are part of a structure."""
    if not _MAY_NEED_IT.search(line):
        return line
    for pattern in (_PARTS, _ONE_LINE) if "+" in line or "%" in line else (_PARTS,):
        line = pattern.sub(lambda part: part[0].translate(_HIDE), line)
    return line


def unshield(cells: list[str]) -> list[str]:
    """The cells of a shielded line, as they were typed."""
    return [cell.translate(_SHOW) for cell in cells] if _STAND_IN.search("".join(cells)) else cells


def simplified(line: str) -> str:
    """The line with a plain repeat unit for each structure that holds separators."""
    return _SHIELDED.sub("*CC*", shield(line))
