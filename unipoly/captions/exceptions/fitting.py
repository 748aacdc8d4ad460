"""Fit a class's description to a structure: by the exceptions that span classes, then by the class's own."""

from unipoly.captions.exceptions.carbon_chains import CARBON_CHAIN_RULES
from unipoly.captions.exceptions.heterochains import HETEROCHAIN_RULES
from unipoly.captions.exceptions.rule import Rule
from unipoly.captions.families import FAMILIES, Family
from unipoly.captions.traits import has_fragile_groups, is_ionic, is_zwitterionic
from unipoly.captions.unit import Unit
from unipoly.chem.groups import VINYL_CLASSES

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

_VINYL_KEYS = {*VINYL_CLASSES, "vinyl polymer"} - {"fluoropolymer"}

_NOT_ONE_VINYL_MONOMER = (
    Rule(
        lambda unit: len(unit.main_chain) == 1,
        "stiffened by substituents on every backbone carbon",
        "speciality films and research materials",
        "polymerising a disubstituted alkene, such as a fumarate, or a diazo compound",
    ),
    Rule(
        lambda unit: len(unit.main_chain) > 2 and not unit.ring_share,
        "like alternating copolymers, blending the effects of their side groups",
        "functional coatings, binders and speciality resins",
        "chain-growth copolymerisation of unsaturated monomers",
    ),
)

_HEAT_RESISTANT_KEYS = {"polybenzazole", "polyimide", *(key for key in FAMILIES if key.startswith("aromatic"))}

_LIMITED_BY_GROUPS = (
    Rule(
        lambda unit: unit.built_from("perylene diimide", "naphthalene diimide"),
        "coloured and able to take up electrons",
        "electrodes, organic electronics and membranes",
    ),
    Rule(
        has_fragile_groups,
        "film-forming, with groups that soften or react before the backbone does",
        "functional films, coatings and membranes",
    ),
)

_RULES = CARBON_CHAIN_RULES | HETEROCHAIN_RULES


def fitted_family(key: str, unit: Unit) -> Family:
    """``FAMILIES[key]``, with what does not hold for this structure replaced by the first rule that applies."""
    family = FAMILIES[key]
    charged = () if key in _KEEP_CHARACTER_WHEN_CHARGED else _CHARGED
    vinyl = _NOT_ONE_VINYL_MONOMER if key in _VINYL_KEYS else ()
    limited = _LIMITED_BY_GROUPS if key in _HEAT_RESISTANT_KEYS else ()
    for rule in (*charged, *vinyl, *limited, *_RULES.get(key, ())):
        if rule.applies(unit):
            return Family(rule.route or family.route, rule.traits, rule.uses)
    return family
