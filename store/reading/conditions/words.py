"""One text for each category and second molecule, however it is spelled."""

import re

from unipoly.library.molecules import find_molecule, molecule_smiles
from unipoly_store.reading.cells.text import plain_signs, squash

_SYNONYMS = {
    "method": {
        "DSC": r"dsc|differentialscanningcalorimet(ry|er)(dsc)?",
        "MDSC": r"t?mdsc|(temperature)?modulateddsc",
        "DMA": r"dmt?a|dynamicmechanical(thermal)?analysis(dmt?a)?",
        "TGA": r"tga?|thermogravimetr(y|icanalysis)(tga)?",
        "TMA": r"tma|thermomechanicalanalysis",
        "DTA": r"dta|differentialthermalanalysis",
        "GPC": r"gpc|sec|gpcsec|(gelpermeation|sizeexclusion)chromatography",
        "XRD": r"xrd|xraydiffraction",
        "WAXS": r"waxs|waxd",
        "NMR": r"nmr",
        "PVT": r"pvt",
        "EIS": r"eis|(electrochemical|ac)?impedancespectroscopy",
    },
    "tacticity": {
        "isotactic": r"i|it|iso(tactic)?",
        "syndiotactic": r"s|st|syn(dio)?(tactic)?",
        "atactic": r"a|at|atactic",
    },
    "atmosphere": {"air": r"(ambient|synthetic|static|dry)?air", "vacuum": r"vac(uum|uo)?", "inert": r"inert"},
    "point": {
        "tan δ": r"tandelta",
        "first heating": r"(1st|first)(heat(ing)?|scan)",
        "second heating": r"(2nd|second)(heat(ing)?|scan)",
    },
}
_AROUND_GAS = re.compile(r"^(in|under|flowing) | (gas|flow|purge|atmosphere|atm\.?)$", re.IGNORECASE)
_STANDARD = re.compile(r"(astm|iso|din)([a-z]?\d+)")
_ABSENT = re.compile(r"none|neat|pure|bulk|without|no (salt|solvent|additive|filler)|(salt|solvent)[- ]free|0")
_LONGEST_TEXT = 1000


def _tidied(text: str) -> str:
    return plain_signs(text[:_LONGEST_TEXT]).lower()


def category_text(name: str, cell: str) -> str:
    """The standard spelling of a category, or else the text in lower case."""
    text = _tidied(cell)
    if name == "atmosphere":
        text = _AROUND_GAS.sub("", text)
        if gas := find_molecule(text):
            return gas.name
    key = squash(text)
    if standard := _STANDARD.fullmatch(key):
        return f"{standard[1]} {standard[2]}".upper()
    return next((word for word, found in _SYNONYMS.get(name, {}).items() if re.fullmatch(found, key)), text)


def molecule_text(name: str, cell: str, smiles: bool | None) -> str | None:
    """A molecule's canonical SMILES, or its tidied name if it is unknown. None says that there is no such molecule.

    A text that is both a name and a SMILES is what ``smiles`` says. Without that, CO is methanol unless it is a gas.
    """
    if _ABSENT.fullmatch(_tidied(cell)):
        return None
    named, written = find_molecule(cell), molecule_smiles(cell.strip())
    if smiles is None:
        smiles = cell == "CO" and not name.startswith("gas")
    if named is not None and not (smiles and written):
        return molecule_smiles(named.smiles)
    return written or _tidied(cell)


def holds_smiles(cells: list[str]) -> bool | None:
    """Whether the molecules of a column are written as SMILES or by name, if the cells that can be only one agree."""
    kinds = {(find_molecule(cell) is None, molecule_smiles(cell) is None) for cell in cells}
    as_smiles, by_name = (True, False) in kinds, (False, True) in kinds
    return as_smiles if as_smiles != by_name else None
