"""The words for elements, groups, rings, building blocks and classes that can be judged from a polymer's structure."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from unipoly.captions.blocks import all_blocks
from unipoly.captions.families import FAMILIES
from unipoly.captions.traits import is_zwitterionic
from unipoly.captions.unit import Unit
from unipoly.chem.chain import Chain
from unipoly.chem.groups import LINKAGES, RINGS
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.substructure import matcher
from unipoly.records import has_several_units

# Each key is a regular expression for a term in the singular, and each value is SMARTS. The first key that fits counts.
_GROUPS = {
    "fluorin(?:e|ated|ation)|fluor(?:o|ide)|f": "[#9]",
    "fluoropolymer|fluorocarbon": "F[#6]",
    "pfas|perfluor(?:inated|oalkyl|o)": "[CX4](F)F",
    "trifluoromethyl|cf3": "C(F)(F)F",
    "chlorin(?:e|ated)|chlor(?:o|ide)|cl": "[#17]",
    "bromin(?:e|ated)|brom(?:o|ide)|br": "[#35]",
    "iodin(?:e|ated)|iodide": "[#53]",
    "halogen(?:ated)?|halide": "[#9,#17,#35,#53]",
    "sul(?:f|ph)ur|s": "[#16]",
    "nitrogen(?:ous)?|n": "[#7]",
    "oxygen(?:ated)?|o": "[#8]",
    "phosphor(?:o?us)|p": "[#15]",
    "silicon|si|silane|silyl": "[#14]",
    "boron": "[#5]",
    "selenium": "[#34]",
    "germanium": "[#32]",
    "tin": "[#50]",
    "lead": "[#82]",
    "lithium": "[#3]",
    "sodium": "[#11]",
    "potassium": "[#19]",
    "zinc": "[#30]",
    "iron": "[#26]",
    "metal(?:lic)?": "[!#0;!#1;!#5;!#6;!#7;!#8;!#9;!#14;!#15;!#16;!#17;!#34;!#35;!#53]",
    "hetero-?atom": "[!#0;!#1;!#6]",
    "hydrogen[- ]bond(?:ing|ed)?": "[#7,#8;!H0]",
    "hydrogen": "[!H0]",
    "ionic|ion|charged?": "[!+0;!$([+]~[-]);!$([-]~[+])]",
    "aromatic(?:ity)?|aryl|arene": "a",
    "benzene|phenyl(?:ene)?": "c1ccccc1",
    "naphthalene": "c1ccc2ccccc2c1",
    "thiophene": "s1cccc1",
    "furan": "o1cccc1",
    "pyridine": "n1ccccc1",
    "heterocycl(?:e|ic)": "[R;!#6]",
    "ring|cyclic": "[R]",
    "double[- ]bond|alkene|unsaturat(?:ion|ed)": "C=C",
    "triple[- ]bond|alkyne": "C#C",
    "bisphenol[- ]a|bpa": "[CH3]C([CH3])(c1ccc(O)cc1)c1ccc(O)cc1",
    "bisphenol": "[CX4,SX4](c1ccc(O)cc1)c1ccc(O)cc1",
    "pvc": "[CH2][CH](Cl)[CH2][CH]Cl",
    "phthalate": "OC(=O)c1ccccc1C(=O)O",
    "silicone|siloxane": "[Si]O",
    "carbonyl": "[#6]=O",
    "ester": "[#6;!$(C(O)O)](=O)[OX2][#6;!$(C=O)]",
    "ether": "[OX2]([#6;!$(C=O)])[#6;!$(C=O)]",
    "amide": "[CX3;!$(CO);!$(C(N)N)](=O)[NX3;!$(N(C=O)C=O)]",
    "imide": "[#7]([#6]=O)[#6]=O",
    "urethane|carbamate": "NC(=O)O",
    "urea": "NC(=O)N",
    "carbonate": "OC(=O)O",
    "anhydride": "O(C=O)C=O",
    "ketone": "[CX3](=O)([#6])[#6]",
    "hydroxyl?|alcohol|oh": "[OH][#6;!$(C=O)]",
    "carboxylic[- ]acid|carboxyl(?:ate)?": "C(=O)[OH,O-]",
    "sul(?:f|ph)on(?:ic[- ]acid|ated?)": "S(=O)(=O)[OH,O-]",
    "acid(?:ic)?": "[OH][C,S,P]=O",
    "sul(?:f|ph)one": "S(=O)(=O)([#6])[#6]",
    "sul(?:f|ph)ide|thioether": "[SX2]",
    "amine|amino": "[NX3;+0;!$(N[C,S,P]=[O,S])]",
    "nitrile|cyano": "C#N",
    "nitro": "[N+](=O)[O-]",
    "azo": "[NX2]=[NX2]",
    "epoxide|epoxy": "O1CC1",
    "methyl": "[CH3]",
    "peg|peo|oligoether": "O[CH2][CH2]O[CH2][CH2]O",
}


def _of_class(*names: str) -> Callable[[Unit], bool]:
    return lambda unit: any(map(unit.belongs_to, names))


def _with_part(name: str) -> Callable[[Unit], bool]:
    blocks = [block.name for block in all_blocks() if name in (block.name, *block.other_names)]
    return lambda unit: name in unit.rings or name in unit.linkages or unit.built_from(*blocks)


_PARTS = (*RINGS, *LINKAGES, *(name for block in all_blocks() for name in (block.name, *block.other_names)))
# Terms that are judged from each unit's anatomy.
_KINDS: dict[str, Callable[[Unit], bool]] = {
    **{re.escape(name): _of_class(name) for name in FAMILIES if not name.startswith(("aromatic", "aliphatic"))},
    "nylon": _of_class("polyamide"),
    "olefin": _of_class("polyolefin", "cyclic olefin polymer"),
    "styren(?:e|ic)": _of_class("polystyrene"),
    "methacrylate": _of_class("polymethacrylate"),
    "acryl(?:ate|ic)": _of_class("polyacrylate", "polymethacrylate", "polycyanoacrylate"),
    "conjugat(?:ed|ion)": lambda unit: unit.conjugated,
    "(?:wholly|fully|all)[- ]aromatic": lambda unit: unit.wholly_aromatic,
    "semi[- ]?aromatic": lambda unit: unit.aromaticity == "semi-aromatic",
    "aliphatic": lambda unit: unit.aromaticity == "aliphatic",
    "zwitterion(?:ic)?": is_zwitterionic,
    "side[- ](?:group|chain)|substituent": lambda unit: bool(unit.side_groups or unit.side_rings),
    **{name.lower().removesuffix("s").replace(" ", "[- ]") + "s?": _with_part(name) for name in _PARTS},
}
_PLURAL = r"(?:(?<=\w{3})s)?"
STRUCTURE_TERM = f"(?:{'|'.join([*_GROUPS, *_KINDS])}){_PLURAL}"


@cache
def _term() -> re.Pattern[str]:
    return re.compile(STRUCTURE_TERM)


def is_structure_term(phrase: str) -> bool:
    """Whether a lower-case phrase is a ``STRUCTURE_TERM``."""
    return _term().fullmatch(phrase) is not None


@lru_cache(maxsize=256)
def _unit(smiles: str) -> Unit:
    return Unit(Chain(smiles))


def term_matcher(term: str) -> Callable[[str], bool]:
    """A test of whether a stored polymer has what a ``STRUCTURE_TERM`` names, in any of its units."""
    named = next(key for key in (*_GROUPS, *_KINDS) if re.fullmatch(f"(?:{key}){_PLURAL}", term))
    if named in _GROUPS:
        return matcher(_GROUPS[named])

    def has_unit(smiles: str) -> bool:
        units = [each.smiles for each in read_polymer(smiles).components] if has_several_units(smiles) else [smiles]
        return any(_KINDS[named](_unit(unit)) for unit in units)

    return has_unit
