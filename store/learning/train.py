"""Training property heads on stored features."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.heads.kinds.registry import DEFAULT_HEAD, SCALES
from unipoly.support.names import listed
from unipoly.support.progress import Progress, silent
from unipoly_store.learning.keeping import check_name, keep_head
from unipoly_store.learning.parity import check_plot_path, save_parity_plot
from unipoly_store.learning.results import SCORES
from unipoly_store.learning.variables import Choice
from unipoly_store.storage.database import Database


def train(
    store: Database,
    property: str | Sequence[str] | None = None,
    *,
    all: bool = False,
    name: str | None = None,
    head: str = DEFAULT_HEAD,
    features: str | Sequence[str] | None = None,
    cv: int = 5,
    split: str = "random",
    seed: int = 0,
    where: str | None = None,
    conditions: Choice = "auto",
    use_known: str | Sequence[str] | None = None,
    scale: str = SCALES[0],
    keep_slips: bool = False,
    snapshot: str | None = None,
    compare: bool = True,
    save: bool = True,
    plot: str | Path | None = None,
    device: str = "auto",
    progress: Progress = silent,
) -> pa.Table:
    """Cross-validate a head for each property, fit it to all labels and save it, where ``predict`` finds it.

    With ``all``, or with no property, every one that has enough labels gets a head. A property's first row scores its
    head on ``split``. With ``compare``, rows for the other splits and for a Morgan baseline follow. ``coverage`` is the
    share of held-out values inside their 90% intervals. With ``cv=0`` nothing is scored, and the head is the same.

    ``where`` picks measurements, and ``use_known`` names other properties that help where a polymer has them. A
    training row is a polymer under one set of ``conditions``: "auto" for those that vary, "none", or their names.
    The labels decide between a "linear" and a "log" ``scale``, and any that look like slips are named and left out,
    unless ``keep_slips``. A head replaces the one with its ``name``, or with none the one trained in the same way.
    """
    from unipoly.heads.estimator import HeadRecipe
    from unipoly_store.learning.lessons import Course, Lesson

    names = listed(property)
    if all and names:
        raise UnipolyError("Give --property or --all, not both.")
    check_name(name, head)
    if plot is not None:
        check_plot_path(Path(plot))
    if not cv and (plot is not None or not save):
        raise UnipolyError("--cv 0 only fits and saves a head. --plot and --no-save need folds.")
    state = store.read(snapshot)
    recipe = HeadRecipe.checked(head, features, seed, state.space.subjects, state.space.model_name == "compact")
    choices = {
        "features": "" if features is None else ",".join(recipe.features),
        "where": " ".join((where or "").split()),
        "conditions": "" if listed(conditions) in ([], ["auto"]) else "conditions " + ",".join(listed(conditions)),
        "scale": "" if scale == SCALES[0] else scale,
    }
    course = Course(
        state,
        replace(recipe, scale=scale, keep_slips=keep_slips),
        *(where, conditions, listed(use_known), cv, split, compare, snapshot, device, progress),
    )
    scored = []
    for lesson in Lesson.planned(course, names):
        outcome = lesson.run(final=save)
        if save:
            card, fitted = lesson.saved_form(outcome, name, {key: text for key, text in choices.items() if text})
            keep_head(store, card, fitted, outcome.held_out)
        scored.append(outcome)
    if plot is not None:
        save_parity_plot(Path(plot), [(each.target, each.held_out, each.scores) for each in scored])
    return pa.concat_tables([SCORES.empty_table(), *(each.scores for each in scored)])
