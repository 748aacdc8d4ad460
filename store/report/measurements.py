"""Measurements and conditions as the page reads them."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any

from unipoly.library.molecules import all_molecules
from unipoly_store.reading.conditions.entries import spell_key
from unipoly_store.reading.headers.vocabulary import usual_role
from unipoly_store.schemas.conditions import CONDITIONS
from unipoly_store.schemas.differences import is_difference
from unipoly_store.schemas.settings import ConditionValue, Setting, decode_setting
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect
from unipoly_store.views.definitions import MEASUREMENTS_WITH_SETTINGS

Item = dict[str, Any]
"""An object in the page's data."""

_QUERY = f"""
SELECT polymer_id, setting, conditions::VARCHAR AS entries,
       property, value, qualifier, error, raw, raw_unit, source, sheet, source_row AS row,
       nullif(list_sort(list_filter(list_distinct(sources), lambda each: each != source)), []) AS copies
FROM ({MEASUREMENTS_WITH_SETTINGS}) ORDER BY property, source, sheet, source_row, value
"""
_IN_WORDS = re.compile(
    r"(?:^|; )(?P<name>[^=;]+)=(?:(?P<number>-?\d[\d.]*(?:e[-+]\d+)?)(?: (?!\(typical)(?P<unit>[^;]+?))?|(?P<text>.*?))"
    r"(?P<typical> \(typical\))?(?=; [^=;]+=|$)"
)


def measurements_of(state: State, ids: Collection[str]) -> dict[str, list[Item]]:
    """Each polymer's measurements, with their conditions, notes, file and row. Empty fields are left out."""
    with connect(state, "measurements", ids=ids) as connection:
        table = connection.sql(_QUERY).to_arrow_table()
    names = table.column_names[3:]
    found = defaultdict(list)
    for row in zip(*(column.to_pylist() for column in table.columns), strict=True):
        polymer_id, setting, entries, *fields = row
        item = {name: value for name, value in zip(names, fields, strict=True) if value is not None}
        found[polymer_id].append(item | _circumstances(setting, entries))
    return found


def condition_items(setting: Setting) -> list[Item]:
    """``name``, with ``number`` and ``unit`` or ``text``. ``difference`` marks kelvins that take no offset."""
    return list(map(_condition_item, setting))


def predicted_conditions(words: str | None) -> list[Item]:
    """The same for the ``conditions`` of a prediction, which are in words. ``typical`` marks those that nobody set."""
    parts = list(_IN_WORDS.finditer(words or ""))
    setting = tuple(
        ConditionValue(part["name"], float(part["number"]) if part["number"] else None, part["unit"], part["text"])
        for part in parts
    )
    return [
        item | {"typical": bool(part["typical"])} for item, part in zip(condition_items(setting), parts, strict=True)
    ]


@lru_cache(maxsize=4096)
def _condition_item(condition: ConditionValue) -> Item:
    item: Item = {name: value for name, value in condition._asdict().items() if value is not None}
    if condition.unit == "K" and is_difference(condition.name):
        item["difference"] = True
    if condition.name in CONDITIONS and CONDITIONS[condition.name].type == "molecule" and condition.text:
        item["text"] = _molecule_names().get(condition.text, condition.text)
    return item


@cache
def _molecule_names() -> dict[str, str]:
    """By SMILES, the library's name, or its first other one where that is long: toluene, but LiTFSI."""
    return {
        each.smiles: each.other_names[0] if len(each.name) > 24 and each.other_names else each.name
        for each in all_molecules()
    }


@lru_cache(maxsize=4096)
def _is_note(key: str) -> bool:
    """Whether an entry beside a value says where it came from, as an id or a reference does."""
    return spell_key(key) is None and usual_role(key) != "class"


@lru_cache(maxsize=4096)
def _circumstances(setting: str, entries: str) -> Item:
    notes = [f"{key}: {text}" for key, text in json.loads(entries).items() if _is_note(key)]
    parts = {"conditions": condition_items(decode_setting(setting)), "notes": notes}
    return {name: part for name, part in parts.items() if part}
