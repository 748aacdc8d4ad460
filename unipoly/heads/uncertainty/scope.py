"""What a head's intervals and domain say of each row, given its chemistry, composition and conditions."""

from dataclasses import dataclass, field

import numpy as np

from unipoly.chem.statement import HOMOPOLYMER
from unipoly.heads.features.conditions.scaling import ConditionScaling
from unipoly.heads.features.design import Design
from unipoly.heads.features.inputs import SOURCE, Inputs
from unipoly.heads.kinds.task import Task
from unipoly.heads.uncertainty.compositions import Compositions, held_out_cases
from unipoly.heads.uncertainty.conformal import NORMAL_REACH, Calibration, error_weights
from unipoly.heads.uncertainty.difficulty import Difficulty, HeldOut
from unipoly.heads.uncertainty.domain import Domain
from unipoly.heads.uncertainty.rarity import Rarity
from unipoly.heads.uncertainty.shift import with_shifts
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
    difficulty: Difficulty | None = None  # For homopolymers. Other cases have few independent errors to learn it from.

    @classmethod
    def calibrated(
        cls, inputs: Inputs, spread: float, task: Task, held: HeldOut, domain: Domain, between_labs: float
    ) -> tuple[Calibration, "Scope"]:
        """Learn from the rows of ``task.held_out``. The calibration is that of all cases together."""
        keys, held_out = inputs.smiles, task.held_out
        polymers, compositions = set(keys), Compositions.of(keys)
        if len(polymers) < FEWEST_POLYMERS:
            return Calibration.of(held.errors, 0 * held.novelty), cls(spread, compositions, only=sorted(polymers))
        rarity = None
        if task.design.varying:
            rarity = Rarity.of(held.design, task.groups[held_out])
            held = held._replace(errors=held.errors / rarity.widening(held.design, own=True))
        cases = (
            held_out_cases(keys, task.apart, held_out) if has_copolymers(keys) else np.full(len(held_out), HOMOPOLYMER)
        )
        by_case, difficulty = {}, None
        for case in np.unique(cases).tolist():
            own, rows = held.take(np.flatnonzero(cases == case)), held_out[cases == case]
            weights = error_weights(task.groups, task.apart, rows)
            if len(np.unique(own.apart)) < FEWEST_ERRORS:
                continue
            if case != HOMOPOLYMER:
                by_case[case] = Calibration.of(own.errors, own.novelty, weights)
                continue
            sources = inputs.blocks[SOURCE][rows, 0] if SOURCE in inputs.blocks else None
            prints = domain.vocabulary.encode(inputs.counts[rows])
            difficulty = with_shifts(
                Difficulty.of(own, weights, between_labs), own, prints, task.targets[rows], sources
            )
        usual = Calibration.of(held.errors, held.novelty, error_weights(task.groups, task.apart, held_out))
        return usual, cls(spread, compositions, by_case, rarity=rarity, difficulty=difficulty)

    def judge(
        self,
        inputs: Inputs,
        design: Design,
        conditions: ConditionScaling,
        novelty: np.ndarray,
        disagreement: np.ndarray,
        usual: Calibration,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Give each row's calibrated half-width, its allowance, and whether it is inside training."""
        cases, of_makeup, inside = self.compositions.judge(inputs.smiles, set(self.by_case))
        of_conditions, are_inside = conditions.judge(inputs)
        excess, half_widths = np.hypot(of_makeup, of_conditions), usual.half_widths(novelty)
        for case, calibration in self.by_case.items():
            half_widths[cases == case] = calibration.half_widths(novelty[cases == case])
        if self.difficulty and len(rows := np.flatnonzero((cases == HOMOPOLYMER) | (not self.compositions.shares))):
            half_widths[rows] = self.difficulty.half_widths(design.take(rows), novelty[rows], disagreement[rows])
        if self.rarity:
            half_widths = half_widths * self.rarity.widening(design)
        if self.only:
            is_new = ~np.isin(inputs.smiles, self.only)
            half_widths = usual.half_widths(np.zeros(len(inputs)))
            excess[is_new], inside = MOST_EXCESS, inside & ~is_new
        return half_widths, NORMAL_REACH * self.spread * np.minimum(excess, MOST_EXCESS), inside & are_inside
