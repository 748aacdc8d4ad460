"""The words for a polymer's class: its adjectives, and the narrower name that its field uses."""

from collections.abc import Callable

from unipoly.captions.traits import is_fluorinated
from unipoly.captions.unit import Unit

_WITHOUT_AROMATICITY = {"polyarylene", "polythiophene", "conjugated polymer", "polysaccharide", "polybenzazole"}
_Test = Callable[[Unit], object]


def _links(*linkages: str) -> _Test:
    return lambda unit: set(linkages) <= set(unit.linkages)


def _aryl_ether(unit: Unit) -> bool:
    return unit.aromaticity == "aromatic" and "ether" in unit.linkages


def _runs_through(ring: str) -> _Test:
    return lambda unit: ring in unit.backbone_rings


def is_polypeptide(unit: Unit) -> bool:
    """Whether its backbone is alpha-amino acids alone."""
    alpha = "[CX4;$(C(N)C(=O)N)]"
    return (
        unit.linkages == ("amide",)
        and unit.on_main_chain(alpha)
        and not unit.on_main_chain(f"[#6;!$({alpha});!$(C=O)]")
    )


def is_polyoxazoline(unit: Unit) -> bool:
    """Whether it is an N-acyl poly(ethylene imine)."""
    return len(unit.main_chain) == 3 and unit.on_main_chain("N([CH2][CH2]N)([CH2])C=O")


# For each class, the first name whose test holds.
_NARROWER: dict[str, dict[str, _Test]] = {
    "polyimide": {
        "poly(amide imide)s": _links("amide"),
        "poly(ester imide)s": _links("ester"),
        "poly(imide siloxane)s": _links("siloxane"),
        "polyetherimides": lambda unit: unit.built_from("BPADA"),
    },
    "polyamide": {
        "polypeptides, or poly(amino acid)s": is_polypeptide,
        "poly(ester amide)s": _links("ester"),
        "polyhydrazides": lambda unit: unit.on_main_chain("N(C=O)NC=O"),
    },
    "polyurethane": {"polythiourethanes": _links("thiourethane"), "poly(urethane urea)s": _links("urea")},
    "polyketone": {"poly(aryl ether ketone)s, PAEK": _aryl_ether},
    "polysulfone": {"poly(aryl ether sulfone)s": _aryl_ether},
    "polyether": {
        "poly(aryl ether nitrile)s": lambda unit: _aryl_ether(unit) and unit.carries("nitrile"),
        "poly(arylene ether)s": _aryl_ether,
        "perfluoropolyethers": lambda unit: is_fluorinated(unit) and not unit.has("C-H"),
    },
    "polybenzazole": {
        "polybenzimidazoles": _runs_through("benzimidazole"),
        "polybenzoxazoles": _runs_through("benzoxazole"),
        "polybenzothiazoles": _runs_through("benzothiazole"),
    },
    "conjugated polymer": {
        "polyfluorenes": _runs_through("fluorene"),
        "polycarbazoles": _runs_through("carbazole"),
        "polyacetylenes": lambda unit: not unit.ring_share and unit.linkages == ("alkene",),
        "poly(arylene vinylene)s": lambda unit: unit.aromatic_share and unit.linkages == ("alkene",),
        "poly(arylene ethynylene)s": lambda unit: unit.aromatic_share and unit.linkages == ("alkyne",),
    },
    "heterochain polymer": {"polyoxazolines": is_polyoxazoline},
}


def class_words(unit: Unit) -> str:
    """Such as "fluorinated aromatic polyimide"."""
    words = [unit.polymer_class]
    organic_heterochain = unit.main_chain_elements > {"C"} or unit.polymer_class == "polyketone"
    if organic_heterochain and unit.polymer_class not in _WITHOUT_AROMATICITY:
        words.insert(0, unit.aromaticity)
    if is_fluorinated(unit) and unit.polymer_class != "fluoropolymer":
        words.insert(0, "fluorinated")
    if unit.carries("sulfonic acid", "sulfonate") and not unit.built_from("sulfobetaine"):
        words.insert(0, "sulfonated")
    return " ".join(words)


def narrower_class(unit: Unit) -> list[str]:
    """A sentence that names its family within the class, if that has a name."""
    names = (name for name, fits in _NARROWER.get(unit.polymer_class, {}).items() if fits(unit))
    return [f"It belongs to the {name}." for name in names][:1]
