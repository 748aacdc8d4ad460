"""Cross-validation of a recipe beside the baseline, and the final fit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from unipoly.heads.head import Head, Prediction, Problem
from unipoly.heads.known.helped import HelpedEstimator
from unipoly.heads.validation.baseline import predict_baseline
from unipoly.heads.validation.parallel import run_fits
from unipoly.support.progress import Progress, silent

STRUCTURE, KNOWN = "structure", "known"
STORED_CAPTIONS, BARE_CAPTIONS = "stored captions", "captions from SMILES"


@dataclass(frozen=True)
class FoldEstimates:
    """What was predicted for one test fold."""

    split: str
    number: int
    rows: np.ndarray
    predictions: dict[str, Prediction]  # By what the head was given: ``STRUCTURE``, ``KNOWN`` or a kind of caption.
    baseline: np.ndarray | None  # In the stored unit.


def validate_and_fit(
    problem: Problem,
    splits: Mapping[str, list[np.ndarray]],
    *,
    baseline: bool = True,
    final: bool = True,
    progress: Progress = silent,
) -> tuple[Head | None, list[FoldEstimates]]:
    """Predict the test rows of each fold of each split from all other rows. With ``final``, also fit to all rows.

    Each fold chooses its own scale, and finds its own slips.
    """
    jobs: list[Callable[[], Any]] = [problem.fit] if final else []
    for split, tests in splits.items():
        jobs += [partial(_run_fold, problem, split, number, test, baseline) for number, test in enumerate(tests)]
    results = run_fits(jobs, len(problem.values), progress)
    return (results[0], results[1:]) if final else (None, results)


def _run_fold(problem: Problem, split: str, number: int, test: np.ndarray, baseline: bool) -> FoldEstimates:
    train, held_out = problem.take(np.delete(np.arange(len(problem.values)), test)), problem.inputs.take(test)
    head = train.fit(curves=not set(held_out.smiles).isdisjoint(train.inputs.smiles))
    plain = replace(head, predictor=head.predictor.plain) if isinstance(head.predictor, HelpedEstimator) else head
    predictions = {KNOWN: head.predict(held_out)} if "measured" in held_out.blocks else {}
    if problem.bare is None:
        predictions[STRUCTURE] = plain.predict(held_out)
    else:
        predictions[STORED_CAPTIONS] = plain.predict(held_out)
        predictions[BARE_CAPTIONS] = plain.predict(problem.bare.take(test))
    from_bits = None
    if baseline:
        kept = train.take(train.vetted.kept)
        on_scale = predict_baseline(problem.recipe, kept.inputs, head.target.to_model_scale(kept.values), held_out)
        from_bits = head.target.to_stored_unit(on_scale)
    return FoldEstimates(split, number, test, predictions, from_bits)
