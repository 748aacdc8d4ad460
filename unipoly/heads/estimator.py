"""A head together with its scaling, intervals and domain: everything that is fitted to one training set."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.heads.features.design import Scaling
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.names import feature_list
from unipoly.heads.kinds.registry import head_type
from unipoly.heads.kinds.task import Fit, Model, Task
from unipoly.heads.uncertainty.conformal import Calibration
from unipoly.heads.uncertainty.domain import Domain
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import number_distinct
from unipoly.labels.splits import polymer_holdouts
from unipoly.labels.target import centre_and_spread


@dataclass(frozen=True)
class Estimates:
    """Predictions with 90% intervals, on the scale of the labels. All are [rows]."""

    value: np.ndarray
    half_width: np.ndarray
    in_domain: np.ndarray
    novelty: np.ndarray


class Predictor(Protocol):
    """Anything that makes estimates from features."""

    @property
    def domain(self) -> Domain:
        """The polymers that it was trained on."""
        ...

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The conditions that it reads."""
        ...

    @property
    def typical(self) -> dict[str, float | str | None]:
        """What stands in for an unset condition: its median or commonest training value. None for a molecule."""
        ...

    def predict(self, inputs: Inputs) -> Estimates:
        """Predict these rows."""
        ...


@dataclass(frozen=True)
class Regressor:
    """A model with the scaling of its features and its target."""

    scaling: Scaling
    model: Model
    centre: float
    spread: float

    def predict(self, inputs: Inputs) -> np.ndarray:
        """Predict on the scale of the labels."""
        return self.model.predict(self.scaling(inputs)) * self.spread + self.centre


@dataclass(frozen=True)
class Estimator:
    """Predicts from structure and conditions alone."""

    regressor: Regressor
    domain: Domain
    calibration: Calibration

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The conditions that it reads."""
        return self.regressor.scaling.conditions.variables

    @property
    def typical(self) -> dict[str, float | str | None]:
        """What stands in for each condition where it is unset."""
        return self.regressor.scaling.conditions.typical

    def predict(self, inputs: Inputs) -> Estimates:
        """Predict these rows."""
        novelty, in_domain = self.domain.judge(inputs)
        return Estimates(self.regressor.predict(inputs), self.calibration.half_widths(novelty), in_domain, novelty)


@dataclass(frozen=True)
class HeadRecipe:
    """A choice of head and features."""

    head: str
    features: tuple[str, ...]
    seed: int
    seen: frozenset[str] = frozenset()  # Polymers whose labels shaped the embeddings, and so cannot be held out.
    conditions: tuple[Variable, ...] = ()

    @classmethod
    def checked(cls, head: str, features: str | Sequence[str] | None, seed: int) -> "HeadRecipe":
        """Read a user's choice. With no features named, the head's defaults are used."""
        kind = head_type(head)
        names = kind.default_features if features is None else feature_list(features)
        if unfit := [name for name in names if name not in kind.allowed_features]:
            allowed = ", ".join(kind.allowed_features)
            raise UnipolyError(f"The {head} head cannot read '{unfit[0]}'. Choose its features from {allowed}.")
        if not 0 <= seed < 2**30:
            raise UnipolyError(f"The seed {seed} is out of range. Give a whole number from 0 to 1,000,000,000.")
        return cls(head, names, seed)

    def fit(self, inputs: Inputs, targets: np.ndarray) -> Estimator:
        """Fit to these polymers and nothing else. Early stopping, blending and intervals use inner holdouts."""
        scaling, task = self.task(inputs, targets)
        fit: Fit = importlib.import_module(head_type(self.head).module).fit(task)
        regressor = Regressor(scaling, fit.model, *centre_and_spread(targets))
        domain, novelty = Domain.of(inputs, task.held_out)
        errors = (fit.held_out - task.targets[task.held_out]) * regressor.spread
        return Estimator(regressor, domain, Calibration.of(errors, novelty))

    def unseen(self, inputs: Inputs) -> np.ndarray:
        """The rows that may be held out."""
        return np.flatnonzero([smiles not in self.seen for smiles in inputs.smiles])

    def task(self, inputs: Inputs, targets: np.ndarray) -> tuple[Scaling, Task]:
        """Scale a training set and choose its inner holdouts."""
        scaling = Scaling.of(inputs, self.features, self.conditions)
        centre, spread = centre_and_spread(targets)
        groups = number_distinct(inputs.smiles)[0]
        holdouts = polymer_holdouts(groups, self.unseen(inputs), head_type(self.head).least_members, self.seed)
        return scaling, Task(scaling(inputs), (targets - centre) / spread, holdouts, self.seed, groups)
