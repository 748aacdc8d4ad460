"""Telling a slip, such as a value in MPa typed as GPa, from a true extreme.

A slip is off by a large factor, far more than the other labels are, and no like polymer has such a value. The factor
must be larger where it is harder to be sure: for a polymer unlike the rest, and for a value inside their range.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from unipoly.heads.vetting.probe import Probe
from unipoly.labels.bounds import likely_bounds
from unipoly.labels.target import TINY, Target

TENFOLD, SEVERAL_HUNDREDFOLD = 0.85, 2.35  # In decades, with room for the probe's error.
PAST_ANY_PREFIX = 4.0  # Decades. On a log scale, an unlike polymer that is so far off is of another class.
SURPRISE = 6.0  # In robust standard deviations of the probe's errors.
LONE_SURPRISE, LONE_GAP = 3.5, 1.5  # Less will do for a label that is so many decades past all others.
MOST_SUSPECTS = 0.1
LIKE = 0.4  # The Tanimoto similarity from which a polymer's neighbour speaks for it.
WITNESSES = 3


@dataclass(frozen=True)
class Suspects:
    """The labels that are impossible, or whose order of magnitude the others contradict."""

    values: np.ndarray  # float [all rows]
    rows: np.ndarray  # int [suspects], as are the rest
    expected: np.ndarray
    is_impossible: np.ndarray
    stands_out: np.ndarray  # A slip among logarithms.
    is_alone: np.ndarray  # Hundreds of times past all other labels.

    @classmethod
    def none(cls, values: np.ndarray) -> Self:
        return cls(values, np.empty(0, int), np.empty(0), *np.empty((3, 0), bool))

    @classmethod
    def of(cls, target: Target, values: np.ndarray, probe: Probe) -> Self:
        """Judge each label by a probe that is fitted without the most doubtful tenth."""
        if not may_hold_slips(target, values):
            return cls.none(values)
        impossible, everything = _impossible(target, values), np.arange(len(values))
        scale = _Magnitudes.of(values[~impossible])
        sizes = scale.decades(values)
        offsets = sizes - probe.expected(sizes, everything[~impossible], everything)
        offsets[values == 0] = 0
        worst = np.argsort(-np.abs(offsets))[: int(np.ceil(MOST_SUSPECTS * len(values)))]
        rows = np.union1d(worst[np.abs(offsets[worst]) > TENFOLD / 2], everything[impossible])
        if not len(rows):
            return cls.none(values)
        trusted = np.delete(everything, rows)
        expected = probe.expected(sizes, trusted, everything)
        off, sizes_off = np.abs(sizes - expected)[rows], sizes[rows]
        surprise = off / _deviation(sizes - expected)
        ranked = np.sort(sizes)
        gap = np.maximum(sizes_off - ranked[-2], ranked[1] - sizes_off)  # Positive only for the highest or lowest.
        witnesses, similarities = probe.neighbours(rows, WITNESSES)
        is_backed = (np.abs(sizes[witnesses] - sizes_off[:, None]) < off[:, None] / 3) & (similarities > 0)
        has_like = similarities[:, 0] >= LIKE
        enough = np.where(has_like & (gap > TENFOLD / 2), TENFOLD, SEVERAL_HUNDREDFOLD)
        is_odd = (off >= enough) & ~is_backed.any(axis=1)
        chosen = impossible[rows] | is_odd & (surprise >= np.where(gap > LONE_GAP, LONE_SURPRISE, SURPRISE))
        stands_out = (off >= SEVERAL_HUNDREDFOLD) & (has_like | (off < PAST_ANY_PREFIX))
        flags = np.array([impossible[rows], stands_out, gap >= SEVERAL_HUNDREDFOLD])[:, chosen]
        return cls(values, rows[chosen], scale.values(expected[rows[chosen]]), *flags)

    def confirmed(self, target: Target, probe: Probe) -> np.ndarray:
        """Which are slips, given the scale of the others. On a linear one, a value near zero may be no surprise."""
        if target.log or not len(self.rows):
            return self.is_impossible | self.stands_out
        trusted = np.delete(np.arange(len(self.values)), self.rows)
        sample = probe.sample(trusted)
        usual = _deviation(self.values[sample] - probe.expected(self.values, trusted, sample))
        return self.is_impossible | self.is_alone | (np.abs(self.values[self.rows] - self.expected) >= SURPRISE * usual)


def may_hold_slips(target: Target, values: np.ndarray) -> bool:
    """False if the labels alone rule that out, so that no features are needed."""
    return bool(_impossible(target, values).any() or np.ptp(_Magnitudes.of(values).decades(values)) >= TENFOLD)


def _impossible(target: Target, values: np.ndarray) -> np.ndarray:
    least, most = likely_bounds(target, values)
    return (values < least) | (values > most)


@dataclass(frozen=True)
class _Magnitudes:
    """A scale in decades that also holds zeros and signs: asinh(value / unit) / ln 10."""

    unit: float

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        sizes = np.abs(values[values != 0]) if values.any() else np.ones(1)
        if values.min() < 0 < values.max():
            return cls(float(np.median(sizes)))
        return cls(float(np.quantile(sizes, 0 if values.all() else 0.1)) / 2)

    def decades(self, values: np.ndarray) -> np.ndarray:
        return np.arcsinh(values / self.unit) / np.log(10)

    def values(self, decades: np.ndarray) -> np.ndarray:
        return self.unit * np.sinh(decades * np.log(10))


def _deviation(errors: np.ndarray) -> float:
    """The standard deviation of normal errors that have this median size."""
    return 1.4826 * float(np.median(np.abs(errors))) + TINY
