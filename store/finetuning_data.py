"""Gathering what ``finetune`` and ``evaluate`` start from: a model, its recipe, and labelled polymers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from unipoly.captions.offline import offline_caption
from unipoly.chem.chain import Chain
from unipoly.embedding.embedder import resolve_model
from unipoly.embedding.stream import featurise_jobs
from unipoly.errors import UnipolyError
from unipoly.models.folder import read_config
from unipoly.progress import Progress
from unipoly.records import Facts
from unipoly.training.finetune import RECIPES, FinetuneRecipe
from unipoly.training.finetune_data import Dataset, Target
from unipoly.training.runs import override
from unipoly_store.learning.labels import read_labels, to_model_scale
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import stored_jobs


def choose_properties(state: State, names: str | Sequence[str]) -> list[Property]:
    """Look up properties given as a list or separated by commas."""
    listed = [name.strip() for name in (names.split(",") if isinstance(names, str) else names or ()) if name.strip()]
    if not listed:
        raise UnipolyError("No property was named. Give one or more as --property.")
    return list(dict.fromkeys(map(state.find_property, listed)))


def choose_start(state: State, model: str | Path | None, **settings: Any) -> tuple[Path, FinetuneRecipe]:
    """The folder of ``model`` or else of the store's, and its preset's recipe with the user's ``settings``."""
    folder = state.model_folder() if model is None else resolve_model(model)
    return folder, override(RECIPES[read_config(folder).preset], **settings)


def read_dataset(
    state: State, entries: Sequence[Property], where: str | None, workers: int | None, progress: Progress
) -> Dataset:
    """Featurise the polymers that have any of the properties, from their stored conformers and captions.

    They are ordered by id, so that a split does not depend on the order of the files.
    """
    labels = [read_labels(state, entry, where) for entry in entries]
    ids = sorted({polymer_id for one in labels for polymer_id in one.ids})
    records, bare_texts = [], []
    for record in featurise_jobs(list(stored_jobs(state, ids)), workers):
        records.append(record)
        bare_texts.append(offline_caption(Chain(record.smiles), Facts()))
        progress("Featurising", len(records), len(ids))
    targets = [Target(entry.name, entry.unit, entry.log, entry.possible) for entry in entries]
    values = np.column_stack([to_model_scale(one.property, one.aligned(ids)) for one in labels])
    return Dataset(records, targets, values, bare_texts)


def default_output(job: str, entries: Sequence[Property]) -> str:
    """A folder name such as ``finetuned-tg-tm``."""
    return "-".join([job, *(entry.name for entry in entries)])[:100]
