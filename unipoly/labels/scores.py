"""Scores of held-out predictions."""

from dataclasses import dataclass

import numpy as np

SMALLEST_SCORED_FOLD = 20
INNER_MARGIN = 1.5  # For holdouts that also stopped training and weighed a blend, and so flatter it.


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

    R² is the mean over folds, as papers give it. If a fold has under 20 labels its R² means little, so all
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


def beats_the_mean(targets: np.ndarray, errors: np.ndarray, groups: np.ndarray, margin: float = 1.0) -> bool:
    """Whether held-out ``errors`` show skill: they are less than those of one value for all, by more than chance.

    Squared errors are set against the mean's, and absolute ones against the median's. R² must be positive, and either
    gain ``margin`` standard errors over ``groups``, whose rows err together. One more in absolute errors is enough
    alone, since a few wrong labels can sink R².
    """
    which = np.unique(groups, return_inverse=True)[1]
    gains = (targets - targets.mean()) ** 2 - errors**2, np.abs(targets - np.median(targets)) - np.abs(errors)
    means = [np.bincount(which, gain) / np.bincount(which) for gain in gains]
    with np.errstate(divide="ignore", invalid="ignore"):
        squared, absolute = (each.mean() / (each.std() / len(each) ** 0.5) for each in means)
    return bool((gains[0].sum() > 0 and (squared > margin or absolute > margin)) or absolute > margin + 1)
