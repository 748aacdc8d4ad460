"""The exceptions among polymers whose class comes from a linkage in the backbone."""

from unipoly.captions.classes import is_polyoxazoline, is_polypeptide
from unipoly.captions.exceptions.rule import Rule, is_plain
from unipoly.captions.families import FAMILIES
from unipoly.captions.traits import has_strong_dipoles, is_fluorinated
from unipoly.captions.unit import Unit


def _resists_biodegradation(unit: Unit) -> bool:
    """Rings, halogens, long hydrocarbon runs and crowded carbons all keep water and enzymes from the linkage."""
    crowded = bool(unit.ring_share or unit.side_rings) or unit.has("quaternary carbon")
    return crowded or unit.share("O") < 0.18 or unit.share("F", "Cl", "Br", "I", "S", "Si") > 0


_SUBSTITUTED_ARYL_ETHER = Rule(
    lambda unit: unit.side_rings or unit.substituents or unit.backbone_rings != ("benzene",),
    "heat-resistant thermoplastics, mostly amorphous and soluble",
    "membranes, engineering films and coatings",
)

_WITHOUT_ETHER = Rule(
    lambda unit: not unit.carries("ether"),
    "stiff and thermally stable",
    "speciality films and research materials",
    "Friedel-Crafts reaction or coupling of aromatic monomers",
)

HETEROCHAIN_RULES: dict[str, tuple[Rule, ...]] = {
    "polybenzazole": (
        Rule(
            lambda unit: unit.has_methylene_spacer,
            "thermally stable, and easier to process than wholly aromatic ones",
            "speciality films and fibres",
        ),
    ),
    "polyamide": (
        Rule(
            lambda unit: unit.ring_share < 0.2 or unit.linkages != ("amide",),
            "tough and polar",
            "mouldings, films and hot-melt adhesives",
        ),
    ),
    "aliphatic polyamide": (
        Rule(
            is_polypeptide,
            "peptide-like, folding into helices, sheets or coils",
            "biomaterials and models of proteins",
            "ring opening of N-carboxyanhydrides or peptide coupling",
        ),
        Rule(
            lambda unit: not set(unit.linkages) <= {"amide", "ether"},
            "polar, with other linkages that modify the character of a polyamide",
            "speciality films, coatings and biomaterials",
        ),
        Rule(
            lambda unit: unit.ring_share or not is_plain(unit, "amide"),
            "polar nylons whose rings, side groups or other linkages can hinder crystallisation",
            "speciality mouldings, hot-melt adhesives and coatings",
        ),
    ),
    "aromatic polyamide": (
        Rule(
            lambda unit: not is_plain(unit, "amide") or unit.has("ortho or meta"),
            "heat-resistant, flame-resistant aramids",
            "heat-resistant fibres, films and membranes",
        ),
    ),
    "polyester": (
        Rule(
            lambda unit: unit.ring_share < 0.25 or not is_plain(unit, "ester"),
            "thermoplastics whose spacers and substituents set their stiffness",
            "films, coatings and speciality mouldings",
        ),
    ),
    "aromatic polyester": (
        Rule(
            lambda unit: (
                unit.kinked
                or unit.linkages != ("ester",)
                or not unit.wholly_aromatic
                or unit.rings - {"benzene", "naphthalene"}
            ),
            "heat-resistant polyarylates, often amorphous since their chains are bent",
            "engineering mouldings, films and membranes",
        ),
    ),
    "aliphatic polyester": (
        Rule(
            _resists_biodegradation,
            "thermoplastics whose ester bonds can be cleaved for recycling",
            "coatings, speciality plastics and research materials",
        ),
    ),
    "aliphatic polycarbonate": (
        Rule(_resists_biodegradation, "of modest thermal stability", "coatings, binders and speciality plastics"),
    ),
    "polyketone": (
        Rule(
            lambda unit: unit.ring_share or unit.linkages != ("ketone",) or is_fluorinated(unit),
            "polar and sensitive to ultraviolet light",
            "speciality films and research materials",
            "acylation or other step-growth reactions",
        ),
    ),
    "aromatic polyether": (
        Rule(
            lambda unit: has_strong_dipoles(unit) or unit.has("hydrogen donor"),
            "heat-resistant and dimensionally stable",
            "engineering mouldings and separation membranes",
        ),
    ),
    "aromatic polyketone": (_WITHOUT_ETHER, _SUBSTITUTED_ARYL_ETHER),
    "aromatic polysulfone": (_WITHOUT_ETHER, _SUBSTITUTED_ARYL_ETHER),
    "polysulfone": (
        Rule(
            lambda unit: unit.aromatic_share,
            "polar thermoplastics whose spacers set their stiffness",
            "speciality films and membranes",
            "step-growth reactions, such as nucleophilic substitution",
        ),
    ),
    "polycarbonate": (
        Rule(
            lambda unit: unit.aromaticity != "aromatic" or unit.linkages != ("carbonate", "isopropylidene"),
            "clear thermoplastics whose diols set their stiffness",
            "optical parts, films and coatings",
        ),
    ),
    "polyoxazolidinone": (
        Rule(lambda unit: not unit.stiff, "amorphous and polar", "electrical insulation, coatings and adhesives"),
    ),
    "polythioester": (
        Rule(
            lambda unit: unit.ring_share or not is_plain(unit, "thioester"),
            "cleaved by amines and strong bases",
            "optical materials and research materials",
            "polycondensation of dithiols with acid chlorides",
        ),
    ),
    "heterochain polymer": (
        Rule(
            is_polyoxazoline,
            "peptide-like, with a solubility that their side groups set",
            "drug delivery, coatings and dispersants",
            "cationic ring opening of an oxazoline",
        ),
    ),
    "aliphatic polyether": (
        Rule(
            lambda unit: is_fluorinated(unit) and unit.share("F") >= 0.4,
            "chemically resistant, with a low glass transition and low surface energy",
            "lubricants, seals and repellent coatings",
        ),
        Rule(
            lambda unit: unit.ring_share or unit.side_rings or unit.share("O") < 0.2 or unit.share("Cl", "Br"),
            "resistant to hydrolysis",
            "speciality resins, seals and coatings",
            FAMILIES["polyether"].route,
        ),
    ),
    "polyacetal": (
        Rule(
            lambda unit: unit.share("O") < 0.5 or not is_plain(unit, "acetal"),
            "stable to base and cleaved by acid",
            "acid-degradable and recyclable materials",
        ),
    ),
    "polysiloxane": (
        Rule(
            lambda unit: unit.ring_share or unit.side_rings or not unit.chain.linear,
            "water-repellent, heat-resistant silicones, stiffer than the dimethyl ones",
            "heat-resistant resins, fluids and encapsulants",
        ),
    ),
    "polysaccharide": (
        Rule(
            lambda unit: unit.carries("ester", "nitrate", "urethane") or not unit.carries("hydroxyl"),
            "partly bio-based, and more soluble in organic solvents than the parent polysaccharide",
            "films, fibres, lacquers and membranes",
        ),
    ),
    "polyamine": (
        Rule(
            lambda unit: unit.aromatic_share or unit.share("F", "S", "O") >= 0.2,
            "weaker bases than simple alkyl amines",
            "speciality resins and research materials",
            "step-growth reactions of amines",
        ),
    ),
}
