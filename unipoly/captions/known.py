"""What a caption takes from the model-compiled library: a polymer's names, character and uses, and never its values.

The library is asked by structure alone, so a bare SMILES is told as much as a stored polymer.
"""

from unipoly.captions.scrub import without_figures
from unipoly.library.polymers import KnownPolymer


def known_names(known: KnownPolymer) -> list[str]:
    """Its name, first trade name and first abbreviation. One that holds what looks like a figure is left out."""
    names = (known.name, *known.trade_names[:1], *known.abbreviations[:1])
    return [name for name in names if without_figures(name) == name]


def known_character(known: KnownPolymer, class_words: str) -> list[str]:
    """A sentence on its character, if the library has more to say than the words for its class."""
    traits = [trait for trait in known.character.split(", ") if trait and trait not in class_words.split()]
    return [f"Known character: {', '.join(traits)}."] if traits else []


def known_uses(known: KnownPolymer) -> list[str]:
    """A sentence on its uses, if the library has any."""
    return [f"Known uses: {'; '.join(known.uses)}."] if known.uses else []
