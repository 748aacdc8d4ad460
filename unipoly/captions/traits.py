"""Sentences on what a polymer's groups and shape suggest about its behaviour. They are qualitative rules of thumb."""

from collections.abc import Iterator

from unipoly.captions.unit import Unit

_SIDE_GROUP_TRAITS = {
    "sulfonic acid": "Sulfonic acid groups conduct protons, which suits fuel cell and ion-exchange membranes.",
    "carboxylic acid": "Acid groups ionise in base, giving pH-responsive swelling and water absorption.",
    "epoxide": "Reactive epoxide groups allow curing and grafting.",
    "phosphoryl": "Phosphorus promotes charring and flame retardancy.",
    "bromine": "Bromine raises density, refractive index and flame retardancy.",
    "iodine": "Iodine raises density, refractive index and X-ray contrast.",
    "chlorine": "Chlorine raises density and lowers flammability.",
    "nitrile": "Polar nitrile groups raise permittivity and oil resistance.",
    "nitro": "Nitro groups add strong dipoles and lower thermal stability.",
    "nitrate": "Nitrate esters make it burn fast and lower its thermal stability.",
    "silyl": "Bulky silyl groups add free volume and gas permeability.",
    "long alkyl": "Long alkyl side chains improve solubility and soften the material.",
    "vinyl": "Pendant double bonds allow crosslinking.",
}
_RING_TRAITS = {
    "carbazole": "Carbazole units transport holes and fluoresce.",
    "fluorene": "Fluorene units add bulk and a high refractive index.",
    "benzothiadiazole": "Benzothiadiazole accepts electrons and narrows the band gap.",
    "oxadiazole": "Oxadiazole rings transport electrons and resist heat.",
    "furan": "Furan rings can come from renewable, bio-based feedstock.",
    "naphthalene": "Naphthalene rings raise stiffness, refractive index and barrier performance.",
}
HYDROPHILIC = "It is hydrophilic, and may be water-soluble or swell in water."
_CATIONS = ("ammonium", "cationic ring")
_ANIONS = ("sulfonate", "sulfate", "carboxylate")
_OXIDISED_SULFUR = ("sulfone", "sulfonyl", "sulfonic acid", "sulfonate", "sulfate")
_STRONG_DIPOLES = (
    "nitrile",
    "nitro",
    "sulfone",
    "sulfonyl",
    "phosphoryl",
    "imide",
    "amide",
    "urea",
    "urethane",
    "thiourethane",
    "oxazolidinone",
)
_HYDROPHILIC_SIDE_GROUPS = {"hydroxyl", "carboxylic acid", "amide", "amine", "oligoether"}


def has_strong_dipoles(unit: Unit) -> bool:
    """Whether it has groups as polar as a nitrile or an amide."""
    return unit.carries(*_STRONG_DIPOLES) or "lactam" in unit.rings


def is_fluorinated(unit: Unit) -> bool:
    """Whether fluorine is bonded to the polymer, rather than held by a counter-ion."""
    return not {"perfluoroalkyl", "trifluoromethyl", "fluorine"}.isdisjoint(unit.side_groups)


def is_ionic(unit: Unit) -> bool:
    """Whether the chain bears charges, or an acid strong enough to give them."""
    return unit.carries(*_CATIONS, *_ANIONS, "sulfonic acid")


def is_zwitterionic(unit: Unit) -> bool:
    """Whether the chain's cations are balanced by anions of its own."""
    return unit.carries(*_CATIONS) and "." not in unit.chain.smiles and "-]" in unit.chain.smiles


def has_fragile_groups(unit: Unit) -> bool:
    """Whether it has groups that soften or decompose long before an aromatic backbone does."""
    return unit.carries("nitro", "nitrate", "azo", "long alkyl", "oligoether", "vinyl", "epoxide", "disulfide")


def _polyimide_colour(unit: Unit) -> Iterator[str]:
    """Colour comes from charge transfer between an aromatic amine and an aromatic imide, or from a dye."""
    dyes = ("perylene diimide", "naphthalene diimide", "anthraquinone", "triarylamine")
    if unit.built_from(*dyes) or unit.carries("azo", "nitro") or "thiophene" in unit.rings:
        return
    if unit.carries("trifluoromethyl", "perfluoroalkyl") or not unit.contains("c-[#7]1[#6](=O)cc[#6]1=O"):
        yield "Weak charge transfer between chains favours transparent, pale or colourless films."
    else:
        yield "Charge transfer between chains tends to colour its films amber."


def attracts_water(unit: Unit) -> bool:
    """Whether the unit is small and polar enough to dissolve or swell in water."""
    if unit.aromatic_share or unit.share("F") or unit.carries("nitrate", "long alkyl"):
        return False
    if is_ionic(unit):
        return True
    if "benzene" in unit.rings:
        return False
    polar = unit.share("N", "O")
    if unit.polymer_class in ("polyether", "polyamine") and not unit.carries("ester", "sulfonyl", "thiocarbonyl"):
        return polar >= 0.3
    hydrophilic = not _HYDROPHILIC_SIDE_GROUPS.isdisjoint(unit.side_groups) or "lactam" in unit.side_rings
    return hydrophilic and polar >= 0.25


def distinctive_traits(unit: Unit) -> Iterator[str]:
    """What sets this polymer apart within its class, the most telling first."""
    if not unit.chain.linear:
        yield "With more than two ends, the unit builds a ladder or branched structure."
    if unit.polymer_class == "polyimide":
        yield from _polyimide_colour(unit)
    if attracts_water(unit):
        yield HYDROPHILIC
    if is_zwitterionic(unit):
        yield "Zwitterionic groups bind water and resist fouling by proteins."
    elif unit.carries(*_CATIONS):
        yield "Cationic groups exchange anions and can be antimicrobial."
    rich_in_fluorine = is_fluorinated(unit) and unit.share("F") >= 0.1
    if rich_in_fluorine:
        yield "Fluorine repels water and lowers surface energy and refractive index."
    yield from (text for name, text in _SIDE_GROUP_TRAITS.items() if name in unit.side_groups)
    if "siloxane" in unit.linkages and unit.polymer_class != "polysiloxane":
        yield "Siloxane segments add flexibility and gas permeability."
    yield from (text for name, text in _RING_TRAITS.items() if name in unit.rings)
    if "fluorene" in unit.backbone_rings and unit.rings <= {"fluorene", "benzene"} and unit.conjugated:
        yield "Conjugated fluorene units give blue fluorescence."
    if unit.share("S") >= 0.08 and not (unit.carries(*_OXIDISED_SULFUR) or unit.conjugated or rich_in_fluorine):
        yield "Its polarisable sulfur favours a high refractive index."


def _stiffness(unit: Unit) -> str:
    if unit.ring_share == 1:
        return "The backbone is all rings and rigid."
    if unit.stiff:
        return "Rings joined by short hinges make the backbone stiff."
    if unit.ring_share >= 0.3:
        return "Rings and flexible spacers make the backbone semi-rigid."
    if unit.ring_share:
        return "Long spacers between rings give the backbone some flexibility."
    if unit.conjugated:
        return "Alternating multiple bonds keep the backbone stiff."
    return "The backbone has no rings, so substituents decide how freely it rotates."


def _packing(unit: Unit) -> str:
    side_share = 1 - len(unit.chain.backbone) / (len(unit.chain.atoms) - len(unit.counter_ions))
    if side_share > 0.75:
        return "Large side groups make up most of its mass and keep the chains apart."
    if side_share > 0.35:
        return "Its substituents affect how the chains move and pack."
    if unit.side_rings or unit.carries("trifluoromethyl", "tert-butyl", "isopropylidene", "alkyl", "long alkyl"):
        return "Bulky substituents loosen chain packing and add free volume."
    if unit.kinked:
        return "Meta or ortho links kink the chain, which hinders packing."
    if unit.substituents:
        return "Its substituents affect how the chains move and pack."
    if unit.ring_share:
        return "The shape of its rings decides how closely the chains pack."
    return "With no side-group bulk, the chains can pack closely."


def _cohesion(unit: Unit) -> str:
    if is_ionic(unit):
        return "Ionic groups attract each other and raise moisture uptake."
    if unit.has("hydrogen donor"):
        return "Hydrogen bonds between chains raise cohesion and moisture uptake."
    if unit.share("C") == 1:
        return "As a non-polar hydrocarbon, it is held together by dispersion forces."
    if has_strong_dipoles(unit):
        return "Strongly polar groups give dipolar attraction between the chains."
    if unit.main_chain_elements == {"Si", "O"} or unit.share("F") >= 0.6:
        return "Attraction between the chains is weak."
    if unit.share("N", "O") - unit.share("Si") >= 0.2:
        return "Frequent heteroatoms give dipolar attraction between the chains."
    if unit.share("F", "Cl", "Br") >= 0.25:
        return "Its carbon-halogen bonds are polar, but take up little moisture."
    if unit.share("N") >= 0.03:
        return "Its nitrogen atoms add some polarity."
    return "It has few strongly polar groups, so moisture uptake should be low."


def general_traits(unit: Unit) -> tuple[str, ...]:
    """Stiffness, cohesion and packing: what can be said of every polymer."""
    return _stiffness(unit), _cohesion(unit), _packing(unit)
