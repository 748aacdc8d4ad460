"""Typing the conditions that a store of format 1 holds as text."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from unipoly_store.schemas.settings import as_setting, encode_setting

if TYPE_CHECKING:
    from unipoly_store.reading.conditions.spelling import Spelling

_Entries = tuple[tuple["Spelling", str], ...]


def settings_of_format_1(source_ids: Sequence[int], conditions: Sequence[str]) -> list[str]:
    """The encoded setting of each stored row, from its JSON of conditions.

    A bare number gets a unit only where all of its source's values fit one reading.
    """
    rows = list(zip(source_ids, conditions, strict=True))
    by_source: dict[int, dict[str, _Entries]] = defaultdict(dict)
    for source, text in set(rows):
        by_source[source][text] = () if text == "{}" else _entries(text)
    encoded = {source: _encoded(texts) for source, texts in by_source.items()}
    return [encoded[source][text] for source, text in rows]


def _entries(text: str) -> _Entries:
    from unipoly_store.reading.conditions.entries import spell_key

    try:
        held = json.loads(text)
    except (ValueError, TypeError):
        return ()
    entries = []
    for key, cell in held.items() if isinstance(held, dict) else ():
        if (spelling := spell_key(key)) is not None and (cell := str(cell).strip()):
            unit = held.get(f"{key}_unit") or held.get(f"{key}_units")
            entries.append((replace(spelling, unit=str(unit)) if unit else spelling, cell))
    return tuple(entries)


def _encoded(texts: dict[str, _Entries]) -> dict[str, str]:
    """The settings of one source."""
    if not any(texts.values()):
        return dict.fromkeys(texts, encode_setting(()))
    from unipoly_store.reading.conditions.survey import settle
    from unipoly_store.reading.conditions.typed import typed_values

    cells: dict[Spelling, set[str]] = defaultdict(set)
    for spelling, cell in (entry for entries in texts.values() for entry in entries):
        cells[spelling].add(cell)
    settled = {spelling: settle(spelling, found).spelling for spelling, found in cells.items()}

    def encode(entries: _Entries) -> str:
        values = (value for spelling, cell in entries for value in typed_values(settled[spelling], cell))
        return encode_setting(as_setting({value.name: value for value in values}.values()))

    distinct = {entries: encode(entries) for entries in set(texts.values())}
    return {text: distinct[entries] for text, entries in texts.items()}
