"""Cross-validation of a recipe beside the baseline, and the final fit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from unipoly.heads.estimator import Estimates, HeadRecipe, Predictor
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.known.helped import HelpedEstimator, fit_helped
from unipoly.heads.validation.baseline import predict_baseline
from unipoly.heads.validation.parallel import run_fits
from unipoly.support.progress import Progress, silent

STRUCTURE, KNOWN = "structure", "known"
STORED_CAPTIONS, BARE_CAPTIONS = "stored captions", "captions from SMILES"


@dataclass(frozen=True)
class Problem:
    """Labelled rows, and how to learn from them."""

    recipe: HeadRecipe
    inputs: Inputs  # After ``with_known``, if helpers are to be used.
    targets: np.ndarray
    bare: Inputs | None = None  # For text features: the same polymers, captioned from their SMILES alone.

    def fit(self, rows: np.ndarray, curves: bool = True) -> Predictor:
        """Fit to these rows and nothing else. ``curves`` serve only polymers that are among them."""
        fit = partial(fit_helped, self.recipe) if "measured" in self.inputs.blocks else self.recipe.fit
        return fit(self.inputs.take(rows), self.targets[rows], curves)


@dataclass(frozen=True)
class FoldEstimates:
    """What was predicted for one test fold."""

    split: str
    number: int
    rows: np.ndarray
    estimates: dict[str, Estimates]  # By what the head was given: ``STRUCTURE``, ``KNOWN`` or a kind of caption.
    baseline: np.ndarray | None


def validate_and_fit(
    problem: Problem,
    splits: Mapping[str, list[np.ndarray]],
    *,
    baseline: bool = True,
    final: bool = True,
    progress: Progress = silent,
) -> tuple[Predictor | None, list[FoldEstimates]]:
    """Predict the test rows of each fold of each split from all other rows. With ``final``, also fit to all rows."""
    jobs: list[Callable[[], Any]] = [partial(problem.fit, np.arange(len(problem.targets)))] if final else []
    for split, tests in splits.items():
        jobs += [partial(_run_fold, problem, split, number, test, baseline) for number, test in enumerate(tests)]
    results = run_fits(jobs, len(problem.targets), progress)
    return (results[0], results[1:]) if final else (None, results)


def _run_fold(problem: Problem, split: str, number: int, test: np.ndarray, baseline: bool) -> FoldEstimates:
    train = np.setdiff1d(np.arange(len(problem.targets)), test)
    held_out = problem.inputs.take(test)
    predictor = problem.fit(train, curves=not set(held_out.smiles).isdisjoint(problem.inputs.smiles[train]))
    plain = predictor.plain if isinstance(predictor, HelpedEstimator) else predictor
    estimates = {KNOWN: predictor.predict(held_out)} if "measured" in held_out.blocks else {}
    if problem.bare is None:
        estimates[STRUCTURE] = plain.predict(held_out)
    else:
        estimates[STORED_CAPTIONS] = plain.predict(held_out)
        estimates[BARE_CAPTIONS] = plain.predict(problem.bare.take(test))
    from_bits = (
        predict_baseline(problem.recipe, problem.inputs.take(train), problem.targets[train], held_out)
        if baseline
        else None
    )
    return FoldEstimates(split, number, test, estimates, from_bits)
