"""The ``trees`` head: boosted trees with a loss that tolerates outliers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

from unipoly.heads.features.design import Design
from unipoly.heads.kinds.task import Fit, Task

if TYPE_CHECKING:
    import lightgbm

SETTINGS = {
    "objective": "huber",
    "alpha": 0.8,
    "learning_rate": 0.08,
    "extra_trees": True,
    "feature_fraction": 0.15,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "max_bin": 63,
    "min_data_in_bin": 1,
    "num_threads": 1,  # Folds run side by side instead.
    "force_col_wise": True,
    "deterministic": True,
    "verbosity": -1,
}
GREEDY = SETTINGS | {"extra_trees": False, "learning_rate": 0.05, "alpha": 0.4}
USUAL_ROUNDS, MOST_ROUNDS = 300, 1000
HASTE = 1.6  # Up to about a thousand labels, fewer and longer steps over coarser bins fit as well.


@dataclass(frozen=True)
class Trees:
    """The mean of several boosters, kept in LightGBM's text format."""

    members: list[str]

    @cached_property
    def _boosters(self) -> list["lightgbm.Booster"]:
        import lightgbm

        return [lightgbm.Booster(model_str=member) for member in self.members]

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [polymers]."""
        return self.opinions(design).mean(axis=0)

    def opinions(self, design: Design) -> np.ndarray:
        table = design.table()
        return np.array([booster.predict(table, num_threads=1) for booster in self._boosters])


def fit(task: Task) -> Fit:
    """Grow one booster for each holdout, with random and with greedy splits in turn."""
    table = task.design.table()
    members, held_out = [], []
    for member, holdout in enumerate(task.holdouts):
        rows = task.without(holdout)
        booster = boost(table[rows], task.targets[rows], task.seed + member, GREEDY if member % 2 else SETTINGS)
        members.append(booster.model_to_string())
        held_out.append(np.asarray(booster.predict(table[holdout], num_threads=1)))
    return Fit(Trees(members), np.concatenate(held_out))


def boost(
    table: np.ndarray, targets: np.ndarray, seed: int, settings: Mapping[str, object], effort: float = 1.0
) -> "lightgbm.Booster":
    """Grow one booster on z-scored targets. Its size follows the number of labels, and ``effort`` scales its rounds."""
    import lightgbm

    root = len(targets) ** 0.5
    size = {"num_leaves": int(np.clip(root / 2, 4, 96)), "min_data_in_leaf": int(np.clip(root / 5, 2, 5))}
    rounds, fitting = 9 * root, {**settings, **size, "seed": seed}
    is_hasty, rounds = rounds < USUAL_ROUNDS and effort == 1, max(rounds, USUAL_ROUNDS)
    if is_hasty:
        rounds /= HASTE
        fitting |= {"max_bin": 31, "learning_rate": HASTE * cast(float, settings["learning_rate"])}
    rounds = int(effort * min(rounds, MOST_ROUNDS))
    return lightgbm.train(fitting, lightgbm.Dataset(table, targets), rounds, keep_training_booster=True)
