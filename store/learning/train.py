"""Training a property head on stored features."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.heads.kinds.registry import DEFAULT_HEAD, SPLITS
from unipoly.support.progress import Progress, silent
from unipoly_store.learning import saved
from unipoly_store.learning.labels import read_labels
from unipoly_store.learning.parity import check_plot_path, save_parity_plot
from unipoly_store.learning.results import held_out_table, helper_names, score_table
from unipoly_store.storage.database import Database

if TYPE_CHECKING:
    from unipoly.heads.validation.folds import Problem

logger = logging.getLogger(__name__)


def train(
    store: Database,
    property: str,
    *,
    head: str = DEFAULT_HEAD,
    features: str | Sequence[str] | None = None,
    cv: int = 5,
    split: str = "random",
    seed: int = 0,
    where: str | None = None,
    use_known: str | Sequence[str] | None = None,
    snapshot: str | None = None,
    compare: bool = True,
    save: bool = True,
    plot: str | Path | None = None,
    device: str = "auto",
    progress: Progress = silent,
) -> pa.Table:
    """Cross-validate a head, fit it to all labels and save it in the store, where ``predict`` finds it.

    The first row scores the head on ``split``. With ``compare``, rows for the other split and for a Morgan baseline
    follow. ``coverage`` is the share of held-out values inside their 90% intervals. ``where`` picks measurements, and
    ``use_known`` names other properties that help where a polymer has them. A logarithmic property is scored as log10.
    """
    from unipoly.heads.estimator import HeadRecipe
    from unipoly.heads.validation.folds import validate_and_fit
    from unipoly_store.learning.problem import choose_helpers, read_problem, with_bare_captions, with_helpers

    recipe = HeadRecipe.checked(head, features, seed)
    if plot is not None:
        check_plot_path(Path(plot))
    state = store.read(snapshot)
    entry = state.find_property(property)
    labels = read_labels(state, entry, where)
    problem = read_problem(state, recipe, labels, where)
    splits = _splits(problem, split, cv, compare)
    helpers = choose_helpers(state, labels, use_known.split(",") if isinstance(use_known, str) else use_known or [])
    names = [helper.target.name for helper in helpers]
    problem, models = with_helpers(state, problem, labels, helpers, progress) if helpers else (problem, [])
    problem = with_bare_captions(state, problem, labels, device, progress)

    predictor, folds = validate_and_fit(problem, splits, baseline=compare, final=save, progress=progress)
    held_out = held_out_table(labels, folds, helper_names(names, problem.inputs.blocks["measured"]) if names else None)
    scores = score_table(labels.target, head, held_out)
    if predictor is not None:
        card = saved.HeadCard(
            property=entry.name,
            head=scores["head"][0].as_py(),
            features=list(recipe.features),
            descriptors=state.space.descriptor_names if "descriptors" in recipe.features else [],
            helpers=names,
            where=where,
            snapshot=snapshot,
            seed=seed,
            model_id=state.space.model_id,
            space=state.space.name,
            data_version=labels.version(),
            helper_versions=[helper.version() for helper in helpers],
            caption_version=saved.caption_version(state, labels, recipe.features),
            scales=saved.scales(state, [entry.name, *names]),
            scores=scores.to_pylist(),
        )
        _keep(
            store,
            card,
            saved.FittedHead(predictor, models, labels.ids, list(problem.inputs.smiles), labels.values),
            held_out,
        )
    if plot is not None:
        save_parity_plot(Path(plot), labels.target, held_out, scores)
    return scores


def _splits(problem: "Problem", first: str, folds: int, compare: bool) -> dict[str, list[np.ndarray]]:
    """The test rows of each fold of each split that is scored, the chosen split first."""
    from unipoly.labels.splits import make_folds

    rows = problem.recipe.unseen(problem.inputs)
    if first not in SPLITS:
        raise UnipolyError(f"There is no split '{first}'. Choose from {', '.join(SPLITS)}.")
    if not 2 <= folds <= len(rows):
        raise UnipolyError(f"{len(rows):,} polymers cannot be dealt into {folds} folds. Give --cv 2 to {len(rows)}.")
    names = dict.fromkeys([first, *SPLITS] if compare else [first])
    splits = {name: make_folds(name, problem.inputs, rows, folds, problem.recipe.seed) for name in names}
    if not splits[first]:
        raise UnipolyError("These polymers are too alike to hold out by cluster. Use --split random.")
    return {name: tests for name, tests in splits.items() if tests}


def _keep(store: Database, card: saved.HeadCard, fitted: saved.FittedHead, held_out: pa.Table) -> None:
    with store.write() as transaction:
        saved.save_head(transaction, card, fitted, held_out)
        predictions = transaction.state.dataset("predictions")
        outdated = predictions is not None and predictions.count_rows(pc.field("property") == card.property)
    logger.info("Saved the %s head for %s, fitted to %s polymers.", card.head, card.property, f"{len(fitted.ids):,}")
    if outdated:
        logger.warning(
            "The stored predictions of %s are from an earlier head. 'predict --all' redoes them.", card.property
        )
