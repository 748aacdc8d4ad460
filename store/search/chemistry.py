"""The chemistry that a text asks for, such as "naphthalene" and "polyester", and how much of it a polymer has."""

import re
from collections.abc import Sequence

import numpy as np

from unipoly_store.search.structure_terms import is_structure_term, term_matcher

_LONGEST = 3  # Words in a term.
_MOST_TERMS = 6
# In a text, these are as often a guest, a fluid or an everyday word as a part of the polymer.
_AMBIGUOUS = re.compile(
    r"\w\w?|(?:hydrogen|oxygen|nitrogen|lithium|sodium|zinc|iron|lead|metal|acid|ion|ring|sugar|side group)s?"
)
_CONSUMED = re.compile(
    r"(?:epox\w+|anhydride|isocyanate|alk[ey]ne|olefin|amine|alcohol|phenol|thiol|carboxylic acid)s?"
)
_COMPARED_WITH = re.compile(r"\b(?:replac\w+(?: for)?|alternatives? to|substitutes? for|instead of|than|like|to)$")
_ACTED_ON = re.compile(r"like\b|barrier|permea|resist[ae]|uptake|captur|separat|stor|remov|release|sens|solvent")


def _as_term(phrase: str) -> str | None:
    """The phrase, or else what it is the polymer or the radical of."""
    bare = phrase.removeprefix("poly")
    forms = (phrase, bare, re.sub("yl$", "e", bare), re.sub("yl$", "ane", bare))
    return next(filter(is_structure_term, forms), None)


def _is_asked_for(term: str, before: list[str], after: list[str]) -> bool:
    """Whether a term describes the polymer, and not its monomer, a rival, or what it keeps out or takes up."""
    if _AMBIGUOUS.fullmatch(term) or ("from" in before and _CONSUMED.fullmatch(term)):
        return False
    return not (_COMPARED_WITH.search(" ".join(before[-2:])) or _ACTED_ON.match(" ".join(after[:1])))


def named_chemistry(text: str) -> list[str]:
    """The structure terms that a text asks the polymer itself to have. Of overlapping ones, the longest counts.

    >>> named_chemistry("bisphenol A polysulfone to replace polycarbonate, with chlorine resistance")
    ['bisphenol a', 'polysulfone']
    """
    words, terms, start = re.findall(r"[\w']+", text.lower()), [], 0
    while start < len(words):
        ends = range(min(start + _LONGEST, len(words)), start, -1)
        found = ((term, end) for end in ends if (term := _as_term(" ".join(words[start:end]))))
        term, end = next(found, (None, start + 1))
        if term and _is_asked_for(term, words[:start], words[end:]):
            terms.append(term)
        start = end
    return list(dict.fromkeys(terms))[:_MOST_TERMS]


def chemistry_scores(polymers: Sequence[str], terms: Sequence[str]) -> np.ndarray:
    """For each polymer's SMILES, the share of the terms that its structure has: [polymers], from 0 to 1."""
    tests = [term_matcher(term) for term in terms]
    return np.array([np.mean([has(smiles) for has in tests]) for smiles in polymers])
