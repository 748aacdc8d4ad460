"""A head together with its scaling, intervals and domain: everything that is fitted to one training set."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.heads.features.design import Design, Scaling
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.names import feature_list, usual_features
from unipoly.heads.features.prior import agreeing_prior
from unipoly.heads.kinds.kernel import starting_kernel
from unipoly.heads.kinds.registry import SCALES, head_type
from unipoly.heads.kinds.task import Fit, Model, Panel, Task
from unipoly.heads.series.curves import FEWEST_REPEATS, MOST_ROWS, Curves
from unipoly.heads.series.thinning import thin
from unipoly.heads.series.trend import common_slopes, law_columns
from unipoly.heads.uncertainty.conformal import Calibration
from unipoly.heads.uncertainty.difficulty import HeldOut
from unipoly.heads.uncertainty.domain import Domain
from unipoly.heads.uncertainty.scope import Scope
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import number_distinct
from unipoly.labels.scores import INNER_MARGIN, beats_the_mean
from unipoly.labels.splits import held_apart, whole_holdouts
from unipoly.labels.target import centre_and_spread

PRIOR_FAVOUR = 2.0  # Before any label speaks, a quarter of the correction to a prior is kept.


@dataclass(frozen=True)
class Estimates:
    """Predictions with 90% intervals, on the scale of the labels. All are [rows]."""

    value: np.ndarray
    half_width: np.ndarray
    in_domain: np.ndarray
    novelty: np.ndarray
    allowance: np.ndarray | float = 0.0  # What ``half_width`` holds, in quadrature, for lying outside training.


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

    @property
    def has_skill(self) -> bool:
        """Whether it beat the mean on its inner holdouts."""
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

    @classmethod
    def of(cls, scaling: Scaling, model: Model, inputs: Inputs, targets: np.ndarray) -> "Regressor":
        """Wrap a model that was fitted to ``HeadRecipe.task`` of these rows."""
        return cls(scaling, model, *centre_and_spread(targets - scaling.trend(inputs)))

    def predict(self, inputs: Inputs, design: Design | None = None) -> np.ndarray:
        """Predict on the scale of the labels. ``design`` is that of the inputs, if it is at hand."""
        return self.unscaled(self.model.predict(design or self.scaling(inputs)), inputs)

    def unscaled(self, values: np.ndarray, inputs: Inputs) -> np.ndarray:
        """Bring the model's values for these rows to the scale of the labels."""
        return values * self.spread + self.centre + self.scaling.trend(inputs)


@dataclass(frozen=True)
class Estimator:
    """Predicts from structure and conditions alone."""

    regressor: Regressor
    domain: Domain
    calibration: Calibration
    scope: Scope | None = None  # None in a head of format 1.
    curves: Curves | None = None
    has_skill: bool = True  # On its inner holdouts.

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
        scaling, scope = self.regressor.scaling, self.scope or Scope(self.regressor.spread)
        design = scaling(inputs)
        model, (novelty, in_domain) = self.regressor.model, self.domain.judge(inputs)
        scores, disagreement = (
            model.assess(design) if isinstance(model, Panel) else (model.predict(design), 0 * novelty)
        )
        value = self.regressor.unscaled(scores, inputs)
        half_width, allowance, inside = scope.judge(
            inputs, design, scaling.conditions, novelty, disagreement, self.calibration
        )
        if self.curves:
            value, half_width = self.curves.refine(design, value, half_width)
        return Estimates(value, np.hypot(half_width, allowance), in_domain & inside, novelty, allowance)


@dataclass(frozen=True)
class HeadRecipe:
    """A choice of head and features."""

    head: str
    features: tuple[str, ...]
    seed: int
    seen: frozenset[str] = frozenset()  # Polymers whose labels shaped the embeddings, and so cannot be held out.
    conditions: tuple[Variable, ...] = ()
    prior: int | None = None  # The column of the knowledge that estimates this very property, in the same unit.
    between_labs: float = 0.0  # How far another laboratory's value of a polymer may lie off, nine times in ten.
    scale: str = SCALES[0]
    keep_slips: bool = False

    def __post_init__(self) -> None:
        if self.scale not in SCALES:
            raise UnipolyError(f"There is no scale '{self.scale}'. Choose from {', '.join(SCALES)}.")

    @classmethod
    def checked(
        cls,
        head: str,
        features: str | Sequence[str] | None,
        seed: int,
        subjects: Sequence[str] = (),
        is_shipped: bool = False,
    ) -> "HeadRecipe":
        """Read a user's choice, for a model whose teachers have these ``subjects``. No features means the defaults."""
        kind = head_type(head)
        defaults = kind.default_features or usual_features(bool(subjects), is_shipped)
        names = defaults if features is None else feature_list(features, subjects)
        if unfit := [name for name in names if name not in kind.allowed_features]:
            allowed = ", ".join(kind.allowed_features)
            raise UnipolyError(f"The {head} head cannot read '{unfit[0]}'. Choose its features from {allowed}.")
        if not 0 <= seed < 2**30:
            raise UnipolyError(f"The seed {seed} is out of range. Give a whole number from 0 to 1,000,000,000.")
        return cls(head, names, seed)

    def fit(self, inputs: Inputs, targets: np.ndarray, curves: bool = True) -> Estimator:
        """Fit to these rows and nothing else. Early stopping, blending and intervals use inner holdouts.

        Without ``curves`` it is quicker, and predicts just the same for every polymer that it was not trained on.
        """
        scaling, task = self.task(inputs, targets)
        fit: Fit = importlib.import_module(head_type(self.head).module).fit(task)
        regressor, held_out = Regressor.of(scaling, fit.model, inputs, targets), task.held_out
        errors = (fit.held_out - task.targets[held_out]) * regressor.spread
        errors = errors + _trend_shifts(scaling, inputs, targets, task)
        if scaling.prior is not None:
            regressor, errors = _tempered(regressor, errors, task)
        domain, novelty = Domain.of(inputs, held_out, task.apart)
        disagreement, kernel = fit.disagreement + 0 * errors, fit.kernel or starting_kernel(task.design.groups)
        held = HeldOut(task.design.take(held_out), errors, novelty, disagreement, task.apart[held_out], kernel)
        calibration, scope = Scope.calibrated(
            inputs, centre_and_spread(targets)[1], task, held, domain, self.between_labs
        )
        has_skill = beats_the_mean(targets[held_out], errors, task.apart[held_out], INNER_MARGIN)
        estimator = Estimator(regressor, domain, calibration, scope, has_skill=has_skill)
        repeats = len(held_out) - len(np.unique(task.groups[held_out]))
        if not curves or scope.only or not task.design.varying or repeats < FEWEST_REPEATS:
            return estimator
        rows = thin(np.arange(len(targets)), task.groups, task.series, MOST_ROWS, self.seed)
        residuals = targets[rows] - regressor.predict(inputs.take(rows), design := task.design.take(rows))
        return replace(estimator, curves=Curves.of(held.design, errors, design, residuals, self.seed))

    def unseen(self, inputs: Inputs) -> np.ndarray:
        """The rows that may be held out."""
        return np.flatnonzero([smiles not in self.seen for smiles in inputs.smiles])

    def task(self, inputs: Inputs, targets: np.ndarray) -> tuple[Scaling, Task]:
        """Scale a training set, take out the prior and the law of its series, and choose its inner holdouts."""
        scaling, groups = Scaling.of(inputs, self.features, self.conditions), number_distinct(inputs.smiles)[0]
        scaling = replace(scaling, prior=agreeing_prior(inputs, targets, self.prior))
        apart, series = held_apart(inputs.smiles, self.seed), scaling.conditions.series(inputs)
        holdouts = whole_holdouts(
            inputs.smiles, apart, self.unseen(inputs), head_type(self.head).least_members, self.seed
        )
        task = Task(scaling(inputs), targets, holdouts, self.seed, groups, apart, series)
        rows = task.draw(np.arange(len(targets)))
        numbers = [block[rows] for block in scaling.conditions.numbers(inputs)]
        if numbers and (chosen := law_columns(numbers, targets[rows], series[rows])).any():
            scaling = replace(scaling, slopes=common_slopes(numbers, targets[rows], series[rows], chosen))
        centre, spread = centre_and_spread(rest := targets - scaling.trend(inputs))
        return scaling, replace(task, targets=(rest - centre) / spread, holdouts=[task.draw(each) for each in holdouts])


def _tempered(regressor: Regressor, errors: np.ndarray, task: Task) -> tuple[Regressor, np.ndarray]:
    """Keep as much of the correction to a prior as its held-out ``errors`` earn. Also gives the errors that result."""
    from unipoly.heads.kinds.blend import blend_weights

    needed = task.targets[task.held_out] * regressor.spread + regressor.centre
    offered = np.array([needed + errors, np.zeros(len(errors))])
    kept = float(blend_weights(offered, needed, task.apart[task.held_out], PRIOR_FAVOUR / len(errors))[0])
    tempered = replace(regressor, centre=kept * regressor.centre, spread=kept * regressor.spread)
    return tempered, kept * offered[0] - needed


def _trend_shifts(scaling: Scaling, inputs: Inputs, targets: np.ndarray, task: Task) -> np.ndarray | float:
    """How each held-out prediction would differ had the law's slopes been fitted without its holdout too."""
    if scaling.slopes is None:
        return 0.0
    numbers, shifts = scaling.conditions.numbers(inputs), []
    table = np.hstack(numbers)
    for holdout in task.holdouts:
        rows = task.without(holdout)
        slopes = common_slopes([table[rows]], targets[rows], task.series[rows], scaling.slopes != 0)
        shifts.append((table[holdout] - table[rows].mean(axis=0)) @ (slopes - scaling.slopes))
    return np.concatenate(shifts)
