"""The splits that ``train`` scores."""

import logging

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.heads.head import Problem
from unipoly.labels.splits import FEWEST_POLYMERS, make_folds
from unipoly_store.schemas.heads import SPLITS

logger = logging.getLogger(__name__)


def folds_by_split(problem: Problem, first: str, folds: int, compare: bool) -> dict[str, list[np.ndarray]]:
    """The test rows of each fold of each split that is scored, the chosen split first. None for no ``folds``."""
    if first not in SPLITS:
        raise UnipolyError(f"There is no split '{first}'. Choose from {', '.join(SPLITS)}.")
    if not folds:
        return {}
    rows, names = problem.recipe.unseen(problem.inputs), list(dict.fromkeys([first, *SPLITS] if compare else [first]))
    count, things = len(set(problem.inputs.smiles[rows])), "polymers"
    if count < FEWEST_POLYMERS and first == SPLITS[0]:
        logger.warning(
            "With under %d polymers, the scores are for new conditions of those, not for new polymers.", FEWEST_POLYMERS
        )
        count, things, names = len(rows), "rows", ["conditions"]
    if count == 1:
        raise UnipolyError(f"One polymer cannot be held out by {first}. Leave out --split.")
    if not 2 <= folds <= count:
        raise UnipolyError(f"{count:,} {things} cannot be dealt into {folds} folds. Give --cv 2 to {count}.")
    splits = {name: make_folds(name, problem.inputs, rows, folds, problem.recipe.seed) for name in names}
    if not splits[names[0]] and first == SPLITS[0]:
        raise UnipolyError(
            "A fold would leave too few labels to train on. Give a higher --cv, or --cv 0 for no scores."
        )
    if not splits[names[0]]:
        cause = "hold too few sets of several units" if first == "components" else "are too few or too alike"
        raise UnipolyError(f"These polymers {cause} to hold out by {first}. Use --split random, or a lower --cv.")
    return {name: tests for name, tests in splits.items() if tests}
