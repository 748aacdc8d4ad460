"""The offline caption of a copolymer or blend.

Shares are given in words. So a series of compositions shares its sentences, and the text encoder has little to do.
"""

from functools import lru_cache

from unipoly.captions.facts import safe_facts
from unipoly.captions.offline import (
    class_phrase,
    family_of,
    fit_sentences,
    join_words,
    name_sentences,
    offline_caption,
    synthesis_sentence,
)
from unipoly.captions.scrub import embeddable_text
from unipoly.captions.traits import distinctive_traits
from unipoly.chem.anatomy import Anatomy
from unipoly.chem.chain import Chain
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.polymer import Polymer
from unipoly.records import Facts, has_several_units

_DESCRIBED = 4  # The most units that get a sentence.
_COUNTS = {2: "two", 3: "three", 4: "four"}
_SHARES = ((850, "Nearly all"), (600, "Most"), (400, "About half"), (150, "A smaller part"), (0, "A little"))
_KINDS = {
    "random": ("a random copolymer", "Its units are scattered along the chain, which usually gives one mixed phase."),
    "alternating": ("an alternating copolymer", "Its units follow each other in turn, so the chain is regular."),
    "block": ("a block copolymer", "Each unit forms long blocks, which tend to separate into small ordered domains."),
    "graft": ("a graft copolymer", "Chains of one unit hang from a backbone of another, and may form domains."),
    "gradient": ("a gradient copolymer", "Its composition drifts along the chain, which broadens its transitions."),
    "blend": ("a polymer blend", "Its chains are mixed and not bonded, and form separate phases unless miscible."),
}


def polymer_caption(smiles: str, facts: Facts) -> str:
    """The offline caption of any polymer, by its canonical text."""
    if has_several_units(smiles):
        return mixture_caption(read_polymer(smiles), facts)
    return offline_caption(Chain(smiles), facts)


def mixture_caption(polymer: Polymer, facts: Facts) -> str:
    """The kind and names, each main unit with its share, then the traits that those units bring."""
    facts, (noun, arrangement) = safe_facts(facts), _KINDS[polymer.kind]
    described = polymer.components[:_DESCRIBED]
    units = [_described(each.smiles) for each in described]
    sentences = [(0, f"This polymer is {noun} of {_COUNTS.get(len(polymer.components), 'many')} repeat units.")]
    sentences += [(0, embeddable_text(text)) for text in name_sentences(facts, noun.partition(" ")[2])]
    for place, (each, (_, phrase, _)) in enumerate(zip(described, units, strict=True)):
        share = next(words for least, words in _SHARES if (each.parts or 0) >= least)
        opening = f"{share} of its mass is" if polymer.has_shares else "One part of it is"
        sentences.append((0 if place < 2 else 1, f"{opening} {phrase}."))
    sentences.append((1, arrangement))
    if facts.synthesis:
        sentences.append((0, embeddable_text(synthesis_sentence(facts, family_of(units[0][0])))))
    sentences += [(3, text) for text in dict.fromkeys(text for _, _, traits in units for text in traits)]
    classes = {anatomy.polymer_class: family_of(anatomy).traits for anatomy, _, _ in units[:2]}
    sentences += [(2, f"Homopolymers of the {name} class tend to be {traits}.") for name, traits in classes.items()]
    return fit_sentences(sentences)


@lru_cache(maxsize=2048)
def _described(smiles: str) -> tuple[Anatomy, str, tuple[str, ...]]:
    """A unit's anatomy, a phrase that describes it, and its two most telling traits."""
    anatomy = Anatomy(Chain(smiles))
    features = {
        "{} linkages": anatomy.linkages,
        "backbone {} rings": anatomy.backbone_rings,
        "{} side groups": anatomy.side_groups,
        "pendant {} rings": anatomy.side_rings,
    }
    found = [form.format(join_words(names)) for form, names in features.items() if names]
    phrase = f"the unit {anatomy.chain.formula} of {class_phrase(anatomy)}"
    return anatomy, f"{phrase}, with {join_words(found)}" if found else phrase, tuple(distinctive_traits(anatomy))[:2]
