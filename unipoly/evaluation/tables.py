"""The rows of the paper's Tables 1 and 2 and of its Fig. 5, from the results of the folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unipoly.evaluation.folds import FoldResult
from unipoly.evaluation.variants import ABLATIONS, Variant
from unipoly.labels.scores import Scores, score
from unipoly.labels.target import Target


@dataclass(frozen=True)
class ModelScore:
    """Means and standard deviations over the folds. ``r2_change`` is from the model with all five modalities."""

    property: str
    table: int
    model: str
    n: int
    r2: float | None
    r2_std: float | None
    mae: float
    mae_std: float
    rmse: float
    rmse_std: float
    unit: str | None  # Of the errors.
    r2_change: float | None


@dataclass(frozen=True)
class ModalityWeight:
    """A modality's pooling weight: its mean over the held-out polymers, and its standard deviation over the folds."""

    property: str
    modality: str
    weight: float
    weight_std: float


def model_score(
    target: Target, variant: Variant, labels: np.ndarray, results: Sequence[FoldResult], full: Sequence[FoldResult]
) -> ModelScore:
    """Score one variant. ``results`` and ``full``, those of the complete model, hold no empty fold."""
    overall, reference = _score(labels, results), _score(labels, full)
    errors = np.array([(fold.mae, fold.rmse) for fold in (_score(labels, [result]) for result in results)])
    (mae, rmse), (mae_std, rmse_std) = errors.mean(axis=0).tolist(), errors.std(axis=0).tolist()
    change = None if overall.r2 is None or reference.r2 is None else overall.r2 - reference.r2
    return ModelScore(
        property=target.name,
        table=2 if variant in ABLATIONS else 1,
        model=variant.name,
        n=overall.n,
        r2=overall.r2,
        r2_std=overall.r2_std,
        mae=mae,
        mae_std=mae_std,
        rmse=rmse,
        rmse_std=rmse_std,
        unit=target.error_unit,
        r2_change=change,
    )


def modality_weights(property: str, modalities: Sequence[str], results: Sequence[FoldResult]) -> list[ModalityWeight]:
    """Average the pooling weights of the complete model."""
    means = np.concatenate([result.weights for result in results]).mean(axis=0).tolist()
    spreads = np.std([np.mean(result.weights, axis=0) for result in results], axis=0).tolist()
    return [ModalityWeight(property, *row) for row in zip(modalities, means, spreads, strict=True)]


def _score(labels: np.ndarray, results: Sequence[FoldResult]) -> Scores:
    rows = np.concatenate([result.rows for result in results])
    folds = np.repeat(np.arange(len(results)), [len(result.rows) for result in results])
    return score(labels[rows], np.concatenate([result.predicted for result in results]), folds)
