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
from unipoly.support.names import listed
from unipoly.support.progress import Progress
from unipoly.training.finetune.data import Dataset
from unipoly.training.finetune.loop import RECIPES, FinetuneRecipe
from unipoly.training.recipe import override
from unipoly_store.learning.conditions import as_columns
from unipoly_store.learning.labels import label_matrix, read_labels
from unipoly_store.learning.variables import Choice, choose_variables, describe_labels
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import stored_jobs


def choose_properties(state: State, names: str | Sequence[str]) -> list[Property]:
    """Look up properties given as a list or separated by commas."""
    if not listed(names):
        raise UnipolyError("No property was named. Give one or more as --property.")
    return list(dict.fromkeys(map(state.find_property, listed(names))))


def choose_start(state: State, model: str | Path | None, **settings: Any) -> tuple[Path, FinetuneRecipe]:
    """The folder of ``model`` or else of the store's, and its preset's recipe with the user's ``settings``."""
    folder = state.model_folder() if model is None else resolve_model(model)
    return folder, override(RECIPES[read_config(folder).preset], **settings)


def read_dataset(
    state: State,
    entries: Sequence[Property],
    where: str | None,
    conditions: Choice,
    workers: int | None,
    progress: Progress,
) -> Dataset:
    """Featurise the polymers that have any of the properties, from their stored conformers and captions.

    Rows are ordered by id, so that a split does not depend on the order of the files.
    """
    variables = choose_variables(state, entries, where, conditions)
    labels = [read_labels(state, entry, where, variables) for entry in entries]
    for one in labels:
        describe_labels(state, one)
    samples = sorted({sample for one in labels for sample in one.samples}, key=lambda each: (each[0], repr(each[1])))
    ids = list(dict.fromkeys(polymer_id for polymer_id, _ in samples))
    records, bare_texts = {}, {}
    for polymer_id, record in zip(ids, featurise_many(stored_jobs(state, ids), workers), strict=True):
        records[polymer_id], bare_texts[polymer_id] = record, polymer_caption(record.smiles, Facts())
        progress("Featurising", len(records), len(ids))
    return Dataset(
        [records[polymer_id] for polymer_id, _ in samples],
        [one.target for one in labels],
        label_matrix(labels, samples),
        [bare_texts[polymer_id] for polymer_id, _ in samples],
        variables,
        as_columns([values for _, values in samples], variables),
    )


def default_output(job: str, entries: Sequence[Property]) -> str:
    """A folder name such as ``finetuned-tg-tm``."""
    return "-".join([job, *(entry.name for entry in entries)])[:100]
