"""The exceptions among polymers with a backbone of carbon, or of conjugated rings."""

from collections.abc import Callable

from unipoly.captions.exceptions.rule import Rule, is_plain
from unipoly.captions.families import FAMILIES
from unipoly.captions.traits import attracts_water
from unipoly.captions.unit import Unit


def _has_wide_gap(unit: Unit) -> bool:
    """Meta links break the conjugation. Without them it takes small rings or unsaturated links to narrow the gap."""
    narrowing = {"thiophene", "selenophene", "furan", "pyrrole", "benzothiadiazole"}
    links = set(unit.linkages) - ({"amine"} if unit.built_from("triarylamine") else set())
    return unit.kinked or (narrowing.isdisjoint(unit.backbone_rings) and links <= {"alkyne"})


def _as_vinyl(applies: Callable[[Unit], bool]) -> Rule:
    route, traits, uses = FAMILIES["vinyl polymer"]
    return Rule(applies, traits, uses, route)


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

CARBON_CHAIN_RULES: dict[str, tuple[Rule, ...]] = {
    "polyolefin": (
        Rule(
            lambda unit: unit.side_rings,
            "water-repellent electrical insulators, stiffened by their rings",
            "speciality mouldings, optical parts and dielectric films",
        ),
        Rule(
            lambda unit: unit.carries("vinyl", "alkyl", "long alkyl") or unit.has("quaternary carbon"),
            "light, water-repellent and excellent electrical insulators",
            "sealants, adhesives, oil additives and speciality mouldings",
        ),
    ),
    "polydiene": (
        Rule(
            lambda unit: (
                len(unit.main_chain) > 12
                or not unit.carries_only("methyl", "alkyl", "long alkyl", "vinyl", "chlorine")
                or unit.share("Cl") > 0.25
            ),
            "open to crosslinking and oxidation at their double bonds",
            "curable resins and precursors of saturated polymers",
        ),
    ),
    "polystyrene": (
        *_SIDE_CHAIN_RULES,
        Rule(
            lambda unit: unit.chain.heavy_atoms > 10,
            "amorphous thermoplastics",
            "speciality resins and block copolymers",
        ),
        Rule(lambda unit: unit.side_groups, FAMILIES["polystyrene"].traits, "speciality resins and block copolymers"),
    ),
    "polymethacrylate": (
        *_SIDE_CHAIN_RULES,
        Rule(
            lambda unit: unit.chain.heavy_atoms > 9,
            "amorphous, clear acrylics, harder than the matching acrylates",
            "coatings, adhesives and speciality resins",
        ),
    ),
    "polyacrylate": (
        *_SIDE_CHAIN_RULES,
        Rule(
            lambda unit: not unit.carries_only("ester", "ether", "methyl", "alkyl"),
            "amorphous acrylics whose side groups set their hardness",
            "coatings and speciality resins",
        ),
    ),
    "polyacrylamide": (
        *_LONG_SIDE_CHAINS,
        _as_vinyl(lambda unit: not attracts_water(unit) and unit.share("N", "O") < 0.2),
    ),
    "poly(vinyl ester)": (
        *_LONG_SIDE_CHAINS,
        _as_vinyl(lambda unit: not unit.carries_only("ester", "methyl", "alkyl")),
    ),
    "poly(vinyl ether)": (*_SIDE_CHAIN_RULES, _as_vinyl(lambda unit: bool(unit.side_rings))),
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
            lambda unit: not unit.ring_share and unit.linkages == ("alkene",) and not is_plain(unit, "alkene"),
            "twisted by their substituents, and often soluble and gas-permeable",
            "gas separation membranes and optical materials",
            "metal-catalysed polymerisation of an alkyne",
        ),
        Rule(
            lambda unit: unit.ring_share and _has_wide_gap(unit),
            "organic semiconductors with a wide band gap",
            "light-emitting diodes and sensors",
        ),
    ),
}
