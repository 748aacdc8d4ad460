"""A measurement's typed conditions, and the text in which a store keeps them."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


class ConditionValue(NamedTuple):
    """A number in ``unit``, or else a ``text``: a category in its standard spelling, or a molecule's canonical SMILES.

    ``unit`` is "" for a pure number, and None for a number whose unit nobody stated.
    """

    name: str
    number: float | None = None
    unit: str | None = None
    text: str | None = None


Setting = tuple[ConditionValue, ...]
"""All conditions of one measurement, in the order of their names. Ids, references and notes are not among them."""


@lru_cache(maxsize=16_384)
def encode_setting(setting: Setting) -> str:
    """A JSON list of objects, which is the same text exactly where the conditions are the same."""
    return json.dumps([value._asdict() for value in setting], ensure_ascii=False, separators=(",", ":"))


def decode_setting(text: str) -> Setting:
    return tuple(ConditionValue(**value) for value in json.loads(text))


def as_setting(values: Iterable[ConditionValue]) -> Setting:
    return tuple(sorted(values, key=lambda value: value.name))
