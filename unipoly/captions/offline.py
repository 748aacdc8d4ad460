"""Write a polymer's caption from its structure, the library and its file's facts, with no language model.

Only the sentence with the names and formula, and a reported synthesis, are particular to one polymer. The others recur
across polymers, so a text encoder that caches sentences has little to do.
"""

from collections.abc import Iterable, Sequence

from unipoly.captions.classes import class_words, narrower_class
from unipoly.captions.exceptions.fitting import fitted_family
from unipoly.captions.facts import safe_facts
from unipoly.captions.families import FAMILIES, Family
from unipoly.captions.known import known_character, known_names, known_uses
from unipoly.captions.scrub import embeddable_text
from unipoly.captions.traits import distinctive_traits, general_traits
from unipoly.captions.unit import Unit
from unipoly.captions.uses import plausible_uses
from unipoly.chem.chain import Chain
from unipoly.library.polymers import known_polymer
from unipoly.records import Facts

FEWEST_WORDS, MOST_WORDS = 90, 135
_LISTED = 3  # The most groups in one sentence.
_NAMES = 4
_FACT_WORDS = {"names": 16, "class": 6, "synthesis": 18}
_PADDING = (
    "Molar mass, stereoregularity and processing history also shape how a real sample behaves.",
    "These traits are expectations from its chemistry rather than measurements.",
)


def join_words(items: Sequence[str], most: int = _LISTED) -> str:
    *leading, last = items[:most]
    return f"{', '.join(leading)} and {last}" if leading else last


def _within(items: Sequence[str], words: int) -> list[str]:
    """The items that fit whole into a number of words."""
    kept = []
    for item in items:
        if len(item.split()) <= words:
            kept.append(item)
            words -= len(item.split())
    return kept


def family_of(unit: Unit) -> Family:
    """What is known of the polymer's class, as far as it fits this structure."""
    narrow = f"{unit.aromaticity} {unit.polymer_class}"
    return fitted_family(narrow if narrow in FAMILIES else unit.polymer_class, unit)


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _structure_sentences(unit: Unit) -> list[str]:
    sentences = []
    if unit.linkages:
        sentences.append(f"Its backbone has {join_words(unit.linkages)} linkages.")
    elif not unit.ring_share and unit.main_chain_elements == {"C"}:
        sentences.append("Its backbone is a saturated carbon chain.")
    if unit.chain_rings:
        sentences.append(f"The chain runs through {join_words(unit.chain_rings)} rings.")
    if unit.substituents:
        sentences.append(f"It carries {join_words(unit.substituents)} side groups.")
    if unit.side_rings:
        sentences.append(f"It has pendant {join_words(unit.side_rings)} rings.")
    return sentences


def known_as(names: Sequence[str]) -> str:
    """The start of a sentence with the first names that fit, each once. Empty if none does."""
    distinct: dict[str, str] = {}
    for name in names:
        distinct.setdefault(name.casefold().replace(" ", ""), name)
    fitting = _within(list(distinct.values()), _FACT_WORDS["names"])
    return embeddable_text(f"It is known as {join_words(fitting, _NAMES)}") if fitting else ""


def stated_class(facts: Facts, derived_class: str) -> list[str]:
    """A sentence with the file's classes, unless they say no more than the structure does."""
    stated = (facts.polymer_class or "").lower()
    if stated.removesuffix("s") in ("", derived_class):
        return []
    classes = _within([name.strip() for name in stated.split(",") if name.strip()], _FACT_WORDS["class"])
    return [embeddable_text(f"It is listed under {join_words(classes)}.")] if classes else []


def _identity(chain: Chain, names: Sequence[str]) -> str:
    formula = f"{chain.formula}, {chain.weight:.0f} g/mol"
    return f"{named}, with repeat unit {formula}." if (named := known_as(names)) else f"Repeat unit {formula}."


def _leading(sentences: Iterable[str], count: int, first: int, rest: int) -> list[tuple[int, str]]:
    """Give the first ``count`` sentences one priority, and the rest another."""
    return [(first if place < count else rest, text) for place, text in enumerate(sentences)]


def synthesis_sentence(facts: Facts, family: Family) -> str:
    words = "; ".join(f"{key} {value}" for key, value in facts.synthesis).split()
    if not words:
        return f"Such polymers are usually made by {family.route}."
    return f"Reported synthesis: {' '.join(words[: _FACT_WORDS['synthesis']]).rstrip('.,;')}."


def fit_sentences(sentences: list[tuple[int, str]]) -> str:
    """Join, in their order, as many (priority, sentence) pairs as fit, each once. Lower priorities go first."""
    by_priority = dict.fromkeys(text for _, text in sorted(sentences, key=lambda pair: pair[0]))
    kept = set(_within(list(by_priority), MOST_WORDS))
    caption = " ".join(dict.fromkeys(text for _, text in sentences if text in kept))
    for padding in _PADDING:
        if len(caption.split()) < FEWEST_WORDS:
            caption += f" {padding}"
    return caption


def offline_caption(chain: Chain, facts: Facts) -> str:
    """A deterministic caption of 90 to 135 words that holds no measured value.

    It gives the class, names, formula, backbone, side groups, building blocks and synthesis, then character and uses.
    What the library knows of this very polymer goes before what its chemistry suggests.
    """
    unit, facts, known = Unit(chain), safe_facts(facts), known_polymer(chain.smiles)
    family, described = family_of(unit), class_words(unit)
    names = [*facts.names, *(known_names(known) if known else ())]
    character, uses = (known_character(known, described), known_uses(known)) if known else ([], [])
    return fit_sentences(
        [
            (0, f"This polymer is {with_article(described)}."),
            (0, _identity(chain, names)),
            *((0, text) for text in stated_class(facts, unit.polymer_class)),
            *((2, text) for text in narrower_class(unit)),
            *((1, text) for text in _structure_sentences(unit)),
            *_leading((block.sentence for block in unit.blocks.values()), 2, 2, 6),
            (0 if facts.synthesis else 7, embeddable_text(synthesis_sentence(facts, family))),
            *((1, text) for text in character),
            (3, f"Polymers of this {'class' if family in FAMILIES.values() else 'kind'} tend to be {family.traits}."),
            *_leading(distinctive_traits(unit), 2, 4, 6),
            *((8, text) for text in general_traits(unit)),
            *((1, text) for text in uses),
            *([] if uses else [(5, f"Related polymers are used in {family.uses}.")]),
            *_leading(plausible_uses(unit), 2, 3, 6),
        ]
    )
