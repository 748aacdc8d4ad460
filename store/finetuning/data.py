"""Gathering what ``finetune`` and ``evaluate`` start from: a model, its recipe, and labelled polymers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from unipoly.captions.mixtures import polymer_caption
from unipoly.embedding.embedder import resolve_model
from unipoly.errors import UnipolyError
from unipoly.featurise.many import featurise_many
from unipoly.models.folder import read_config
from unipoly.records import Facts
from unipoly.support.progress import Progress
from unipoly.training.finetune.data import Dataset
from unipoly.training.finetune.loop import RECIPES, FinetuneRecipe
from unipoly.training.recipe import override
from unipoly_store.learning.labels import label_matrix, read_labels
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
    for record in featurise_many(list(stored_jobs(state, ids)), workers):
        records.append(record)
        bare_texts.append(polymer_caption(record.smiles, Facts()))
        progress("Featurising", len(records), len(ids))
    return Dataset(records, [one.target for one in labels], label_matrix(labels, ids), bare_texts)


def default_output(job: str, entries: Sequence[Property]) -> str:
    """A folder name such as ``finetuned-tg-tm``."""
    return "-".join([job, *(entry.name for entry in entries)])[:100]
