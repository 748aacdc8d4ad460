"""A mixing rule for copolymers of known units: a Gaussian process whose kernel is a sum of the rule's terms.

Each term's variance maximises the marginal likelihood, so the labels choose between an additive rule, Fox's, Gordon
and Taylor's and an excess for each pair. It is a member of the ``blend`` head.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_solve, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from unipoly.chem.statement import KINDS
from unipoly.heads.features.composition.arrangement import arrangements_in
from unipoly.heads.features.composition.shares import share_matrix, units_of
from unipoly.heads.features.composition.units import unit_descriptors
from unipoly.heads.features.design import Design
from unipoly.heads.features.scalers import ColumnScaler
from unipoly.heads.features.tanimoto import row_blocks
from unipoly.heads.kinds.kernel import cholesky
from unipoly.heads.kinds.mixing.terms import Mixtures, additive_terms, excess_terms
from unipoly.heads.kinds.task import Fit, Task

MOST_ROWS = 1500
SAMPLE = 400  # Rows from which the variances are learned.
USUAL_LOG, LOG_SPREAD = -4.0, 3.0  # The log-normal prior of each variance, for a z-scored target.
LEAST_NOISE = 1e-5
RIDGE = 1e-2  # The noise of the purely additive fit that gives each unit's own value.


@dataclass(frozen=True)
class Rule:
    """One fitted rule."""

    by_mole: bool
    levels: np.ndarray  # float [units]: each unit's own value of the z-scored target
    variances: list[float]  # Of each term.
    coefficients: np.ndarray  # float [rows]


@dataclass(frozen=True)
class MixingRules:
    """The mean of several rules, by mass and by mole in turn."""

    units: list[str]
    descriptors: np.ndarray  # float32 [units, columns]: scaled
    points: Mixtures
    rules: list[Rule]

    @cached_property
    def _likeness(self) -> np.ndarray:
        return _likeness(self.descriptors)

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [rows]. It is NaN but for copolymers whose units are all known."""
        known, polymers = set(self.units), arrangements_in(design)
        rows = np.flatnonzero([len(each.units) > 1 and known.issuperset(each.units) for each in polymers])
        values = np.full(len(design), np.nan)
        for block in row_blocks(len(rows), 4 * max(len(self.units), len(self.points.kinds))):
            queries = _mixtures(design.take(rows[block]), self.units)
            values[rows[block]] = np.mean([self._by_rule(rule, queries) for rule in self.rules], axis=0)
        return values

    def _by_rule(self, rule: Rule, queries: Mixtures) -> np.ndarray:
        terms = _terms(queries, self.points, self._likeness, rule.by_mole, rule.levels)
        return _covariance(rule.variances, terms) @ rule.coefficients


def fit(task: Task) -> Fit:
    """Learn each rule without one holdout, then condition it on every label.

    A row is predicted without all that ``task.apart`` holds out with it, and is NaN unless it is a copolymer of units
    that the other rows hold.
    """
    chosen = _most_telling(task)
    design, targets, apart = task.design.take(chosen), task.targets[chosen], task.apart[chosen]
    units = units_of(arrangements_in(design))
    described = unit_descriptors(units).values
    descriptors, points = ColumnScaler.of(described)(described), _mixtures(design, units)
    likeness, rules, left_out = _likeness(descriptors), [], np.full(len(task.targets), np.nan)
    judged = _has_known_units(points, apart)
    for member, holdout in enumerate(task.holdouts):
        held, by_mole = np.isin(apart, task.apart[holdout]), member % 2 == 1
        sample = np.flatnonzero(~held)[:SAMPLE]
        levels = _levels(points.take(np.flatnonzero(~held)), targets[~held], likeness, by_mole)
        terms = _terms(points.take(sample), points.take(sample), likeness, by_mole, levels)
        *variances, noise = _learn_variances(terms, targets[sample])
        covariance = _covariance(variances, _terms(points, points, likeness, by_mole, levels))
        inverse = _inverse(cholesky(covariance, noise))
        rules.append(Rule(by_mole, levels, variances, inverse @ targets))
        for number in np.unique(apart[held & judged]):
            rows = np.flatnonzero(apart == number)
            errors = np.linalg.solve(inverse[np.ix_(rows, rows)], rules[-1].coefficients[rows])
            left_out[chosen[rows]] = targets[rows] - errors
    return Fit(MixingRules(units, descriptors, points, rules), left_out[task.held_out])


def _most_telling(task: Task) -> np.ndarray:
    """A draw of up to ``MOST_ROWS`` rows in random order. Homopolymers of units that are in no copolymer come last."""
    polymers = arrangements_in(task.design)
    mixed = set(units_of(each for each in polymers if len(each.units) > 1))
    order = np.random.default_rng(task.seed).permutation(task.draw(np.arange(len(polymers))))
    return order[np.argsort([polymers[row].units[0] not in mixed for row in order], kind="stable")][:MOST_ROWS]


def _mixtures(design: Design, units: list[str]) -> Mixtures:
    polymers = arrangements_in(design)
    kinds = np.array([KINDS.index(each.kind) for each in polymers])
    masses, moles = share_matrix(polymers, units), share_matrix(polymers, units, by_mole=True)
    return Mixtures(masses, moles, kinds, design.conditions)


def _has_known_units(points: Mixtures, apart: np.ndarray) -> np.ndarray:
    """Which rows are copolymers whose every unit is also in a row with another number in ``apart``."""
    holds = (points.masses > 0).astype(int)
    holders = holds[np.unique(apart, return_index=True)[1]].sum(axis=0)
    return (holds.sum(axis=1) > 1) & (holds @ (holders == 1) == 0)


def _likeness(descriptors: np.ndarray) -> np.ndarray:
    """The kernel [units, units]: exp(-mean squared difference of the scaled descriptors)."""
    return np.exp(-cdist(descriptors, descriptors, "sqeuclidean") / max(descriptors.shape[1], 1))


def _terms(
    first: Mixtures, second: Mixtures, likeness: np.ndarray, by_mole: bool, levels: np.ndarray
) -> Iterator[np.ndarray]:
    yield from additive_terms(first, second, likeness, by_mole)
    yield from excess_terms(first, second, likeness, by_mole, levels)


def _covariance(variances: Iterable[float], terms: Iterable[np.ndarray]) -> np.ndarray:
    """The weighted sum, with one for the unknown mean."""
    return np.asarray(sum((variance * term for variance, term in zip(variances, terms, strict=True)), start=1))


def _levels(points: Mixtures, targets: np.ndarray, likeness: np.ndarray, by_mole: bool) -> np.ndarray:
    """Each unit's own value [units], under the additive rule alone."""
    factor = cholesky(np.sum(additive_terms(points, points, likeness, by_mole), axis=0), RIDGE)
    of_units = cho_solve((factor, True), targets) @ points.shares(by_mole)
    return of_units + likeness @ of_units


def _inverse(factor: np.ndarray) -> np.ndarray:
    lower = lapack.dpotri(factor, lower=True)[0]
    return lower + np.tril(lower, -1).T


def _learn_variances(kernels: Iterable[np.ndarray], targets: np.ndarray) -> list[float]:
    """The most probable variance of each of ``kernels`` [rows, rows], and last that of the noise."""
    terms = np.array([*kernels, np.eye(len(targets))])

    def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
        factor = cholesky(np.tensordot(np.exp(logs), terms, 1) + 1, LEAST_NOISE)
        inverse, unusual = _inverse(factor), (logs - USUAL_LOG) / LOG_SPREAD
        solved = inverse @ targets
        slopes = np.exp(logs) * np.tensordot(terms, inverse - np.outer(solved, solved), 2) / 2
        value = (targets @ solved + unusual @ unusual) / 2 + np.log(factor.diagonal()).sum()
        return value, slopes + unusual / LOG_SPREAD

    start, bounds = np.full(len(terms), USUAL_LOG), [(np.log(LEAST_NOISE), 5.0)] * len(terms)
    found = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 15})
    return np.exp(found.x).tolist()
