"""What a picture says of each row: its title, and its values as lines of text."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa

from unipoly.errors import StructureError
from unipoly.library.polymers import known_polymer
from unipoly.records import has_several_units

_NOT_LISTED = {"rank", "polymer_id", "smiles", "name", "spellings", "has_geometry", "caption", "caption_source"}
_FROM_LIBRARY = "name: model-compiled library"
INK, FAINT = "#1c2530", "#5d6875"


class Tile(NamedTuple):
    smiles: str
    title: str
    lines: list[str]
    caption: str
    measurements: list[str]  # Only a page has room for these and the caption.


def _text(value: Any, unit: str | None = None) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    text = f"{value:.4g} {unit or ''}" if isinstance(value, float) else str(value)
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())


def _lines(field: pa.Field, row: dict[str, Any]) -> list[str]:
    """A cell as lines of text. Of nested records, medians and predictions are listed; vectors are left out."""
    value = row[field.name]
    is_repeated = field.name == "polymer_classes" and "polymer_class" in row
    if field.name in _NOT_LISTED or field.name.startswith("library_") or is_repeated:
        return []
    if value is None or value == [] or pa.types.is_fixed_size_list(field.type):
        return []
    if isinstance(value, list) and isinstance(value[0], dict):
        if field.name == "properties":
            return [line for one in value for line in _median_lines(one)]
        predictions = value if field.name == "predictions" else []
        return [line for one in predictions for line in _predicted_lines(one)]
    unit = (field.metadata or {}).get(b"unit", b"").decode()
    return [f"{field.name}: {_text(value, unit)}"]


def _median_lines(stats: dict[str, Any]) -> list[str]:
    line = f"{stats['property']}: {_text(stats['median'], stats['unit'])} (n = {stats['n']})"
    return [line, f"varies with {_text(stats['varies_with'])}"] if stats["varies_with"] else [line]


def _predicted_lines(one: dict[str, Any]) -> list[str]:
    interval = f"90% within {_text(one['lower'])} to {_text(one['upper'], one['unit'])}"
    remarks = [one["conditions"], None if one["in_domain"] else "out of domain"]
    return [f"predicted {one['property']}: {_text(one['value'], one['unit'])}", interval, *filter(None, remarks)]


def _measurement(one: dict[str, Any]) -> str:
    """A value with its conditions as they were written, its file and its row."""
    conditions = [f"{name} {text}" for name, text in json.loads(one["conditions"] or "{}").items()]
    value = f"{one['property']}: {one['qualifier'] or ''}{_text(one['value'], one['unit'])}"
    return _text(f"{', '.join([value, *conditions])} ({one['source']}, row {one['source_row']})")


def tiles_of(table: pa.Table) -> list[Tile]:
    tiles = []
    for row in table.to_pylist():
        known = None if row.get("name") else known_polymer(str(row["smiles"]))
        title = _text(
            known.name if known else row.get("name") or row.get("polymer_id") or row["smiles"] or "no structure"
        )
        lines = [_FROM_LIBRARY] if known else []
        lines += [line for field in table.schema for line in _lines(field, row)]
        rank = f"{row['rank']}. " if row.get("rank") else ""
        measurements = list(map(_measurement, row["measurements"])) if _is_shown_polymer(row) else []
        tiles.append(Tile(row["smiles"] or "", rank + title, lines, row.get("caption") or "", measurements))
    return tiles


def _is_shown_polymer(row: dict[str, Any]) -> bool:
    return isinstance(row.get("measurements"), list) and "library_origin" in row


@lru_cache(maxsize=4096)
def drawable(smiles: str) -> bool:
    from unipoly.chem.notations.registry import read_polymer
    from unipoly.chem.parsing import parse_unit

    try:
        read_polymer(smiles) if has_several_units(smiles) else parse_unit(smiles)
    except StructureError:
        return False
    return True
