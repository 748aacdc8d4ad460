"""The structures that their class's textbook description does not fit, and what is said of them instead.

The sentences were compiled by a language model. None denies a trait by name, as a search for it would match.
"""

from collections.abc import Callable
from typing import NamedTuple

from unipoly.captions.families import FAMILIES, Family
from unipoly.captions.traits import attracts_water, is_fluorinated, is_ionic, is_zwitterionic
from unipoly.chem.anatomy import Anatomy


class Rule(NamedTuple):
    """Where it applies, its sentence endings replace the family's. An empty route leaves that as it is."""

    applies: Callable[[Anatomy], object]
    traits: str
    uses: str
    route: str = ""


def _resists_biodegradation(unit: Anatomy) -> bool:
    """Rings, halogens, long hydrocarbon runs and crowded carbons all keep water and enzymes from the linkage."""
    crowded = bool(unit.ring_share or unit.side_rings) or unit.has("quaternary carbon")
    return crowded or unit.share("O") < 0.18 or unit.share("F", "Cl", "Br", "I", "S", "Si") > 0


def _is_plain(unit: Anatomy, *linkages: str) -> bool:
    """Whether it has no side groups, and no linkages but these."""
    return not (unit.side_groups or unit.side_rings) and set(unit.linkages) <= set(linkages)


def _has_wide_gap(unit: Anatomy) -> bool:
    narrowing = {"thiophene", "selenophene", "furan", "pyrrole", "benzothiadiazole"}
    return narrowing.isdisjoint(unit.backbone_rings) and not unit.carries("alkene", "amine", "azo", "imine")


def _as_vinyl(applies: Callable[[Anatomy], bool]) -> Rule:
    route, traits, uses = FAMILIES["vinyl polymer"]
    return Rule(applies, traits, uses, route)


_CHARGED = (
    Rule(
        is_zwitterionic, "strongly hydrated, and more soluble when salt is added", "antifouling coatings and hydrogels"
    ),
    Rule(
        is_ionic,
        "polyelectrolytes or ionomers that exchange and conduct ions",
        "ion-exchange membranes, electrolytes and water treatment",
    ),
)
_KEEP_CHARACTER_WHEN_CHARGED = {"ionene", "polysaccharide", "conjugated polymer", "polythiophene"}
_LONG_SIDE_CHAINS = (
    Rule(
        lambda unit: unit.carries("perfluoroalkyl"),
        "oil- and water-repellent, with a low refractive index",
        "repellent finishes and optical claddings",
    ),
    Rule(
        lambda unit: unit.carries("long alkyl") and len(unit.side_rings) <= (unit.polymer_class == "polystyrene"),
        "softened by their long side chains, and waxy where those crystallise",
        "oil additives, adhesives and coatings",
    ),
)
_SIDE_CHAIN_RULES = (
    *_LONG_SIDE_CHAINS,
    Rule(
        attracts_water, "softened or dissolved by water", "hydrogels, absorbents, dispersants and biomedical coatings"
    ),
)
_WITHOUT_ETHER = Rule(
    lambda unit: not unit.carries("ether"),
    "stiff and thermally stable",
    "speciality films and research materials",
    "Friedel-Crafts reaction or coupling of aromatic monomers",
)

# For each key of FAMILIES, the first rule that applies is taken.
_RULES: dict[str, tuple[Rule, ...]] = {
    "polyolefin": (
        Rule(
            lambda unit: (
                unit.side_rings or unit.carries("vinyl", "alkyl", "long alkyl") or unit.has("quaternary carbon")
            ),
            "light, water-repellent and excellent electrical insulators",
            "sealants, adhesives, oil additives and speciality mouldings",
        ),
    ),
    "polydiene": (
        Rule(
            lambda unit: len(unit.main_chain) > 12 or unit.side_rings or unit.carries("tert-butyl", "ester"),
            "open to crosslinking and oxidation at their double bonds",
            "curable resins and precursors of saturated polymers",
        ),
    ),
    "polystyrene": (
        *_SIDE_CHAIN_RULES,
        Rule(
            lambda unit: unit.chain.heavy_atoms > 10, "amorphous thermoplastics", "photoresists and speciality resins"
        ),
    ),
    "polymethacrylate": (
        *_SIDE_CHAIN_RULES,
        Rule(
            lambda unit: unit.chain.heavy_atoms > 9,
            "amorphous, clear acrylics, harder than the matching acrylates",
            "coatings, adhesives and speciality resins",
        ),
    ),
    "polyacrylate": _SIDE_CHAIN_RULES,
    "polyacrylamide": (
        *_LONG_SIDE_CHAINS,
        _as_vinyl(lambda unit: not attracts_water(unit) and unit.share("N", "O") < 0.2),
    ),
    "poly(vinyl ester)": _LONG_SIDE_CHAINS,
    "poly(vinyl ether)": _LONG_SIDE_CHAINS,
    "polyacrylonitrile": (_as_vinyl(lambda unit: unit.share("N") < 0.2),),
    "poly(vinyl halide)": (_as_vinyl(lambda unit: unit.share("Cl", "Br", "I") < 0.25),),
    "poly(vinyl alcohol)": (_as_vinyl(lambda unit: unit.share("O") < 0.2),),
    "fluoropolymer": (
        Rule(
            lambda unit: unit.side_rings or unit.carries("ester", "ketone", "carboxylic acid", "sulfonyl", "nitrile"),
            "governed by their side groups as much as by their fluorine",
            "optical materials, membranes and speciality coatings",
        ),
        Rule(
            lambda unit: unit.has("C-H") or unit.share("Cl", "Br", "I"),
            "weatherproof and chemically resistant",
            "weatherproof coatings, barrier films, membranes and wire insulation",
        ),
    ),
    "polyarylene": (
        Rule(
            lambda unit: unit.backbone_rings != ("benzene",) or unit.linkages,
            "absorbers of ultraviolet light, with saturated links that limit conjugation",
            "speciality films and research materials",
        ),
    ),
    "conjugated polymer": (
        Rule(
            lambda unit: not unit.ring_share and unit.linkages == ("alkene",) and not _is_plain(unit, "alkene"),
            "twisted by their substituents, and often soluble and gas-permeable",
            "gas separation membranes and optical materials",
            "metal-catalysed polymerisation of an alkyne",
        ),
        Rule(
            lambda unit: unit.ring_share and _has_wide_gap(unit),
            "thermally stable organic semiconductors with a wide band gap",
            "light-emitting diodes and sensors",
        ),
    ),
    "polybenzazole": (
        Rule(
            lambda unit: unit.has_methylene_spacer,
            "thermally stable, and easier to process than wholly aromatic ones",
            "speciality films and fibres",
        ),
    ),
    "polyamide": (
        Rule(lambda unit: unit.ring_share < 0.2, "tough and polar", "mouldings, films and hot-melt adhesives"),
    ),
    "aliphatic polyamide": (
        Rule(
            lambda unit: len(unit.main_chain) == 3,
            "peptide-like, folding into helices, sheets or coils",
            "biomaterials and models of proteins",
            "ring opening of N-carboxyanhydrides or peptide coupling",
        ),
        Rule(
            lambda unit: unit.ring_share or not _is_plain(unit, "amide"),
            "polar nylons whose rings, side groups or other linkages can hinder crystallisation",
            "speciality mouldings, hot-melt adhesives and coatings",
        ),
    ),
    "aromatic polyamide": (
        Rule(
            lambda unit: not _is_plain(unit, "amide") or unit.has("ortho or meta"),
            "heat-resistant, flame-resistant aramids",
            "heat-resistant fibres, films and membranes",
        ),
    ),
    "polyester": (
        Rule(
            lambda unit: unit.ring_share < 0.25 or not _is_plain(unit, "ester"),
            "thermoplastics whose spacers and substituents set their stiffness",
            "films, coatings and speciality mouldings",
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
            lambda unit: unit.carries("nitrile", "nitro", "hydroxyl", "carboxylic acid"),
            "heat-resistant and dimensionally stable",
            "engineering mouldings and separation membranes",
        ),
    ),
    "aromatic polyketone": (_WITHOUT_ETHER,),
    "aromatic polysulfone": (_WITHOUT_ETHER,),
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
            lambda unit: unit.share("O") < 0.5 or not _is_plain(unit, "acetal"),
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


def fitted_family(key: str, unit: Anatomy) -> Family:
    """``FAMILIES[key]``, with what does not hold for this structure replaced."""
    family = FAMILIES[key]
    charged = () if key in _KEEP_CHARACTER_WHEN_CHARGED else _CHARGED
    for rule in (*charged, *_RULES.get(key, ())):
        if rule.applies(unit):
            return Family(rule.route or family.route, rule.traits, rule.uses)
    return family
