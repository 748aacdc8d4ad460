"""What a head's intervals and domain say of compositions and conditions, beyond what chemistry says."""

from dataclasses import dataclass, field

import numpy as np

from unipoly.heads.features.conditions.scaling import ConditionScaling
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.kinds.task import Task
from unipoly.heads.uncertainty.compositions import Compositions, held_out_cases
from unipoly.heads.uncertainty.conformal import Calibration, error_weights
from unipoly.labels.polymers import has_copolymers
from unipoly.labels.splits import FEWEST_POLYMERS

FEWEST_ERRORS = 12  # Independent ones, for a case to have intervals of its own.
NORMAL_REACH = 1.645  # The half-width of a 90% interval, in standard deviations.
MOST_EXCESS = 2.0


@dataclass(frozen=True)
class Scope:
    """No held-out error tells what happens outside training, so there an allowance is added to the interval.

    It is the spread of the labels for each whole range that a row lies outside, and is added in quadrature.
    """

    spread: float  # The standard deviation of the labels.
    compositions: Compositions = field(default_factory=Compositions)
    by_case: dict[str, Calibration] = field(default_factory=dict)
    only: list[str] = field(default_factory=list)  # The training polymers, if too few to say anything of others.

    @classmethod
    def of(cls, keys: np.ndarray, spread: float, task: Task, errors: np.ndarray, novelty: np.ndarray) -> "Scope":
        """Learn from the errors and the novelty of ``task.held_out``."""
        polymers, held_out = sorted(set(keys)), task.held_out
        if len(polymers) < FEWEST_POLYMERS:
            return cls(spread, Compositions.of(keys), only=polymers)
        if not has_copolymers(keys):
            return cls(spread)
        cases, by_case = held_out_cases(keys, task.apart, held_out), {}
        for case in np.unique(cases).tolist():
            rows = held_out[chosen := cases == case]
            if len(np.unique(task.apart[rows])) >= FEWEST_ERRORS:
                weights = error_weights(task.groups, task.apart, rows)
                by_case[case] = Calibration.of(errors[chosen], novelty[chosen], weights)
        return cls(spread, Compositions.of(keys), by_case)

    def judge(
        self, inputs: Inputs, conditions: ConditionScaling, novelty: np.ndarray, usual: Calibration
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Give each row's calibrated half-width, its allowance, and whether it is inside training."""
        cases, of_makeup, inside = self.compositions.judge(inputs.smiles, set(self.by_case))
        of_conditions, are_inside = conditions.judge(inputs)
        excess, half_widths = np.hypot(of_makeup, of_conditions), usual.half_widths(novelty)
        for case, calibration in self.by_case.items():
            half_widths[cases == case] = calibration.half_widths(novelty[cases == case])
        if self.only:
            is_new = ~np.isin(inputs.smiles, self.only)
            half_widths = usual.half_widths(np.zeros(len(inputs)))
            excess[is_new], inside = MOST_EXCESS, inside & ~is_new
        return half_widths, NORMAL_REACH * self.spread * np.minimum(excess, MOST_EXCESS), inside & are_inside
