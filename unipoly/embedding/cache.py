"""Where exported networks are kept. A folder is named by all that its exports were made from."""

import hashlib
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from unipoly.errors import UnipolyError

_PACKAGE = Path(__file__).parents[1]
_CODE = ("models/**/*.py", "embedding/export.py")
_LIBRARIES = ("torch", "torch-geometric", "transformers", "onnx")


def cache_folder(weights: str) -> Path:
    """The folder for exports of the weights with this id, under ``UNIPOLY_CACHE`` or else the user's cache folder."""
    root = Path(os.environ.get("UNIPOLY_CACHE") or user_cache_path("unipoly", appauthor=False))
    folder = root / f"onnx-{_exporter_id()}" / weights
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UnipolyError(f"Cannot write the cache {folder}. Set UNIPOLY_CACHE to a writable folder.") from error
    return folder


@cache
def _exporter_id() -> str:
    """A hash of the networks' code, and of the versions of the libraries that they are built from."""
    digest = hashlib.sha256(repr([version(library) for library in _LIBRARIES]).encode())
    for file in sorted(file for pattern in _CODE for file in _PACKAGE.glob(pattern)):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
