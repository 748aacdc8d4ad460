"""Typing the entries of a value's conditions as they were written, whatever stated them."""

from functools import lru_cache

from unipoly_store.reading.conditions.spelling import Spelling, spell_header
from unipoly_store.reading.headers.vocabulary import is_provenance, usual_role


@lru_cache(maxsize=4096)
def spell_key(key: str) -> Spelling | None:
    """The condition that a key names, or None for an id, a class, a composition, a reference, a note or a statistic."""
    spelling = spell_header(key)
    if spelling.condition:
        return spelling
    return None if is_provenance(key) or usual_role(key) in ("id", "class", "type", "composition") else spelling
