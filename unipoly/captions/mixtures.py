"""The offline caption of a copolymer or blend.

Shares are given in words. So a series of compositions shares its sentences, and the text encoder has little to do.
"""

from functools import lru_cache

from unipoly.captions.classes import class_words
from unipoly.captions.facts import safe_facts
from unipoly.captions.families import Family
from unipoly.captions.known import known_names
from unipoly.captions.offline import (
    family_of,
    fit_sentences,
    join_words,
    known_as,
    offline_caption,
    stated_class,
    synthesis_sentence,
    with_article,
)
from unipoly.captions.scrub import embeddable_text
from unipoly.captions.traits import HYDROPHILIC, distinctive_traits
from unipoly.captions.unit import Unit
from unipoly.chem.chain import Chain
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.polymer import Polymer
from unipoly.chem.statement import BLEND
from unipoly.library.polymers import known_polymer
from unipoly.records import Facts, has_several_units

_DESCRIBED = 4  # The most units that get a sentence.
_MINOR = 150  # Parts per thousand by mass. A unit with fewer does not lend its traits to the whole.
_COUNTS = {2: "two", 3: "three", 4: "four"}
_SHARES = ((900, "Nearly all"), (581, "Most"), (420, "About half"), (_MINOR, "Part"), (0, "A little"))
_KINDS = {
    "random": (
        "Its units are scattered along the chain, which usually gives one mixed phase.",
        "Its glass transition usually lies between those of its homopolymers.",
    ),
    "alternating": (
        "Its units follow each other in turn, so the chain is regular.",
        "It behaves as one new polymer, and may differ from both homopolymers.",
    ),
    "block": (
        "Each unit forms long blocks, which tend to separate into small ordered domains.",
        "Separate domains keep much of the character of their homopolymers.",
    ),
    "graft": (
        "Chains of one unit hang from a backbone of another, and may form domains.",
        "The length and spacing of the grafts affect how it behaves.",
    ),
    "gradient": (
        "Its composition drifts along the chain, which broadens its transitions.",
        "Any domains that it forms have broad, diffuse boundaries between them.",
    ),
    BLEND: (
        "Its polymers are mixed rather than bonded, and form separate phases unless miscible.",
        "Each separate phase keeps a glass transition of its own.",
    ),
}
_COMPOSITION = "Its properties depend on the share of each part as well as on its chemistry."
_OF_A_PART = {HYDROPHILIC: "Its hydrophilic units take up water."}


def polymer_caption(smiles: str, facts: Facts) -> str:
    """The offline caption of any polymer, by its canonical text."""
    if has_several_units(smiles):
        return mixture_caption(read_polymer(smiles), facts)
    return offline_caption(Chain(smiles), facts)


def mixture_caption(polymer: Polymer, facts: Facts) -> str:
    """The kind and names, each main unit with its share and its homopolymer's character, then the units' traits."""
    facts, count = safe_facts(facts), _COUNTS.get(len(polymer.components), "several")
    if polymer.kind == BLEND:
        noun, opening = "polymer blend", f"This material is a blend of {count} polymers."
    else:
        noun = f"{polymer.kind} copolymer"
        opening = f"This polymer is {with_article(noun)} of {count} repeat units."
    names = [f"{named}."] if (named := known_as(facts.names)) else []
    sentences = [(0, text) for text in (opening, *names, *stated_class(facts, noun))]
    traits: list[str] = []
    for place, each in enumerate(polymer.components[:_DESCRIBED]):
        family, phrase, own_traits = _described(each.smiles)
        share = _share_words(each.parts, place, polymer.has_shares)
        sentences.append((0 if place < 2 else 1, f"{share} comes from {phrase}."))
        if not polymer.has_shares or (each.parts or 0) >= _MINOR:
            traits += own_traits
            if place < 2:
                sentences.append((2, f"Homopolymers of such units tend to be {family.traits}."))
    sentences += zip((1, 4), _KINDS[polymer.kind], strict=True)
    if facts.synthesis:
        sentences.append((0, embeddable_text(synthesis_sentence(facts, _described(polymer.components[0].smiles)[0]))))
    return fit_sentences([*sentences, *((3, text) for text in traits), (5, _COMPOSITION)])


def _share_words(parts: int | None, place: int, known: bool) -> str:
    if not known:
        return "Another part" if place else "One part"
    return next(f"{words} of its mass" for least, words in _SHARES if (parts or 0) >= least)


@lru_cache(maxsize=2048)
def _described(smiles: str) -> tuple[Family, str, tuple[str, ...]]:
    """A unit's family, a phrase that describes it, and its most telling building block and two traits."""
    unit = Unit(Chain(smiles))
    features = {
        "{} linkages": unit.linkages,
        "backbone {} rings": unit.chain_rings,
        "{} side groups": unit.substituents,
        "pendant {} rings": unit.side_rings,
    }
    found = [form.format(join_words(names)) for form, names in features.items() if names]
    known = known_polymer(smiles)
    names = known_names(known) if known else []
    phrase = f"{class_words(unit)} units, {f'as in {names[0]}' if names else unit.chain.formula}"
    blocks = [block.sentence for block in unit.blocks.values()][:1]
    traits = (*blocks, *[_OF_A_PART.get(text, text) for text in distinctive_traits(unit)][:2])
    return family_of(unit), f"{phrase}, with {join_words(found)}" if found else phrase, traits
