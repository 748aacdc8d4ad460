"""What a head's intervals and domain say of compositions and conditions, beyond what chemistry says."""

from dataclasses import dataclass, field

import numpy as np

from unipoly.heads.features.conditions.scaling import ConditionScaling
from unipoly.heads.features.design import Design
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.kinds.task import Task
from unipoly.heads.uncertainty.compositions import Compositions, held_out_cases
from unipoly.heads.uncertainty.conformal import NORMAL_REACH, Calibration, error_weights
from unipoly.heads.uncertainty.rarity import Rarity
from unipoly.labels.polymers import has_copolymers
from unipoly.labels.splits import FEWEST_POLYMERS

FEWEST_ERRORS = 12  # Independent ones, for a case to have intervals of its own.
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
    rarity: Rarity | None = None

    @classmethod
    def calibrated(
        cls, keys: np.ndarray, spread: float, task: Task, errors: np.ndarray, novelty: np.ndarray
    ) -> tuple[Calibration, "Scope"]:
        """Learn from the errors and the novelty of ``task.held_out``. The calibration is that of all cases together."""
        polymers, held_out, compositions = set(keys), task.held_out, Compositions.of(keys)
        if len(polymers) < FEWEST_POLYMERS:
            return Calibration.of(errors, 0 * novelty), cls(spread, compositions, only=sorted(polymers))
        rarity = None
        if task.design.varying:
            rarity = Rarity.of(sample := task.design.take(held_out), task.groups[held_out])
            errors = errors / rarity.widening(sample, own=True)

        def calibrate(chosen: np.ndarray | slice) -> Calibration:
            return Calibration.of(
                errors[chosen], novelty[chosen], error_weights(task.groups, task.apart, held_out[chosen])
            )

        by_case = {}
        if has_copolymers(keys):
            cases = held_out_cases(keys, task.apart, held_out)
            for case in np.unique(cases).tolist():
                if len(np.unique(task.apart[held_out[cases == case]])) >= FEWEST_ERRORS:
                    by_case[case] = calibrate(cases == case)
        return calibrate(slice(None)), cls(spread, compositions, by_case, rarity=rarity)

    def judge(
        self, inputs: Inputs, design: Design, conditions: ConditionScaling, novelty: np.ndarray, usual: Calibration
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Give each row's calibrated half-width, its allowance, and whether it is inside training."""
        cases, of_makeup, inside = self.compositions.judge(inputs.smiles, set(self.by_case))
        of_conditions, are_inside = conditions.judge(inputs)
        excess, half_widths = np.hypot(of_makeup, of_conditions), usual.half_widths(novelty)
        for case, calibration in self.by_case.items():
            half_widths[cases == case] = calibration.half_widths(novelty[cases == case])
        if self.rarity:
            half_widths = half_widths * self.rarity.widening(design)
        if self.only:
            is_new = ~np.isin(inputs.smiles, self.only)
            half_widths = usual.half_widths(np.zeros(len(inputs)))
            excess[is_new], inside = MOST_EXCESS, inside & ~is_new
        return half_widths, NORMAL_REACH * self.spread * np.minimum(excess, MOST_EXCESS), inside & are_inside
