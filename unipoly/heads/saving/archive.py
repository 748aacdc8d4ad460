"""Saving fitted heads as one NumPy archive of arrays and JSON. Nothing is pickled, and loading runs no stored code."""

import dataclasses
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from unipoly.errors import UnipolyError
from unipoly.heads.saving.parts import PARTS, kind_of

LAYOUT = "layout"


def save(value: object, path: Path) -> None:
    """Write any nesting of registered parts, dicts, lists, arrays and plain values."""
    arrays: dict[str, Any] = {}
    _write(path, _flatten(value, arrays), arrays)


def load(path: Path) -> Any:
    """Read what ``save`` wrote in any release. Raises ``ValueError`` if the file names what is not a part of a head."""
    with np.load(path, allow_pickle=False) as arrays:
        return _rebuild(_layout(arrays), arrays)


def rewrite(source: Path, target: Path) -> None:
    """Copy an archive, naming its parts as this release does. No part is built, so this needs no torch."""
    with np.load(source, allow_pickle=False) as arrays:
        _write(target, _layout(arrays), {name: arrays[name] for name in arrays.files if name != LAYOUT})


def _write(path: Path, layout: object, arrays: dict[str, Any]) -> None:
    arrays = arrays | {LAYOUT: np.frombuffer(json.dumps(layout).encode(), dtype=np.uint8)}
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def _layout(arrays: Any) -> Any:
    return json.loads(arrays[LAYOUT].tobytes(), object_hook=_by_kind)


def _by_kind(node: dict[str, Any]) -> dict[str, Any]:
    """Release 0.1.0 named a part by its module and class. Its kind is that class's name, in lower-case words."""
    if node.keys() != {"module", "class", "fields"}:
        return node
    return {"kind": re.sub(r"(?<=[a-z])(?=[A-Z])", " ", node["class"]).lower(), "version": 1, "fields": node["fields"]}


def _flatten(value: object, arrays: dict[str, Any]) -> object:
    if isinstance(value, np.ndarray):
        name = f"array_{len(arrays)}"
        arrays[name] = value
        return {"array": name}
    if isinstance(value, sparse.csr_array):
        return {"sparse": _flatten([value.data, value.indices, value.indptr], arrays), "shape": value.shape}
    if dataclasses.is_dataclass(value):
        fields = {field.name: _flatten(getattr(value, field.name), arrays) for field in dataclasses.fields(value)}
        return {"kind": (kind := kind_of(value)), "version": PARTS[kind].version, "fields": fields}
    if isinstance(value, dict):
        return {"items": {key: _flatten(item, arrays) for key, item in value.items()}}
    return [_flatten(item, arrays) for item in value] if isinstance(value, list | tuple) else value


def _rebuild(node: Any, arrays: Any) -> Any:
    match node:
        case {"array": name}:
            return arrays[name]
        case {"sparse": parts, "shape": shape}:
            return sparse.csr_array(tuple(_rebuild(parts, arrays)), tuple(shape))
        case {"kind": kind, "version": version, "fields": fields}:
            if kind not in PARTS:
                raise ValueError(f"{kind} is not a part of a head")
            if version > PARTS[kind].version:
                raise UnipolyError("This head was saved by a later release. Upgrade unipoly-store.")
            return PARTS[kind].build(version, _rebuild({"items": fields}, arrays))
        case {"items": items}:
            return {key: _rebuild(item, arrays) for key, item in items.items()}
        case list():
            return [_rebuild(item, arrays) for item in node]
    return node
