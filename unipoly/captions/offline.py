"""Write a polymer's caption from its structure and its file's facts, with no language model.

Only the names, the formula and a reported synthesis are particular to one polymer. Every other sentence recurs across
polymers, so a text encoder that caches sentences has little to do.
"""

from collections.abc import Sequence

from unipoly.captions.exceptions import fitted_family
from unipoly.captions.facts import safe_facts
from unipoly.captions.families import FAMILIES, Family
from unipoly.captions.scrub import embeddable_text
from unipoly.captions.traits import distinctive_traits, general_traits, is_fluorinated
from unipoly.chem.anatomy import Anatomy
from unipoly.chem.chain import Chain
from unipoly.records import Facts

FEWEST_WORDS, MOST_WORDS = 90, 135
_LISTED = 3  # The most names or groups in one sentence.
_FACT_WORDS = {"names": 16, "class": 6, "synthesis": 18}
_PADDING = (
    "Molar mass, stereoregularity and processing history also shape how a real sample behaves.",
    "These traits are expectations from its chemistry rather than measurements.",
)
_CLASSES_WITHOUT_AROMATICITY = {"polyarylene", "polythiophene", "conjugated polymer", "polysaccharide", "polybenzazole"}


def join_words(items: Sequence[str]) -> str:
    *leading, last = items[:_LISTED]
    return f"{', '.join(leading)} and {last}" if leading else last


def _within(items: Sequence[str], words: int) -> list[str]:
    """The items that fit whole into a number of words."""
    kept = []
    for item in items:
        if len(item.split()) <= words:
            kept.append(item)
            words -= len(item.split())
    return kept


def _aromaticity(anatomy: Anatomy) -> str:
    if anatomy.aromatic_share >= (0.75 if anatomy.has_methylene_spacer else 0.55):
        return "aromatic"
    return "semi-aromatic" if anatomy.aromatic_share else "aliphatic"


def family_of(anatomy: Anatomy) -> Family:
    """What is known of the polymer's class, as far as it fits this structure."""
    narrow = f"{_aromaticity(anatomy)} {anatomy.polymer_class}"
    return fitted_family(narrow if narrow in FAMILIES else anatomy.polymer_class, anatomy)


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def class_words(anatomy: Anatomy) -> str:
    """Such as "fluorinated aromatic polyimide"."""
    words = [anatomy.polymer_class]
    organic_heterochain = anatomy.main_chain_elements > {"C"} or anatomy.polymer_class == "polyketone"
    if organic_heterochain and anatomy.polymer_class not in _CLASSES_WITHOUT_AROMATICITY:
        words.insert(0, _aromaticity(anatomy))
    if is_fluorinated(anatomy) and anatomy.polymer_class != "fluoropolymer":
        words.insert(0, "fluorinated")
    return " ".join(words)


def _structure_sentences(anatomy: Anatomy) -> list[str]:
    sentences = []
    if anatomy.linkages:
        sentences.append(f"Its backbone has {join_words(anatomy.linkages)} linkages.")
    elif not anatomy.ring_share and anatomy.main_chain_elements == {"C"}:
        sentences.append("Its backbone is a saturated carbon chain.")
    if anatomy.backbone_rings:
        sentences.append(f"The chain runs through {join_words(anatomy.backbone_rings)} rings.")
    if anatomy.side_groups:
        sentences.append(f"It carries {join_words(anatomy.side_groups)} side groups.")
    if anatomy.side_rings:
        sentences.append(f"It has pendant {join_words(anatomy.side_rings)} rings.")
    return sentences


def name_sentences(facts: Facts, derived_class: str) -> list[str]:
    sentences = []
    if names := _within(facts.names, _FACT_WORDS["names"]):
        sentences.append(f"It is known as {join_words(names)}.")
    stated = (facts.polymer_class or "").lower()
    if stated.removesuffix("s") not in ("", derived_class):
        classes = _within([name.strip() for name in stated.split(",") if name.strip()], _FACT_WORDS["class"])
        sentences += [f"It is listed under {join_words(classes)}."] if classes else []
    return sentences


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

    It gives the class, names, formula, backbone, side groups and synthesis, then the traits and uses that such
    chemistry suggests.
    """
    anatomy, facts = Anatomy(chain), safe_facts(facts)
    family = family_of(anatomy)
    traits = list(distinctive_traits(anatomy))
    return fit_sentences(
        [
            (0, f"This polymer is {with_article(class_words(anatomy))}."),
            *((0, embeddable_text(text)) for text in name_sentences(facts, anatomy.polymer_class)),
            (0, f"Repeat unit {chain.formula}, {chain.weight:.0f} g/mol."),
            *((1, text) for text in _structure_sentences(anatomy)),
            (0 if facts.synthesis else 4, embeddable_text(synthesis_sentence(facts, family))),
            (1, f"Polymers of this {'class' if family in FAMILIES.values() else 'kind'} tend to be {family.traits}."),
            *((2 if rank < 2 else 5, text) for rank, text in enumerate(traits)),
            *((6, text) for text in general_traits(anatomy)),
            (3, f"Typical uses are {family.uses}."),
        ]
    )
