"""Scores of held-out predictions."""

from dataclasses import dataclass

import numpy as np

SMALLEST_SCORED_FOLD = 20


@dataclass(frozen=True)
class Scores:
    """How good predictions were. R² is None when the labels do not vary."""

    n: int
    r2: float | None
    r2_std: float | None  # Over folds.
    mae: float
    rmse: float


def r_squared(targets: np.ndarray, predictions: np.ndarray) -> float | None:
    """The coefficient of determination."""
    return float(1 - np.mean((targets - predictions) ** 2) / targets.var()) if np.ptp(targets) > 0 else None


def score(targets: np.ndarray, predictions: np.ndarray, folds: np.ndarray) -> Scores:
    """Score predictions, given the fold in which each was made.

    R² is the mean over folds, as papers give it. If a fold has under 20 polymers its R² means little, so all
    predictions are then scored together. MAE and RMSE are always over all predictions.
    """
    members = [folds == fold for fold in np.unique(folds)]
    by_fold = [r_squared(targets[rows], predictions[rows]) for rows in members]
    defined = [value for value in by_fold if value is not None]
    large = len(defined) == len(members) and min(rows.sum() for rows in members) >= SMALLEST_SCORED_FOLD
    errors = predictions - targets
    return Scores(
        n=len(targets),
        r2=float(np.mean(defined)) if large else r_squared(targets, predictions),
        r2_std=float(np.std(defined)) if len(defined) > 1 else None,
        mae=float(np.abs(errors).mean()),
        rmse=float(np.sqrt(np.mean(errors**2))),
    )
