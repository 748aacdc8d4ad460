"""Calibrating intervals on whole families and whole sources that are held out.

A head's own holdouts are random, and so have relatives in training that were measured by the same people. Holding out
a block would take a fit for each. A Gaussian process gives those errors in closed form, and stands in for the head: if
its errors grow by more than ``Difficulty`` expects, intervals at such distances are widened to match.
"""

from dataclasses import replace

import numpy as np

from unipoly.heads.features.tanimoto import Prints, tanimoto
from unipoly.heads.kinds.gp import halve
from unipoly.heads.kinds.solving import left_out_errors
from unipoly.heads.uncertainty.conformal import conformal_quantile
from unipoly.heads.uncertainty.difficulty import Difficulty, HeldOut, sample_of
from unipoly.heads.uncertainty.domain import NEIGHBOURS
from unipoly.labels.target import TINY

FAMILIES = 8
FEWEST_ROWS = 40
LARGEST_BLOCK = 0.75  # The share of rows. Without a larger one, too little is left to say anything.
BY_CHANCE = 1.1  # So much of a ratio is its own noise.
MOST_FACTOR = 2.5


def with_shifts(
    difficulty: Difficulty, held_out: HeldOut, prints: Prints, targets: np.ndarray, sources: np.ndarray | None
) -> Difficulty:
    """``prints``, z-scored ``targets`` and ``sources`` are those of the held-out rows."""
    sample = sample_of(len(targets))
    rows, prints, targets = held_out.take(sample), prints.take(sample), targets[sample]
    if len(np.unique(rows.apart)) < FEWEST_ROWS or not targets.std():
        return difficulty
    covariance, similarities = rows.kernel(rows.design, rows.design), tanimoto(prints, prints)

    def judged(blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's scaled error and its distance, without its block."""
        alike = np.sort(np.where(blocks[:, None] == blocks, 0, similarities), axis=1)[:, -NEIGHBOURS:].mean(axis=1)
        signs = difficulty.signs(rows.design, 1 - alike, rows.disagreement, blocks, np.arange(len(sample)))
        errors = left_out_errors(covariance, rows.kernel.noise, targets, blocks)[0]
        return np.abs(errors) / difficulty.scale(signs) + TINY, signs[:, 1]

    families = np.zeros(len(sample), int)
    for number, members in enumerate(halve(prints.frequent, np.arange(len(sample)), len(sample) // FAMILIES + 1)):
        families[members] = number
    (alone, near), shifts = judged(rows.apart), []
    _, firsts, which = np.unique(rows.apart, return_index=True, return_inverse=True)
    for blocks in [families] if sources is None else [families, sources[sample]]:
        blocks = blocks[firsts][which]
        counted = np.bincount(blocks)[blocks] <= LARGEST_BLOCK * len(blocks)
        if counted.sum() >= FEWEST_ROWS:
            together, far = judged(blocks)
            ratio = conformal_quantile(together[counted]) / conformal_quantile(alone[counted])
            factor = min(ratio / BY_CHANCE, MOST_FACTOR)
            start = float(np.median(near[counted]))
            shifts += [(start, max(float(np.median(far[counted])), 1.1 * start), factor)] * (factor > 1)
    return replace(difficulty, shifts=tuple(shifts))
