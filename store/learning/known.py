"""Other properties as helpers, for ``--use-known``."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.heads.head import Problem
from unipoly.heads.known import helped
from unipoly.support.progress import Progress
from unipoly_store.learning.dataset import stored_inputs
from unipoly_store.learning.labels import Labels, read_labels
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)


def choose_helpers(state: State, labels: Labels, names: Sequence[str], among_several: bool) -> list[Labels]:
    """The labels of each named property that enough of the training polymers have.

    ``among_several`` properties that are trained together, each is helped by the others, and one may have no helper.
    """
    entries = list(dict.fromkeys(map(state.find_property, names)))
    target = labels.target.name
    if not among_several and any(entry.name == target for entry in entries):
        raise UnipolyError(f"{target} cannot help to predict itself. Take it out of --use-known.")
    offered = [read_labels(state, entry) for entry in entries if entry.name != target]
    overlaps = {helper.target.name: len(set(helper.ids) & set(labels.ids)) for helper in offered}
    if entries and not among_several and max(overlaps.values()) < helped.LEAST_OVERLAP:
        raise UnipolyError(
            f"--use-known needs {helped.LEAST_OVERLAP} polymers that have both {target} and a helper, and there are "
            f"{max(overlaps.values())}. Name other properties, or ingest more."
        )
    for name, overlap in overlaps.items():
        if overlap < helped.LEAST_OVERLAP:
            logger.warning("%s is not used: only %d polymers have both it and %s.", name, overlap, target)
    return [helper for helper in offered if overlaps[helper.target.name] >= helped.LEAST_OVERLAP]


def measured_values(helpers: Sequence[Labels], ids: Sequence[str | None]) -> np.ndarray:
    """What ``with_known`` takes: each polymer's value of each helper in its stored unit, or NaN. [ids, helpers]."""
    return np.column_stack([helper.aligned([(polymer_id, ()) for polymer_id in ids]) for helper in helpers])


def with_helpers(
    state: State, problem: Problem, labels: Labels, helpers: Sequence[Labels], progress: Progress
) -> tuple[Problem, list[helped.Helper]]:
    """Model each helper from structure, and add what is known of it to the problem."""
    models, recipe = [], problem.recipe
    for helper in helpers:
        key = "helper", helper.target.name, recipe.features, recipe.seed, recipe.keep_slips
        models.append(state.cached(key, partial(_model, state, problem, helper)))
        progress("Modelling helpers", len(models), len(helpers))
    problem = replace(problem, inputs=helped.with_known(problem.inputs, models, measured_values(helpers, labels.ids)))
    sound = problem.take(problem.vetted.kept)
    if columns := helped.determining_helpers(
        sound.inputs.blocks["measured"], problem.vetted.target.to_model_scale(sound.values)
    ):
        logger.warning(
            "%s is all but determined by %s. Scores with these helpers show that relation, not skill on new polymers.",
            labels.target.name,
            ", ".join(helpers[column].target.name for column in columns),
        )
    return problem, models


def _model(state: State, problem: Problem, helper: Labels) -> helped.Helper:
    inputs = stored_inputs(state, helper.ids, problem.recipe.features)
    return helped.Helper.of(problem.recipe, helper.target, inputs, helper.values)
