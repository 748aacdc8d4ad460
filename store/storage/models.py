"""The store's own copies of its models."""

import shutil
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly.support.files import patiently
from unipoly_store.storage.catalog import Space
from unipoly_store.storage.disk.checksums import faults, flush, recorded, seal
from unipoly_store.storage.errors import DamageError


def model_path(store: Path, model_id: str) -> Path:
    return store / "models" / model_id


def keep_model(store: Path, source: Path, model_id: str) -> None:
    """Copy a model into the store, unless it has a whole copy."""
    target = model_path(store, model_id)
    if _fault(target):
        partial = target.with_name(f".{model_id}")
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(source, partial, ignore=shutil.ignore_patterns("checkpoint*", "__pycache__", ".*"))
        seal(partial)
        shutil.rmtree(target, ignore_errors=True)
        patiently(lambda: partial.rename(target))
        flush(target.parent)


def model_damage(store: Path, space: Space) -> DamageError | None:
    """Whether the copy is still the model that gave a space's vectors."""
    folder = model_path(store, space.model_id)
    cure = f"Run 'unipoly-store embed --model {space.model_name}' (or its path) to copy it again, or restore a backup."
    found = _fault(folder)
    return DamageError(store, f"model {space.model_name}", found, cure) if found else None


def _fault(folder: Path) -> str | None:
    from unipoly.models.folder import CARD, CONFIG, WEIGHTS, model_id, read_card

    place = f"{folder.parent.name}/{folder.name}"
    for name, fault in faults(folder).items():
        return f"{place}/{name} {fault}"
    if recorded(folder).keys() >= {CARD, CONFIG, WEIGHTS}:
        return None
    try:  # Format 1 kept no checksums, but a model's id is a hash.
        read_card(folder)
        return None if model_id(folder) == folder.name else f"{place} has changed"
    except UnipolyError:
        return f"{place} cannot be read"
