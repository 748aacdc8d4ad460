"""Saving fitted heads as one NumPy archive of arrays and JSON. Nothing is pickled, and loading runs no stored code."""

import dataclasses
import importlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

PACKAGE = "unipoly.heads."
LAYOUT = "layout"


def save(value: object, path: Path) -> None:
    """Write any nesting of this package's dataclasses, dicts, lists, arrays and plain values."""
    arrays: dict[str, Any] = {}
    layout = json.dumps(_flatten(value, arrays)).encode()
    arrays[LAYOUT] = np.frombuffer(layout, dtype=np.uint8)
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load(path: Path) -> Any:
    """Read what ``save`` wrote. Raises ``ValueError`` if the file names a class that is not a part of a head."""
    with np.load(path, allow_pickle=False) as arrays:
        return _rebuild(json.loads(arrays[LAYOUT].tobytes()), arrays)


def _flatten(value: object, arrays: dict[str, Any]) -> object:
    if isinstance(value, np.ndarray):
        name = f"array_{len(arrays)}"
        arrays[name] = value
        return {"array": name}
    if isinstance(value, sparse.csr_array):
        return {"sparse": _flatten([value.data, value.indices, value.indptr], arrays), "shape": value.shape}
    if dataclasses.is_dataclass(value):
        fields = {field.name: _flatten(getattr(value, field.name), arrays) for field in dataclasses.fields(value)}
        return {"module": type(value).__module__, "class": type(value).__name__, "fields": fields}
    if isinstance(value, dict):
        return {"items": {key: _flatten(item, arrays) for key, item in value.items()}}
    return [_flatten(item, arrays) for item in value] if isinstance(value, list) else value


def _rebuild(node: Any, arrays: Any) -> Any:
    match node:
        case {"array": name}:
            return arrays[name]
        case {"sparse": parts, "shape": shape}:
            return sparse.csr_array(tuple(_rebuild(parts, arrays)), tuple(shape))
        case {"module": module, "class": name, "fields": fields}:
            return _part(module, name)(**_rebuild({"items": fields}, arrays))
        case {"items": items}:
            return {key: _rebuild(item, arrays) for key, item in items.items()}
        case list():
            return [_rebuild(item, arrays) for item in node]
    return node


def _part(module: str, name: str) -> type:
    found = getattr(importlib.import_module(module), name, None) if module.startswith(PACKAGE) else None
    if not (isinstance(found, type) and dataclasses.is_dataclass(found) and found.__module__ == module):
        raise ValueError(f"{module}.{name} is not a part of a head")
    return found
