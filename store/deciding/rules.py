"""What a candidate's structure must have, and must not have. No model is asked."""

from collections.abc import Callable
from functools import partial

from unipoly.errors import UnipolyError
from unipoly.labels.polymers import makeup
from unipoly_store.deciding.options import Texts
from unipoly_store.deciding.wants import listed

Rule = Callable[[str], bool]
"""Whether the polymer with this key may stay."""


def structure_rules(contains: Texts, has_unit: Texts, without: Texts) -> dict[str, Rule]:
    """Each rule, under the words by which messages name it. ``without`` is a word such as "fluorine", or SMARTS."""
    if not (contains or has_unit or without):
        return {}
    from unipoly.chem.substructure import matcher
    from unipoly_store.overview.finding import read_unit

    rules: dict[str, Rule] = {f"without {text}": partial(_lacks, _part(text)) for text in listed(without)}
    rules |= {f"contains {smarts}": matcher(smarts) for smarts in listed(contains)}
    return rules | {f"has unit {text}": partial(_holds, read_unit(text)) for text in listed(has_unit)}


def _part(text: str) -> Rule:
    from unipoly.chem.substructure import matcher
    from unipoly_store.search.structure_terms import is_structure_term, term_matcher

    if is_structure_term(term := " ".join(text.lower().split())):
        return term_matcher(term)
    try:
        return matcher(text)
    except UnipolyError as error:
        raise UnipolyError(
            f"--without {text!r} is no known word and no valid SMARTS. Give an element, group or class such as "
            "fluorine, halogen, nitrile or polyimide, or a pattern such as '[F,Cl]'."
        ) from error


def _lacks(has: Rule, key: str) -> bool:
    return not has(key)


def _holds(unit: str, key: str) -> bool:
    return unit in makeup(key).units
