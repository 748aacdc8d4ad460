"""Uses that a structure makes plausible, whatever its class. They are model-compiled rules of thumb."""

from collections.abc import Callable, Iterator

from unipoly.captions.classes import is_polyoxazoline
from unipoly.captions.traits import attracts_water, has_fragile_groups, is_ionic, is_zwitterionic
from unipoly.captions.unit import Unit

_HEAT_RESISTANT = {"polyimide", "polysulfone", "polyketone", "polybenzazole", "polyether"}
_ACRYLIC = {"polyacrylate", "polymethacrylate"}
_CONTORTED = ("triptycene", "spirobisindane", "spirobifluorene", "Tröger's base")
_REDOX_ACTIVE = ("anthraquinone", "nitroxide", "naphthalene diimide", "perylene diimide")
_ALKYL = ("methyl", "alkyl", "long alkyl")


def _insulates_when_hot(unit: Unit) -> bool:
    if not (unit.polymer_class in _HEAT_RESISTANT and unit.stiff and unit.aromatic_share):
        return False
    leaks = is_ionic(unit) or unit.carries("hydroxyl", "carboxylic acid", "amine") or unit.built_from(*_REDOX_ACTIVE)
    return not (leaks or has_fragile_groups(unit) or unit.conjugated or "thiophene" in unit.rings)


def _is_microporous(unit: Unit) -> bool:
    return unit.built_from(*_CONTORTED) and unit.ring_share == 1 and not has_fragile_groups(unit)


def _sieves_gases(unit: Unit) -> bool:
    """A glassy chain that packs badly."""
    if is_ionic(unit) or has_fragile_groups(unit):
        return False
    if unit.carries("silyl", "tert-butyl") and unit.polymer_class in ("conjugated polymer", "cyclic olefin polymer"):
        return not unit.aromatic_share
    bulky = unit.built_from(*_CONTORTED, "hexafluoroisopropylidene", "cardo fluorene")
    return unit.stiff and (bulky or (unit.polymer_class == "polyimide" and unit.contains("[CH3]cc(-[#7])c[CH3]")))


def _dissolves_salts(unit: Unit) -> bool:
    if unit.aromatic_share or unit.share("O") < 0.2 or unit.has("hydrogen donor"):
        return False
    return unit.built_from("PEG side chains", "PEG segments", "cyclic carbonate")


def _is_tacky(unit: Unit) -> bool:
    """An alkyl acrylate from butyl to dodecyl: shorter ones are leathery, and longer ones crystallise."""
    alkyl_acrylate = unit.polymer_class == "polyacrylate" and unit.is_vinyl and unit.carries_only("ester", *_ALKYL)
    return (
        alkyl_acrylate
        and 9 <= unit.chain.heavy_atoms <= 17
        and unit.elements.count("O") == 2
        and not unit.contains("[R]")
    )


def _bonds_surfaces(unit: Unit) -> bool:
    phenoxy = unit.polymer_class == "polyether" and unit.carries("hydroxyl") and unit.contains("[OH]C(COc)COc")
    return phenoxy or unit.carries("epoxide") or unit.built_from("catechol", "alkoxysilane", "isocyanate")


def _makes_a_resist(unit: Unit) -> bool:
    """It has a group that acid cleaves, a phenol that dissolves in base, or one that light crosslinks."""
    if unit.main_chain_elements != {"C"} or unit.linkages:
        return False
    cleaved = unit.carries("ester", "carbonate") and unit.contains("O=CO[CX4;H0](C)(C)C")
    cage = unit.polymer_class in _ACRYLIC and unit.built_from("adamantane")
    return cleaved or cage or unit.built_from("cinnamate") or unit.contains("[OH]c1ccc(cc1)[CH]([CH2])[CH2]")


def _responds_to_heat(unit: Unit) -> bool:
    """Its side groups balance water-loving and oily parts."""
    if is_polyoxazoline(unit):
        return unit.carries_only("amide", *_ALKYL) and 7 <= unit.chain.heavy_atoms <= 8
    if not unit.is_vinyl:
        return False
    if unit.polymer_class == "polyacrylamide" and unit.carries_only("amide", "methyl", "alkyl"):
        return unit.contains("O=C[$([NH][CH2][CH3]),$([NH][CH2][CH2][CH3]),$([NH][CH]([CH3])[CH3]),$(N(C[CH3])C[CH3])]")
    return unit.built_from("PEG side chains") and unit.carries_only("oligoether", "ether", "ester", "methyl", "alkyl")


def _has_side_chain_mesogens(unit: Unit) -> bool:
    """A rod of two rings hangs on a spacer from a flexible backbone."""
    rod = "c1ccc(cc1)[$(c1ccccc1),$(N=Nc),$(C(=O)Oc),$(OC(=O)c)]"
    return not unit.ring_share and "benzene" in unit.side_rings and unit.contains(f"[CH2][CH2][CH2]O{rod}")


def _pairs_donor_and_acceptor(unit: Unit) -> bool:
    acceptor = unit.built_from("diketopyrrolopyrrole", "naphthalene diimide") or not unit.rings.isdisjoint(
        ("benzothiadiazole", "quinoxaline")
    )
    return acceptor and "thiophene" in unit.backbone_rings and unit.stiff


_USES: dict[str, Callable[[Unit], object]] = {
    "Its contorted chain may give intrinsic microporosity.": _is_microporous,
    "Its loose packing suits gas separation membranes.": _sieves_gases,
    "It is a candidate high-temperature dielectric for capacitors and insulation.": _insulates_when_hot,
    "It is a candidate solid polymer electrolyte for lithium batteries.": _dissolves_salts,
    "It should be soft and tacky, which suits pressure-sensitive adhesives.": _is_tacky,
    "Its side groups can bond it to surfaces, as in adhesives and primers.": _bonds_surfaces,
    "Its side groups suit photoresists for lithography.": _makes_a_resist,
    "It is likely thermoresponsive, with a lower critical solution temperature, LCST, in water.": _responds_to_heat,
    "Crosslinked, it would form a hydrogel.": lambda unit: unit.is_vinyl and attracts_water(unit),
    "It is a candidate for anion-exchange membranes.": lambda unit: (
        unit.carries("ammonium", "cationic ring") and "benzene" in unit.rings and not is_zwitterionic(unit)
    ),
    "Mesogens on spacers may make it a side-chain liquid crystal polymer.": _has_side_chain_mesogens,
    "Its donor and acceptor units suit organic solar cells and transistors.": _pairs_donor_and_acceptor,
    "It is a candidate for organic battery electrodes.": lambda unit: unit.built_from(*_REDOX_ACTIVE),
    "Exchange of its disulfide bonds suits self-healing and recyclable materials.": lambda unit: unit.carries(
        "disulfide"
    ),
    "Its fluorine and low polarity suit low-permittivity insulation in microelectronics.": lambda unit: (
        unit.share("F") >= 0.15
        and _insulates_when_hot(unit)
        and not unit.carries("sulfone", "nitrile", "amide", "phosphoryl")
    ),
}


def plausible_uses(unit: Unit) -> Iterator[str]:
    """A sentence for each use that the structure supports, the most particular first."""
    return (sentence for sentence, fits in _USES.items() if fits(unit))
