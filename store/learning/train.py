"""Training a property head on stored features."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.heads.kinds.registry import DEFAULT_HEAD
from unipoly.labels.conditions import optional_molecules
from unipoly.support.progress import Progress, silent
from unipoly_store.learning import saved
from unipoly_store.learning.conditions import in_words
from unipoly_store.learning.labels import read_labels
from unipoly_store.learning.parity import check_plot_path, save_parity_plot
from unipoly_store.learning.results import held_out_table, helper_names, no_scores, score_table
from unipoly_store.learning.variables import Choice, choose_variables, describe_labels
from unipoly_store.schemas.heads import SPLITS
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
    conditions: Choice = "auto",
    use_known: str | Sequence[str] | None = None,
    snapshot: str | None = None,
    compare: bool = True,
    save: bool = True,
    plot: str | Path | None = None,
    device: str = "auto",
    progress: Progress = silent,
) -> pa.Table:
    """Cross-validate a head, fit it to all labels and save it in the store, where ``predict`` finds it.

    The first row scores the head on ``split``. With ``compare``, rows for the other splits and for a Morgan baseline
    follow. ``coverage`` is the share of held-out values inside their 90% intervals. ``where`` picks measurements, and
    ``use_known`` names other properties that help where a polymer has them. A logarithmic property is scored as log10.
    With ``cv=0`` nothing is scored, and the head and its intervals come out the same.

    A training row is a polymer under one set of ``conditions``: "auto" for those that vary, "none", or their names.
    """
    from unipoly.heads.estimator import HeadRecipe
    from unipoly.heads.validation.folds import validate_and_fit
    from unipoly_store.learning.problem import choose_helpers, read_problem, with_bare_captions, with_helpers

    if plot is not None:
        check_plot_path(Path(plot))
    if not cv and (plot is not None or not save):
        raise UnipolyError("--cv 0 only fits and saves a head. --plot and --no-save need folds.")
    state = store.read(snapshot)
    entry = state.find_property(property)
    recipe = HeadRecipe.checked(head, features, seed, state.space.subjects, state.space.model_name == "compact")
    labels = read_labels(state, entry, where, choose_variables(state, [entry], where, conditions))
    describe_labels(state, labels)
    problem = read_problem(state, recipe, labels, where)
    splits = _splits(problem, split, cv, compare) if cv else {}
    helpers = choose_helpers(state, labels, use_known.split(",") if isinstance(use_known, str) else use_known or [])
    names = [helper.target.name for helper in helpers]
    problem, models = with_helpers(state, problem, labels, helpers, progress) if helpers else (problem, [])
    problem = with_bare_captions(state, problem, labels, device, progress)

    predictor, folds = validate_and_fit(problem, splits, baseline=compare, final=save, progress=progress)
    held_out = held_out_table(labels, folds, helper_names(names, problem.inputs.blocks["measured"]) if names else None)
    scores = score_table(labels.target, head, held_out) if cv else no_scores(labels.target, head, bool(names))
    if predictor is not None:
        card = saved.HeadCard(
            property=entry.name,
            head=scores["head"][0].as_py(),
            features=list(recipe.features),
            descriptors=state.space.descriptor_names if "descriptors" in recipe.features else [],
            helpers=names,
            conditions=[asdict(variable) for variable in labels.variables],
            optional=optional_molecules(labels.variables, problem.inputs.conditions),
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
        in_rows = [in_words(values, labels.variables) for _, values in labels.samples] if labels.variables else None
        _keep(
            store,
            card,
            saved.FittedHead(predictor, models, labels.ids, list(problem.inputs.smiles), labels.values, in_rows),
            held_out,
        )
    if plot is not None:
        save_parity_plot(Path(plot), labels.target, held_out, scores)
    return scores


def _splits(problem: "Problem", first: str, folds: int, compare: bool) -> dict[str, list[np.ndarray]]:
    """The test rows of each fold of each split that is scored, the chosen split first."""
    from unipoly.labels.splits import FEWEST_POLYMERS, make_folds

    if first not in SPLITS:
        raise UnipolyError(f"There is no split '{first}'. Choose from {', '.join(SPLITS)}.")
    rows, names = problem.recipe.unseen(problem.inputs), list(dict.fromkeys([first, *SPLITS] if compare else [first]))
    count, things = len(set(problem.inputs.smiles[rows])), "polymers"
    if count < FEWEST_POLYMERS and first == SPLITS[0]:
        logger.warning("With %d polymers, the scores are for new conditions of those, not for new polymers.", count)
        count, things, names = len(rows), "rows", ["conditions"]
    if not 2 <= folds <= count:
        raise UnipolyError(f"{count:,} {things} cannot be dealt into {folds} folds. Give --cv 2 to {count}.")
    splits = {name: make_folds(name, problem.inputs, rows, folds, problem.recipe.seed) for name in names}
    if not splits[names[0]]:
        cause = "hold too few sets of several units" if first == "components" else "are too few or too alike"
        raise UnipolyError(f"These polymers {cause} to hold out by {first}. Use --split random, or a lower --cv.")
    return {name: tests for name, tests in splits.items() if tests}


def _keep(store: Database, card: saved.HeadCard, fitted: saved.FittedHead, held_out: pa.Table) -> None:
    with store.write() as transaction:
        saved.save_head(transaction, card, fitted, held_out)
        outdated = card.property in transaction.state.properties_in("predictions")
        transaction.delete("predictions", pc.field("property") == card.property)
    polymers = f"{len(set(fitted.ids)):,}"
    logger.info("Saved the %s head for %s, fitted to %s polymers.", card.head, card.property, polymers)
    if outdated:
        logger.info(
            "The earlier head's predictions of %s are withdrawn. 'predict --all' makes new ones.", card.property
        )
