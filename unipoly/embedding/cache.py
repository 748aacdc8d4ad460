"""A copy of the frozen text encoder's files, which is found without loading Hugging Face's client."""

import shutil
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly.models.hub import encoder_id, locate
from unipoly.support.files import atomic_path, cache_folder


def encoder_file(source: str, name: str) -> Path:
    """One file of the encoder ``source``, under ``UNIPOLY_CACHE`` or else the user's cache folder."""
    root = cache_folder()
    path = root / f"text-{encoder_id(source)}" / name
    if not path.exists():
        original = locate(source) / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(path) as partial:
                shutil.copyfile(original, partial)
        except OSError as error:
            raise UnipolyError(f"Cannot write the cache {root}. Set UNIPOLY_CACHE to a writable folder.") from error
    return path
