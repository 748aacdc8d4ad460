"""Training the encoders, the fusion and a head end to end on a store's measurements."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa

from unipoly.support.progress import Progress, silent
from unipoly_store.learning.variables import Choice
from unipoly_store.storage.database import Database

logger = logging.getLogger(__name__)


def finetune(
    store: Database,
    property: str | Sequence[str],
    output: str | Path | None = None,
    *,
    model: str | Path | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    seed: int = 0,
    where: str | None = None,
    conditions: Choice = "auto",
    snapshot: str | None = None,
    resume: bool = False,
    device: str = "auto",
    workers: int | None = None,
    progress: Progress = silent,
) -> pa.Table:
    """Finetune ``model``, or else the store's, on one or more properties, for ``predict`` and ``embed`` to use.

    The store is not changed. The folder ``output`` must be new or empty, and defaults to ``finetuned-<properties>``.
    Until the job ends its work lies in ``<output>.partial``, from which ``resume`` goes on. The model's preset sets
    the other defaults.

    Gives each property's scores on a test set of a tenth of its polymers, which neither training, early stopping nor
    the intervals saw. The ``_from_smiles`` scores and ``coverage`` use captions written from the SMILES alone, as a
    new candidate's is. A logarithmic property is learned and scored as log10. ``conditions`` is as in ``train``.
    """
    from unipoly.training.finetune.job import run_finetuning
    from unipoly.training.runs import Run
    from unipoly_store.finetuning.data import choose_properties, choose_start, default_output, read_dataset

    state = store.read(snapshot)
    entries = choose_properties(state, property)
    settings = {"epochs": epochs, "batch_size": batch_size, "learning_rate": learning_rate, "seed": seed}
    start, recipe = choose_start(state, model, **settings)
    run = Run(output or default_output("finetuned", entries), resume)
    dataset = read_dataset(state, entries, where, conditions, workers, progress)
    scores = run_finetuning(dataset, start, recipe, run, device, progress)
    logger.info("Wrote the model to %s. Give it as --model to predict or embed.", run.output)
    return pa.Table.from_pylist([asdict(row) | {"model": str(run.output)} for row in scores])
