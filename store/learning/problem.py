"""Gathering what a head is trained on: labels, features, and captions written from SMILES alone."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unipoly.embedding.embedder import Embedder
from unipoly.embedding.stream import embed_records
from unipoly.errors import UnipolyError
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features.inputs import SOURCE, Inputs
from unipoly.heads.features.names import TEXT_FEATURES
from unipoly.heads.head import Problem
from unipoly.heads.kinds.registry import DEFAULT_HEAD
from unipoly.heads.vetting.slips import may_hold_slips
from unipoly.labels.polymers import number_distinct
from unipoly.models.modalities import KNOWLEDGE, VECTORS
from unipoly.records import Facts
from unipoly.support.progress import Progress
from unipoly_store.learning.conditions import as_columns
from unipoly_store.learning.dataset import stored_inputs
from unipoly_store.learning.labels import Labels, read_labels, target_of
from unipoly_store.learning.slips import Slip, describe_slips
from unipoly_store.learning.variables import choose_variables
from unipoly_store.schemas.properties import BUILTIN
from unipoly_store.storage.state import State
from unipoly_store.vectors.compute import store_embedder
from unipoly_store.vectors.rows import stored_jobs
from unipoly_store.views.connection import connect

logger = logging.getLogger(__name__)

LEAST_LABELS = 12
_NOTES = ", ".join(f"conditions::JSON->>'{key}'" for key in ("doi", "reference", "ref", "citation", "source"))
_ORIGINS = f"""
SELECT polymer_id, arg_min(coalesce({_NOTES}, source_id::VARCHAR), (source_id, source_row))
FROM stored_reports WHERE property = ? GROUP BY polymer_id
"""


class SharedFeatures:
    """The stored features of some polymers, read once for all the properties that they have."""

    def __init__(self, state: State, recipe: HeadRecipe, ids: Sequence[str]) -> None:
        self._row_of = {polymer_id: row for row, polymer_id in enumerate(dict.fromkeys(ids))}
        self._inputs = stored_inputs(state, list(self._row_of), list(dict.fromkeys([*recipe.features, "morgan"])))

    def __call__(self, ids: Sequence[str]) -> Inputs:
        is_all = list(ids) == list(self._row_of)
        return self._inputs if is_all else self._inputs.take(np.array([self._row_of[each] for each in ids]))


def too_little(labels: Labels, where: str | None) -> str | None:
    """Why nothing can be learned from these labels, if so."""
    name, count = labels.target.name, len(labels.ids)
    if count < LEAST_LABELS:
        sets = ", or sets of their conditions," if labels.variables else ""
        fix = "Loosen --where, or ingest more." if where else "Ingest more measurements."
        return f"Training needs {LEAST_LABELS} polymers{sets} with a value of {name}, and there are {count}. {fix}"
    if np.ptp(labels.values) == 0:
        return f"All {count:,} polymers have the same {name}, so there is nothing to learn. Check the data."
    return None


def read_problem(state: State, recipe: HeadRecipe, labels: Labels, features: SharedFeatures) -> Problem:
    """Put the labels beside their polymers' features and conditions."""
    name, problem = labels.target.name, _plain_problem(recipe, labels, features)
    recipe, inputs = problem.recipe, problem.inputs
    if (sources := source_numbers(state, labels)).any():
        inputs = inputs.with_blocks({SOURCE: sources[:, None]})
    recipe = replace(recipe, between_labs=state.catalog.properties[name].between_labs)
    if KNOWLEDGE in recipe.features and name in BUILTIN and name in state.space.subjects:  # Their units are fixed.
        recipe = replace(recipe, prior=state.space.subjects.index(name))
    if set(recipe.features) & set(VECTORS):
        recipe = replace(recipe, seen=_seen_by_model(state, labels, inputs))
    return replace(problem, recipe=recipe, inputs=inputs)


def source_numbers(state: State, labels: Labels) -> np.ndarray:
    """Number the first paper that gave each label's polymer a value, or else the first file."""
    with connect(state, "property_stats") as connection:
        origin_of = dict(connection.execute(_ORIGINS, [labels.target.name]).fetchall())
    return number_distinct(map(origin_of.get, labels.ids))[0]


def likely_slips(state: State) -> list[Slip]:
    """The labels of every property that a default ``train`` would leave out."""
    recipe = HeadRecipe.checked(DEFAULT_HEAD, None, 0, state.space.subjects, is_shipped=True)
    values = state.table("reports", ["property", "value"]).group_by("property").aggregate([("value", "list")])
    offered = {
        name: np.array(each, float)
        for name, each in zip(values["property"].to_pylist(), values["value_list"].to_pylist(), strict=True)
    }
    entries = [state.catalog.properties[name] for name in sorted(offered) if len(offered[name]) >= LEAST_LABELS]
    entries = [entry for entry in entries if may_hold_slips(target_of(entry), offered[entry.name])]
    every = (read_labels(state, entry, None, choose_variables(state, [entry], None, "auto")) for entry in entries)
    doubtful = [each for each in every if not too_little(each, None) and may_hold_slips(each.target, each.values)]
    if not doubtful:
        return []
    features, slips = SharedFeatures(state, recipe, [polymer_id for each in doubtful for polymer_id in each.ids]), []
    for labels in doubtful:
        slips += describe_slips(state, labels, _plain_problem(recipe, labels, features).vetted)
    return slips


def _plain_problem(recipe: HeadRecipe, labels: Labels, features: SharedFeatures) -> Problem:
    conditions = as_columns([values for _, values in labels.samples], labels.variables)
    inputs = replace(features(labels.ids), conditions=conditions)
    return Problem(replace(recipe, conditions=labels.variables), labels.target, inputs, labels.values)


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
