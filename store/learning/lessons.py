"""One run of ``train``: what all its properties share, and the steps for each."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.head import Head, Problem
from unipoly.heads.known.helped import Helper
from unipoly.heads.validation.folds import validate_and_fit
from unipoly.labels.conditions import optional_molecules
from unipoly.labels.target import Target
from unipoly.support.progress import Progress
from unipoly_store.learning import saved
from unipoly_store.learning.conditions import in_words
from unipoly_store.learning.folds import folds_by_split
from unipoly_store.learning.known import choose_helpers, with_helpers
from unipoly_store.learning.labels import Labels, read_labels
from unipoly_store.learning.problem import LEAST_LABELS, SharedFeatures, read_problem, too_little, with_bare_captions
from unipoly_store.learning.results import held_out_table, helper_names, no_scores, score_table
from unipoly_store.learning.slips import Slip, describe_slips, warn_of_slips
from unipoly_store.learning.variables import Choice, choose_variables, describe_labels
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Course:
    """The options of ``train`` that hold for every property."""

    state: State
    recipe: HeadRecipe
    where: str | None
    conditions: Choice
    use_known: list[str]
    cv: int
    split: str
    compare: bool
    snapshot: str | None
    device: str
    progress: Progress


class Outcome(NamedTuple):
    """What came of one lesson."""

    target: Target
    head: Head | None
    held_out: pa.Table
    scores: pa.Table


@dataclass(frozen=True)
class Lesson:
    """One property, ready to be learned."""

    course: Course
    labels: Labels
    problem: Problem
    splits: dict[str, list[np.ndarray]]
    helpers: list[Labels]
    models: list[Helper]
    slips: list[Slip]

    @classmethod
    def planned(cls, course: Course, names: Sequence[str]) -> Iterator[Self]:
        """A lesson for each name. With none, for each property that can be learned; the others are named."""
        state, several = course.state, len(names) != 1
        wanted = _read_all(course, names)
        features = SharedFeatures(state, course.recipe, [polymer_id for each in wanted for polymer_id in each.ids])
        planned = 0
        for labels in wanted:
            describe_labels(state, labels)
            try:
                problem = read_problem(state, course.recipe, labels, features)
                problem.check()
                splits = folds_by_split(problem, course.split, course.cv, course.compare)
            except UnipolyError as error:
                if names or (labels is wanted[-1] and not planned):
                    raise
                logger.warning("%s is left out. %s", labels.target.name, error)
                continue
            helpers = choose_helpers(state, labels, course.use_known, several)
            problem, models = (
                with_helpers(state, problem, labels, helpers, course.progress) if helpers else (problem, [])
            )
            problem = with_bare_captions(state, problem, labels, course.device, course.progress)
            planned += 1
            yield cls(course, labels, problem, splits, helpers, models, describe_slips(state, labels, problem.vetted))

    def run(self, final: bool) -> Outcome:
        """Score the head, and with ``final`` also fit it to all labels."""
        course, problem, target = self.course, self.problem, self.problem.vetted.target
        warn_of_slips(self.slips)
        if target.log and not problem.target.log:
            logger.info("%s is learned and scored as log10. Predictions are in its own unit.", target.name)

        def progress(_: str, done: int, total: int | None) -> None:
            course.progress(f"Training {target.name}", done, total)

        head, folds = validate_and_fit(problem, self.splits, baseline=course.compare, final=final, progress=progress)
        names = [helper.target.name for helper in self.helpers]
        present = helper_names(names, problem.inputs.blocks["measured"]) if names else None
        held_out = held_out_table(self.labels, folds, present, problem.vetted.slips)
        if folds:
            scores = score_table(target, problem.recipe.head, held_out)
        else:
            scores = no_scores(target, problem.recipe.head, bool(names), bool(head and head.predictor.has_skill))
        _warn_of_no_skill(scores)
        return Outcome(target, head, held_out, scores)

    def saved_form(
        self, outcome: Outcome, name: str | None, choices: dict[str, str]
    ) -> tuple[saved.HeadCard, saved.FittedHead]:
        """The card and the arrays of the final fit. Without a ``name``, the card has none yet."""
        assert outcome.head
        state, labels, recipe, kept = self.course.state, self.labels, self.problem.recipe, self.problem.vetted.kept
        names, first = [helper.target.name for helper in self.helpers], outcome.scores.to_pylist()[0]
        ids = [labels.ids[row] for row in kept]
        card = saved.HeadCard(
            property=labels.target.name,
            head=name or "",
            kind=first["head"],
            choices=None if name else choices,
            features=list(recipe.features),
            descriptors=state.space.descriptor_names if "descriptors" in recipe.features else [],
            helpers=names,
            conditions=[asdict(variable) for variable in labels.variables],
            optional=optional_molecules(labels.variables, self.problem.inputs.conditions),
            where=self.course.where,
            snapshot=self.course.snapshot,
            seed=recipe.seed,
            model_id=state.space.model_id,
            space=state.space.name,
            data_version=labels.version(),
            helper_versions=[helper.version() for helper in self.helpers],
            caption_version=saved.caption_version(state, labels, recipe.features),
            scales=saved.scales(state, [labels.target.name, *names]),
            scores=outcome.scores.to_pylist(),
            polymers=len(set(labels.ids)),
            rows=len(labels.ids),
            has_skill=first["skill"] == saved.skill_in_words(True),
            slips=[slip._asdict() for slip in self.slips],
        )
        words = [in_words(labels.samples[row][1], labels.variables) for row in kept] if labels.variables else None
        smiles = list(self.problem.inputs.smiles[kept])
        return card, saved.FittedHead(
            outcome.head.predictor, self.models, ids, smiles, labels.values[kept], outcome.target, words
        )


def _read_all(course: Course, names: Sequence[str]) -> list[Labels]:
    """Every named property's labels, so that a mistake shows before any training."""
    state, found, short, unread = course.state, [], [], {}
    for entry in dict.fromkeys(map(state.find_property, names or sorted(state.properties_in("reports")))):
        try:
            variables = choose_variables(state, [entry], course.where, course.conditions)
            labels = read_labels(state, entry, course.where, variables)
        except UnipolyError as error:  # A condition or a unit may suit some properties only.
            if names:
                raise
            unread[entry.name] = error
            continue
        if not (reason := too_little(labels, course.where)):
            found.append(labels)
        elif names:
            raise UnipolyError(reason)
        else:
            short.append(f"{entry.name} ({len(labels.ids)})")
    if unread and not found:
        raise next(iter(unread.values()))
    for name, refusal in unread.items():
        logger.warning("%s is left out. %s", name, refusal)
    if not found:
        counted = f" It has {', '.join(short)}." * bool(short)
        raise UnipolyError(f"No property of the store has {LEAST_LABELS} labels that vary.{counted} Ingest more.")
    if short:
        logger.info("Left out, with under %d labels or one value for all: %s.", LEAST_LABELS, ", ".join(short))
    return found


def _warn_of_no_skill(scores: pa.Table) -> None:
    first, *others = scores.to_pylist()
    lacking = [row["split"] for row in others if row["inputs"] == first["inputs"] and row["skill"] != first["skill"]]
    if first["skill"] != saved.skill_in_words(True):
        logger.warning(saved.NO_SKILL, first["property"])
    elif "cluster" in lacking:
        logger.info("For new families, predictions of %s are no better than its mean.", first["property"])
