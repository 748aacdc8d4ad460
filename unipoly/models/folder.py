"""A model folder, read without torch: its config, weights, card and teachers."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from unipoly.errors import UnipolyError
from unipoly.models.config import ModelConfig

CONFIG, WEIGHTS, CARD = "config.json", "model.safetensors", "card.json"
TEACHERS = "teachers.safetensors"  # The first release's models have none.


@dataclass(frozen=True)
class ModelCard:
    """How a model's weights came about."""

    steps: int  # Optimiser steps taken. A model with none is never used for stored vectors.
    history: dict[str, Any] = field(default_factory=dict)  # Settings and scores, by the job's name.
    trained_on: list[str] = field(default_factory=list)  # Canonical SMILES of the polymers whose labels it saw.


def read_config(folder: Path) -> ModelConfig:
    try:
        return replace(ModelConfig.from_json(json.loads((folder / CONFIG).read_bytes())), folder=folder)
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise not_a_model(folder, CONFIG) from error


def read_card(folder: Path) -> ModelCard:
    try:
        return ModelCard(**json.loads((folder / CARD).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise not_a_model(folder, CARD) from error


def model_id(folder: Path) -> str:
    """Return the preset's name and a hash of the weights and the config, which holds the featurisation settings."""
    digest = hashlib.sha256()
    for name in (CONFIG, WEIGHTS, *[TEACHERS] * (folder / TEACHERS).exists()):
        try:
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise not_a_model(folder, name) from error
    return f"{read_config(folder).preset}-{digest.hexdigest()[:12]}"


def not_a_model(folder: Path, name: str) -> UnipolyError:
    return UnipolyError(f"{folder} has no readable {name}. Give a folder written by pretrain or finetune.")
