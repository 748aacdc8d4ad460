"""Dividing labels for a network that is trained end to end: into training, validation, calibration and test sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.labels.splits import random_folds
from unipoly.labels.target import Target

TRAINING, VALIDATION, CALIBRATION, TEST = "training", "validation", "calibration", "test"
HELD_OUT_SHARE = 0.1
FEWEST_TRAINING = 10
LIMITS = {
    TEST: (4, np.inf),
    CALIBRATION: (9, 500),  # A 90% conformal interval needs nine errors, and gains little beyond a few hundred.
    VALIDATION: (4, 1000),
}
"""The fewest and the most labels of a property in each set that is kept from training."""


def held_out_size(role: str, labels: int) -> int:
    """How many of a property's ``labels`` go into the set ``role``."""
    return int(np.clip(round(labels * HELD_OUT_SHARE), *LIMITS[role]))


def assign_roles(
    labels: np.ndarray, polymers: np.ndarray, targets: Sequence[Target], unseen: np.ndarray, seed: int
) -> np.ndarray:
    """Give each polymer one role for all its properties, so that no label of a test polymer is ever trained on.

    Properties fill their sets from the rarest up, each sparing the polymers of the rarer ones while it can. Only
    ``unseen`` polymers are held out. ``labels`` is [rows, targets], and ``polymers`` numbers each row's
    polymer. Returns str objects [rows].
    """
    labelled, unseen = _by_polymer(np.isfinite(labels), polymers), _by_polymer(unseen, polymers)
    roles = np.full(len(labelled), TRAINING, dtype=object)
    order = np.random.default_rng(seed).permutation(len(labelled))
    of_rarer = np.zeros(len(labelled), dtype=bool)
    for column in np.argsort(labelled.sum(axis=0), kind="stable"):
        eligible = labelled[:, column] & unseen
        order = order[np.argsort(of_rarer[order], kind="stable")]
        for role in LIMITS:
            missing = held_out_size(role, eligible.sum()) - (eligible & (roles == role)).sum()
            free = order[(eligible & (roles == TRAINING))[order]]
            roles[free[: max(missing, 0)]] = role
        of_rarer |= eligible
    for target, count in zip(targets, labelled[roles == TRAINING].sum(axis=0), strict=True):
        if count < FEWEST_TRAINING:
            raise UnipolyError(f"Only {count} labels of {target.name} are left to train on. Finetune it on its own.")
    return roles[polymers]


@dataclass(frozen=True)
class Fold:
    """Disjoint rows of a dataset. Every variant gets the same folds."""

    training: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def folds_with_validation(
    labels: np.ndarray, polymers: np.ndarray, unseen: np.ndarray, count: int, seed: int
) -> list[Fold]:
    """Split the labelled rows by polymer. Early stopping gets a tenth of each fold's others; seen ones only train."""
    labelled = np.flatnonzero(np.isfinite(labels))
    eligible = np.unique(polymers[np.isfinite(labels) & unseen])
    rng = np.random.default_rng(seed)

    def rows_of(chosen: np.ndarray) -> np.ndarray:
        rank = np.full(polymers.max() + 1, len(chosen))
        rank[chosen] = np.arange(len(chosen))
        rows = labelled[np.argsort(rank[polymers[labelled]], kind="stable")]
        return rows[rank[polymers[rows]] < len(chosen)]

    folds = []
    for places in random_folds(len(eligible), count, seed):
        test, others = rows_of(rng.permutation(eligible[places])), rng.permutation(np.delete(eligible, places))
        validation = rows_of(others[: held_out_size(VALIDATION, len(others))])
        folds.append(Fold(np.setdiff1d(labelled, [*test, *validation]), validation, test))
    return folds


def _by_polymer(flags: np.ndarray, polymers: np.ndarray) -> np.ndarray:
    """For each polymer, whether any of its rows has the flag."""
    found = np.zeros((polymers.max() + 1, *flags.shape[1:]), dtype=bool)
    np.logical_or.at(found, polymers, flags)
    return found
