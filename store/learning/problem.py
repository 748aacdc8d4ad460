"""Gathering what a head is trained on: labels, features, helpers, and captions written from SMILES alone."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unipoly.embedding.embedder import Embedder
from unipoly.embedding.stream import embed_records
from unipoly.errors import UnipolyError
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.names import TEXT_FEATURES
from unipoly.heads.known import helped
from unipoly.heads.validation.folds import Problem
from unipoly.labels.polymers import number_distinct
from unipoly.models.modalities import KNOWLEDGE, VECTORS
from unipoly.records import Facts
from unipoly.support.progress import Progress
from unipoly_store.learning.conditions import as_columns
from unipoly_store.learning.dataset import stored_inputs
from unipoly_store.learning.labels import Labels, helper_matrix, read_labels
from unipoly_store.learning.variables import warn_of_taught_vectors
from unipoly_store.schemas.properties import BUILTIN
from unipoly_store.storage.state import State
from unipoly_store.vectors.compute import store_embedder
from unipoly_store.vectors.rows import stored_jobs

logger = logging.getLogger(__name__)

LEAST_LABELS = 12


def read_problem(state: State, recipe: HeadRecipe, labels: Labels, where: str | None) -> Problem:
    """Read the labelled polymers' features, or say why nothing can be learned from them."""
    name, count = labels.target.name, len(labels.ids)
    if count < LEAST_LABELS:
        sets = ", or sets of their conditions," if labels.variables else ""
        fix = "Loosen --where, or ingest more." if where else "Ingest more measurements."
        raise UnipolyError(
            f"Training needs {LEAST_LABELS} polymers{sets} with a value of {name}, and there are {count}. {fix}"
        )
    if np.ptp(labels.values) == 0:
        raise UnipolyError(
            f"All {count:,} polymers have the same {name}, so there is nothing to learn. Check the data."
        )
    inputs = stored_inputs(state, labels.ids, list(dict.fromkeys([*recipe.features, "morgan"])))
    inputs = replace(inputs, conditions=as_columns([values for _, values in labels.samples], labels.variables))
    recipe = replace(recipe, conditions=labels.variables)
    if KNOWLEDGE in recipe.features and name in BUILTIN and name in state.space.subjects:  # Their units are fixed.
        recipe = replace(recipe, prior=state.space.subjects.index(name))
    if set(recipe.features) & set(VECTORS):
        warn_of_taught_vectors(state, name)
        recipe = replace(recipe, seen=_seen_by_model(state, labels, inputs))
    return Problem(recipe, inputs, labels.targets())


def choose_helpers(state: State, labels: Labels, names: Sequence[str]) -> list[Labels]:
    """The labels of each named property that enough of the training polymers have."""
    entries = list(dict.fromkeys(map(state.find_property, names)))
    target = labels.target.name
    if any(entry.name == target for entry in entries):
        raise UnipolyError(f"{target} cannot help to predict itself. Take it out of --use-known.")
    offered = [read_labels(state, entry) for entry in entries]
    overlaps = {helper.target.name: len(set(helper.ids) & set(labels.ids)) for helper in offered}
    if entries and max(overlaps.values()) < helped.LEAST_OVERLAP:
        raise UnipolyError(
            f"--use-known needs {helped.LEAST_OVERLAP} polymers that have both {target} and a helper, and there are "
            f"{max(overlaps.values())}. Name other properties, or ingest more."
        )
    for name, overlap in overlaps.items():
        if overlap < helped.LEAST_OVERLAP:
            logger.warning("%s is not used: only %d polymers have both it and %s.", name, overlap, target)
    return [helper for helper in offered if overlaps[helper.target.name] >= helped.LEAST_OVERLAP]


def with_helpers(
    state: State, problem: Problem, labels: Labels, helpers: Sequence[Labels], progress: Progress
) -> tuple[Problem, list[helped.Helper]]:
    """Model each helper from structure, and add what is known of it to the problem."""
    measured = helper_matrix(helpers, labels.ids)
    if columns := helped.determining_helpers(measured, problem.targets):
        logger.warning(
            "%s is all but determined by %s. Scores with these helpers show that relation, not skill on new polymers.",
            labels.target.name,
            ", ".join(helpers[column].target.name for column in columns),
        )
    models = []
    for helper in helpers:
        inputs = stored_inputs(state, helper.ids, problem.recipe.features)
        models.append(helped.Helper.of(replace(problem.recipe, conditions=()), inputs, helper.targets()))
        progress("Modelling helpers", len(models), len(helpers))
    return replace(problem, inputs=helped.with_known(problem.inputs, models, measured)), models


def with_bare_captions(state: State, problem: Problem, labels: Labels, device: str, progress: Progress) -> Problem:
    """For text features, add the polymers as a new candidate would be: captioned from SMILES alone.

    This is the one case in which training runs the model, and only for polymers whose stored caption says more.
    """
    from unipoly.captions.mixtures import polymer_caption
    from unipoly.featurise.many import featurise_many

    blocks = {name: problem.inputs.blocks[name].copy() for name in TEXT_FEATURES if name in problem.recipe.features}
    if not blocks:
        return problem
    jobs = {}
    polymers, firsts = number_distinct(problem.inputs.smiles)
    for row, job in zip(firsts, stored_jobs(state, [labels.ids[row] for row in firsts]), strict=True):
        if (caption := polymer_caption(job.smiles, Facts())) != job.caption:
            jobs[row] = replace(job, caption=caption)
    if jobs:
        rows, done = list(jobs), 0
        for records, vectors in embed_records(featurise_many(list(jobs.values())), store_embedder(state, device)):
            for name, block in blocks.items():
                block[rows[done : done + len(records)]] = vectors[name]
            done += len(records)
            progress("Captioning from SMILES", done, len(rows))
    return replace(
        problem, bare=problem.inputs.with_blocks({name: each[firsts[polymers]] for name, each in blocks.items()})
    )


def _seen_by_model(state: State, labels: Labels, inputs: Inputs) -> frozenset[str]:
    """The training polymers whose labels a finetuned model saw. They are trained on, but never held out."""
    trained_on = Embedder(state.model_folder()).trained_on
    if not trained_on:
        return frozenset()
    keys = state.rows("polymers", labels.ids, ["key"])["key"].to_pylist()
    seen = frozenset(smiles for smiles, key in zip(inputs.smiles, keys, strict=True) if {smiles, key} & trained_on)
    if sum(smiles not in seen for smiles in inputs.smiles) < LEAST_LABELS:
        raise UnipolyError(
            f"The store's model was finetuned on {len(seen):,} of these {len(set(keys)):,} polymers, which leaves "
            "too few to score on. Use --features descriptors,counts, or predict with --model."
        )
    if seen:
        logger.warning("The store's model was finetuned on %d of these polymers, so they are not scored.", len(seen))
    return seen
