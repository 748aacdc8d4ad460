"""Measurements and conditions as the page reads them."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from unipoly_store.reading.conditions.entries import spell_key
from unipoly_store.reading.headers.vocabulary import usual_role
from unipoly_store.schemas.differences import is_difference
from unipoly_store.schemas.settings import ConditionValue, Setting, decode_setting
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect
from unipoly_store.views.definitions import MEASUREMENTS_WITH_SETTINGS

Item = dict[str, Any]
"""An object in the page's data."""

_QUERY = f"""
SELECT polymer_id, property, value, qualifier, error, raw, raw_unit, source, sheet, source_row AS row,
       nullif(list_sort(list_filter(list_distinct(sources), lambda each: each != source)), []) AS copies,
       setting, conditions::VARCHAR AS entries
FROM ({MEASUREMENTS_WITH_SETTINGS}) ORDER BY property, source, sheet, source_row, value
"""
_IN_WORDS = re.compile(
    r"(?:^|; )(?P<name>[^=;]+)=(?:(?P<number>-?\d[\d.]*(?:e[-+]\d+)?)(?: (?!\(typical)(?P<unit>[^;]+?))?|(?P<text>.*?))"
    r"(?P<typical> \(typical\))?(?=; [^=;]+=|$)"
)
_SLIP = re.compile(r"(\S+) of (.*) is (-?\d[\d.e+-]*)(?: .*?)? \((.*)\), where .* about (-?\d[\d.e+-]*).*", re.DOTALL)


def measurements_of(state: State, ids: Collection[str]) -> dict[str, list[Item]]:
    """Each polymer's measurements, with their conditions, notes, file and row. Empty fields are left out."""
    with connect(state, "measurements", ids=ids) as connection:
        rows = connection.sql(_QUERY).to_arrow_table().to_pylist()
    found = defaultdict(list)
    for row in rows:
        polymer_id, entries = row.pop("polymer_id"), json.loads(row.pop("entries"))
        row["conditions"] = _stored_conditions(row.pop("setting"))
        row["notes"] = [f"{key}: {text}" for key, text in entries.items() if _is_note(key)]
        found[polymer_id].append({name: value for name, value in row.items() if value not in (None, "", [])})
    return found


def condition_items(setting: Setting) -> list[Item]:
    """``name``, with ``number`` and ``unit`` or ``text``. ``difference`` marks kelvins that take no offset."""
    items = [{name: value for name, value in each._asdict().items() if value is not None} for each in setting]
    return [
        item | {"difference": True} if item.get("unit") == "K" and is_difference(item["name"]) else item
        for item in items
    ]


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


def slip_item(sentence: str) -> Item:
    """The parts of the sentence that names a slip, so that the page can give its numbers in °C."""
    if found := _SLIP.fullmatch(sentence):
        name, title, value, places, expected = found.groups()
        return {"property": name, "title": title, "value": float(value), "places": places, "expected": float(expected)}
    return {"sentence": sentence}


@lru_cache(maxsize=4096)
def _is_note(key: str) -> bool:
    """Whether an entry beside a value says where it came from, as an id or a reference does."""
    return spell_key(key) is None and usual_role(key) != "class"


@lru_cache(maxsize=4096)
def _stored_conditions(text: str) -> list[Item]:
    return condition_items(decode_setting(text))
