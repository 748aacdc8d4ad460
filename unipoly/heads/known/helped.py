"""Predicting a property with the help of others that were measured for the same polymer.

Each property, helpers and target alike, is first predicted from structure. What a measured helper adds is its
surprise: the measurement minus that prediction. A joint normal distribution of predictions and surprises gives the
target's expected surprise for any subset of helpers, and a Gaussian process corrects what is not linear.

All three steps lean on leave-one-out values of the same labels, so none of their own errors is honest. They are scored
by being fitted again without each of five folds. Those errors give the intervals, and how far to trust the helpers.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from unipoly.heads.estimator import Estimates, Estimator, HeadRecipe, Regressor
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.kinds import gp
from unipoly.heads.kinds.blend import blend_weights
from unipoly.heads.known.gaussian import Gaussian, rows_by_pattern
from unipoly.heads.uncertainty.conformal import Calibration, error_weights
from unipoly.heads.uncertainty.domain import Domain
from unipoly.heads.vetting import vet
from unipoly.heads.vetting.probe import Probe
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import number_distinct, polymer_marks
from unipoly.labels.scores import beats_the_mean
from unipoly.labels.target import Target

LEAST_OVERLAP = 20  # Polymers needed to learn from a helper, or to calibrate intervals for a set of helpers.
CROSS_FITS = 5
STRUCTURE_FAVOUR = 0.3  # Before any label speaks, the helpers have a little under half of the weight.
DETERMINED = 0.97


@dataclass(frozen=True)
class Helper:
    """A helper property's model from structure."""

    regressor: Regressor
    left_out: dict[str, float]  # By SMILES: the prediction for each training polymer, made without its own label.
    target: Target | None = None  # None in a head of format 1, which learned on the property's own scale.
    slips: list[float] = field(default_factory=list)  # Values that are taken for unknown.

    @classmethod
    def of(cls, recipe: HeadRecipe, target: Target, inputs: Inputs, values: np.ndarray) -> "Helper":
        """Fit to every polymer that has the helper. The labels of the property that it helps play no part."""
        recipe = replace(recipe, conditions=(), prior=None)
        vetted = vet(target, values, Probe(inputs, recipe.features), keep_slips=recipe.keep_slips)
        kept = inputs.take(vetted.kept)
        regressor, left_out = _fit_process(recipe, kept, vetted.target.to_model_scale(values[vetted.kept]))
        by_smiles = dict(zip(kept.smiles, left_out.tolist(), strict=True))
        return cls(regressor, by_smiles, vetted.target, values[vetted.slips].tolist())

    def scaled(self, values: np.ndarray) -> np.ndarray:
        """Measurements on the scale on which it learned. NaN for any that it cannot use."""
        assert self.target
        with np.errstate(divide="ignore", invalid="ignore"):
            scaled = self.target.to_model_scale(values)
        return np.where(np.isfinite(scaled) & ~np.isin(values, self.slips), scaled, np.nan)

    def expect(self, inputs: Inputs) -> np.ndarray:
        """What structure alone says of each polymer."""
        values = np.array([self.left_out.get(smiles, np.nan) for smiles in inputs.smiles])
        if len(new := np.flatnonzero(np.isnan(values))):
            values[new] = self.regressor.predict(inputs.take(new))
        return values


def with_known(inputs: Inputs, helpers: list[Helper], measured: np.ndarray) -> Inputs:
    """Add the blocks that this module reads. ``measured`` is [polymers, helpers] in stored units, or NaN."""
    measured = np.column_stack([helper.scaled(column) for helper, column in zip(helpers, measured.T, strict=True)])
    expected = np.column_stack([helper.expect(inputs) for helper in helpers])
    return inputs.with_blocks({"measured": measured, "expected": expected})


@dataclass(frozen=True)
class HelpedEstimator:
    """Uses helpers where a polymer has them. One that has none gets the estimate from structure, unchanged."""

    plain: Estimator
    structure: Regressor
    joint: Gaussian
    correction: Regressor
    calibrations: dict[str, Calibration]  # By the helpers present. A rare set keeps the interval from structure.
    helpers_have_skill: bool = True
    trust: float = 1.0  # The weight of the helped estimate beside that from structure.

    @property
    def domain(self) -> Domain:
        """The polymers that it was trained on."""
        return self.plain.domain

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The conditions that it reads."""
        return self.plain.variables

    @property
    def typical(self) -> dict[str, float | str | None]:
        """What stands in for each condition where it is unset."""
        return self.plain.typical

    @property
    def has_skill(self) -> bool:
        """Whether it beat the mean on its inner holdouts."""
        return self.plain.has_skill or self.helpers_have_skill

    def predict(self, inputs: Inputs) -> Estimates:
        """Predict polymers that have been through ``with_known``."""
        estimates = self.plain.predict(inputs)
        present = ~np.isnan(inputs.blocks["measured"])
        if self.plain.curves:  # A polymer's own measurements of the target say more than any helper.
            present[np.isin(polymer_marks(inputs.smiles), self.plain.curves.points.marks)] = False
        if len(rows := np.flatnonzero(present.any(axis=1))):
            helped = _Steps(self.structure, self.joint, self.correction).predict(inputs.take(rows))[0]
            estimates.value[rows] += self.trust * (helped - estimates.value[rows])
        for pattern, rows in rows_by_pattern(present):
            if calibration := self.calibrations.get(_key(pattern)):
                widths = np.hypot(calibration.half_widths(estimates.novelty), estimates.allowance)
                estimates.half_width[rows] = widths[rows]
        return estimates


def fit_helped(
    recipe: HeadRecipe, inputs: Inputs, targets: np.ndarray, curves: bool = True
) -> HelpedEstimator | Estimator:
    """Fit to polymers that have been through ``with_known``. If too few have helpers, structure alone is used."""
    plain = recipe.fit(inputs, targets, curves)
    present = ~np.isnan(inputs.blocks["measured"])
    if len(set(inputs.smiles[present.any(axis=1)])) < LEAST_OVERLAP // 2:
        return plain
    rows, polymers = np.flatnonzero(present.any(axis=1)), number_distinct(inputs.smiles)[0]
    offered = np.empty((2, len(rows)))
    for fold in _folds(polymers[rows], recipe.seed):
        others = np.flatnonzero(~np.isin(polymers, polymers[rows[fold]]))
        steps = _Steps.of(recipe, inputs.take(others), targets[others], bagged=False)
        offered[:, fold] = steps.predict(inputs.take(rows[fold]))
    weights = blend_weights(offered, targets[rows], polymers[rows], STRUCTURE_FAVOUR / len(set(polymers[rows])))
    errors, novelty = weights @ offered - targets[rows], Domain.of(inputs, rows)[1]
    calibrations = {
        _key(pattern): Calibration.of(errors[own], novelty[own], error_weights(polymers, polymers, rows[own]))
        for pattern, own in rows_by_pattern(present[rows])
        if len(np.unique(polymers[rows[own]])) >= LEAST_OVERLAP
    }
    has_skill = beats_the_mean(targets[rows], errors, polymers[rows])
    return HelpedEstimator(plain, *_Steps.of(recipe, inputs, targets), calibrations, has_skill, float(weights[0]))


class _Steps(NamedTuple):
    """From structure, then by the helpers' surprises, then corrected."""

    structure: Regressor
    joint: Gaussian
    correction: Regressor

    @classmethod
    def of(cls, recipe: HeadRecipe, inputs: Inputs, targets: np.ndarray, bagged: bool = True) -> "_Steps":
        structure, left_out = _fit_process(recipe, inputs, targets, bagged)
        rows = np.flatnonzero(~np.isnan(inputs.blocks["measured"]).all(axis=1) & ~np.isnan(left_out))
        helped, table = inputs.take(rows), _table(inputs, left_out, targets)[rows]
        joint, linear, block = Gaussian.of(table), np.empty(len(table)), np.empty(table.shape)
        for fold in _folds(number_distinct(helped.smiles)[0], recipe.seed):
            linear[fold], block[fold] = _condition(Gaussian.of(np.delete(table, fold, axis=0)), table[fold])
        correcting = replace(recipe, features=(*recipe.features, "known"), prior=None)
        known = helped.with_blocks({"known": block})
        return cls(structure, joint, _fit_process(correcting, known, targets[rows] - linear, bagged)[0])

    def predict(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """With the helpers, and from structure alone."""
        linear, block = _condition(self.joint, _table(inputs, alone := self.structure.predict(inputs)))
        return linear + self.correction.predict(inputs.with_blocks({"known": block})), alone


def determining_helpers(measured: np.ndarray, targets: np.ndarray) -> list[int]:
    """Find helpers of which the target is all but a linear function, adding the most useful first. Empty if none."""
    chosen: list[int] = []
    while others := [column for column in range(measured.shape[1]) if column not in chosen]:
        explained = {column: _explained(measured[:, [*chosen, column]], targets) for column in others}
        chosen.append(max(explained, key=lambda column: explained[column]))
        if explained[chosen[-1]] >= DETERMINED:
            return sorted(chosen)
    return []


def _explained(columns: np.ndarray, targets: np.ndarray) -> float:
    """Like an adjusted R² of a linear fit, but from absolute errors, so that a few wrong labels do not hide a law."""
    complete = ~np.isnan(columns).any(axis=1)
    count, width = int(complete.sum()), columns.shape[1] + 1
    if count < max(LEAST_OVERLAP, 2 * width) or np.ptp(targets[complete]) == 0:
        return -np.inf
    columns, targets = columns[complete] - columns[complete].mean(axis=0), targets[complete] - targets[complete].mean()
    columns /= np.where(columns.std(axis=0) > 0, columns.std(axis=0), 1)
    errors = targets - columns @ np.linalg.lstsq(columns, targets)[0]
    return float(1 - (np.abs(errors).mean() / np.abs(targets).mean()) ** 2 * count / (count - width))


def _fit_process(
    recipe: HeadRecipe, inputs: Inputs, targets: np.ndarray, bagged: bool = True
) -> tuple[Regressor, np.ndarray]:
    """A Gaussian process and its leave-one-out values. Unless ``bagged``, it has one kernel."""
    scaling, task = replace(recipe, head="gp").task(inputs, targets)
    task = task if bagged else replace(task, holdouts=task.holdouts[:1])
    model, left_out = gp.fit_with_leave_one_out(task)
    regressor = Regressor.of(scaling, model, inputs, targets)
    return regressor, regressor.unscaled(left_out, inputs)


def _table(inputs: Inputs, from_structure: np.ndarray, targets: np.ndarray | float = np.nan) -> np.ndarray:
    """The surprises of the target and the helpers, then their predictions from structure: [polymers, 2 + 2·helpers]."""
    measured, expected = inputs.blocks["measured"], inputs.blocks["expected"]
    return np.column_stack([targets - from_structure, measured - expected, from_structure, expected])


def _condition(joint: Gaussian, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the linear estimate of the target, and the features for its correction: all estimates and surprises."""
    hidden = table.copy()
    hidden[:, 0] = np.nan
    surprises, from_structure = np.hsplit(joint.fill(hidden)[0], 2)
    estimates = from_structure + surprises
    return estimates[:, 0], np.hstack([estimates, surprises])


def _folds(polymers: np.ndarray, seed: int) -> list[np.ndarray]:
    """Rows in folds that split no polymer."""
    parts = np.array_split(np.random.default_rng(seed).permutation(np.unique(polymers)), CROSS_FITS)
    return [np.flatnonzero(np.isin(polymers, part)) for part in parts if len(part)]


def _key(present: np.ndarray) -> str:
    return ",".join(map(str, np.flatnonzero(present)))
