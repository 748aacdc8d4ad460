"""Sentences on what a polymer's groups and shape suggest about its behaviour. They are qualitative rules of thumb."""

from collections.abc import Iterator

from unipoly.chem.anatomy import Anatomy

_SIDE_GROUP_TRAITS = {
    "sulfonic acid": "Sulfonic acid groups conduct protons, which suits fuel cell and ion-exchange membranes.",
    "carboxylic acid": "Acid groups ionise in base, giving pH-responsive swelling and water absorption.",
    "oligoether": "Ethylene oxide side chains attract water and carry lithium ions.",
    "azo": "Azo chromophores absorb light and can switch shape under it.",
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
_STRONG_DIPOLES = ("nitrile", "nitro", "sulfone", "sulfonyl", "phosphoryl", "imide", "amide", "urea", "urethane")
_HYDROPHILIC_SIDE_GROUPS = {"hydroxyl", "carboxylic acid", "amide", "amine", "oligoether"}


def is_fluorinated(anatomy: Anatomy) -> bool:
    """Whether fluorine is bonded to the polymer, rather than held by a counter-ion."""
    return not {"perfluoroalkyl", "trifluoromethyl", "fluorine"}.isdisjoint(anatomy.side_groups)


def is_ionic(anatomy: Anatomy) -> bool:
    """Whether the chain bears charges, or an acid strong enough to give them."""
    return anatomy.carries(*_CATIONS, *_ANIONS, "sulfonic acid")


def is_zwitterionic(anatomy: Anatomy) -> bool:
    """Whether the chain's cations are balanced by anions of its own."""
    return anatomy.carries(*_CATIONS) and "." not in anatomy.chain.smiles and "-]" in anatomy.chain.smiles


def _polyimide_colour(anatomy: Anatomy) -> str:
    if (
        anatomy.carries("trifluoromethyl", "perfluoroalkyl")
        or anatomy.aromatic_share < 0.3
        or "alicyclic" in anatomy.backbone_rings
    ):
        return "Weak charge transfer between chains favours transparent, colourless films."
    return "Charge transfer between chains tends to colour its films amber."


def attracts_water(anatomy: Anatomy) -> bool:
    """Whether the unit is small and polar enough to dissolve or swell in water."""
    if anatomy.aromatic_share or anatomy.share("F") or anatomy.carries("nitrate", "long alkyl"):
        return False
    if is_ionic(anatomy):
        return True
    polar = anatomy.share("N", "O")
    if anatomy.polymer_class in ("polyether", "polyamine") and not anatomy.carries("ester", "sulfonyl", "thiocarbonyl"):
        return polar >= 0.3
    hydrophilic = not _HYDROPHILIC_SIDE_GROUPS.isdisjoint(anatomy.side_groups) or "lactam" in anatomy.side_rings
    return hydrophilic and polar >= 0.25


def distinctive_traits(anatomy: Anatomy) -> Iterator[str]:
    """What sets this polymer apart within its class, the most telling first."""
    if not anatomy.chain.linear:
        yield "With more than two ends, the unit builds a ladder or branched structure."
    if anatomy.polymer_class == "polyimide":
        yield _polyimide_colour(anatomy)
    if attracts_water(anatomy):
        yield HYDROPHILIC
    if is_zwitterionic(anatomy):
        yield "Zwitterionic groups bind water and resist fouling by proteins."
    elif anatomy.carries(*_CATIONS):
        yield "Cationic groups exchange anions and can be antimicrobial."
    if is_fluorinated(anatomy) and anatomy.share("F") >= 0.1:
        yield "Fluorine repels water and lowers surface energy and refractive index."
    yield from (text for name, text in _SIDE_GROUP_TRAITS.items() if name in anatomy.side_groups)
    if "siloxane" in anatomy.linkages and anatomy.polymer_class != "polysiloxane":
        yield "Siloxane segments add flexibility and gas permeability."
    rings = anatomy.backbone_rings + anatomy.side_rings
    yield from (text for name, text in _RING_TRAITS.items() if name in rings)
    if "fluorene" in anatomy.backbone_rings and {*rings} <= {"fluorene", "benzene"} and anatomy.conjugated:
        yield "Conjugated fluorene units give blue fluorescence."
    if anatomy.share("S", "Se") >= 0.08 and not anatomy.carries(*_OXIDISED_SULFUR) and not anatomy.conjugated:
        yield "Its polarisable heavy atoms raise the refractive index."


def _stiffness(anatomy: Anatomy) -> str:
    if anatomy.ring_share >= 0.9:
        return "The backbone is nearly all rings and very rigid."
    if anatomy.ring_share >= 0.6:
        return "Rings joined by short hinges make the backbone stiff."
    if anatomy.ring_share >= 0.3:
        return "Rings and flexible spacers make the backbone semi-rigid."
    if anatomy.ring_share:
        return "Long spacers between rings keep the backbone flexible."
    if anatomy.conjugated:
        return "Alternating multiple bonds keep the backbone stiff."
    return "The backbone has no rings, so substituents decide how freely it rotates."


def _packing(anatomy: Anatomy) -> str:
    side_share = 1 - len(anatomy.chain.backbone) / (len(anatomy.chain.atoms) - len(anatomy.counter_ions))
    if side_share > 0.75:
        return "Large side groups make up most of its mass and keep the chains apart."
    if side_share > 0.35:
        return "Its substituents affect how the chains move and pack."
    if anatomy.side_rings or anatomy.carries("trifluoromethyl", "tert-butyl", "isopropylidene", "alkyl", "long alkyl"):
        return "Bulky substituents loosen chain packing and add free volume."
    if not {"alicyclic", "cyclic ether", "fluorene"}.isdisjoint(anatomy.backbone_rings):
        return "The shape of its rings decides how closely the chains pack."
    return "With little side-group bulk, the chains can pack closely."


def _cohesion(anatomy: Anatomy) -> str:
    if is_ionic(anatomy):
        return "Ionic groups attract each other and raise moisture uptake."
    if anatomy.has("hydrogen donor"):
        return "Hydrogen bonds between chains raise cohesion and moisture uptake."
    if anatomy.share("C") == 1:
        return "As a non-polar hydrocarbon, it is held together by dispersion forces."
    if anatomy.carries(*_STRONG_DIPOLES):
        return "Strongly polar groups give dipolar attraction between the chains."
    if anatomy.main_chain_elements == {"Si", "O"} or anatomy.share("F") >= 0.6:
        return "Attraction between the chains is weak."
    if anatomy.share("N", "O") >= 0.2:
        return "Frequent heteroatoms give dipolar attraction between the chains."
    if anatomy.share("F", "Cl", "Br") >= 0.25:
        return "Its carbon-halogen bonds are polar, but take up little moisture."
    return "It has few strongly polar groups, so moisture uptake should be low."


def general_traits(anatomy: Anatomy) -> tuple[str, ...]:
    """Stiffness, cohesion and packing: what can be said of every polymer."""
    return _stiffness(anatomy), _cohesion(anatomy), _packing(anatomy)
