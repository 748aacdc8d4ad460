"""The paper's tables and figures for a store's measurements."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa

from unipoly.support.progress import Progress, silent
from unipoly_store.learning.variables import Choice
from unipoly_store.storage.database import Database

logger = logging.getLogger(__name__)

PAGE = "evaluation.html"


def evaluate(
    store: Database,
    property: str | Sequence[str],
    output: str | Path | None = None,
    *,
    ablations: bool = False,
    cv: int = 5,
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
    """Give the paper's Table 1 for each property: each modality alone, all but text, and all five, cross-validated.

    ``ablations`` adds its Table 2. Every row is finetuned afresh on every fold, so this is a long job: ``resume`` goes
    on from the fits that were finished. The folder ``output``, by default ``evaluation-<properties>``, gets a CSV file
    for the tables and for each of Figs. 1, 2, 4 and 5, and ``evaluation.html`` with their plots. The other options are
    those of ``finetune``.
    """
    from unipoly.evaluation.job import run_evaluation
    from unipoly.evaluation.page import evaluation_page
    from unipoly.models.folder import model_id
    from unipoly.training.runs import Run
    from unipoly_store.export.tables import write_table
    from unipoly_store.finetuning.data import choose_properties, choose_start, default_output, read_dataset

    state = store.read(snapshot)
    entries = choose_properties(state, property)
    settings = {"epochs": epochs, "batch_size": batch_size, "learning_rate": learning_rate, "seed": seed}
    start, recipe = choose_start(state, model, **settings)
    run = Run(output or default_output("evaluation", entries), resume)
    dataset = read_dataset(state, entries, where, conditions, workers, progress)
    captions = (caption.as_py() for caption in state.table("polymers", ["caption"])["caption"])
    evaluation = run_evaluation(
        dataset, captions, start, recipe, run, ablations=ablations, cv=cv, device=device, progress=progress
    )

    run.result.mkdir(exist_ok=True)
    tables = {name: pa.Table.from_pylist(rows) for name, rows in asdict(evaluation).items()}
    for name, table in tables.items():
        write_table(table, run.result / f"{name}.csv")
    summary = f"Model {model_id(start)}, {cv} folds with seed {seed}, up to {recipe.epochs} epochs a fit."
    (run.result / PAGE).write_text(evaluation_page(evaluation, dataset.targets, summary), encoding="utf-8")
    logger.info("The plots are in %s, with their data beside them.", run.publish() / PAGE)
    return tables["scores"]
