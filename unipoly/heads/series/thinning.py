"""Choosing the rows that a model learns from, so that a polymer with hundreds does not drown one with three."""

import numpy as np

from unipoly.labels.polymers import members_of
from unipoly.labels.splits import FEWEST_POLYMERS

BUDGET = 2400  # Rows in all, unless that leaves a polymer under ``FEWEST_KEPT``.
FEWEST_KEPT = 8
MOST_OVER_MEDIAN = 4  # No polymer keeps more than this many times the rows of the median one,
SHORT_SERIES = 16  # or than this, if that is more.


def fair_share(polymers: np.ndarray) -> int:
    """The most rows that one polymer may bring to a model, given each row's polymer."""
    sizes = np.unique(polymers, return_counts=True)[1]
    most = max(MOST_OVER_MEDIAN * int(np.median(sizes)), SHORT_SERIES) if len(sizes) >= FEWEST_POLYMERS else BUDGET
    shares = np.arange(FEWEST_KEPT, min(most, BUDGET) + 1)
    return max((int(share) for share in shares if np.minimum(sizes, share).sum() <= BUDGET), default=FEWEST_KEPT)


def thin(rows: np.ndarray, polymers: np.ndarray, series: np.ndarray, most: int, seed: int) -> np.ndarray:
    """Keep at most ``most`` of each polymer's ``rows``, in their order. ``polymers`` and ``series`` number all rows.

    A series is drawn from in proportion to the root of its length, so a solvent with few rows is not crowded out.
    """
    if np.bincount(polymers[rows]).max(initial=0) <= most:
        return rows
    random, turns = np.random.default_rng(seed), np.empty(len(rows))
    for places in members_of(series[rows]):
        turns[places] = (random.permutation(len(places)) + random.random()) / len(places) ** 0.5
    kept = [places[np.argsort(turns[places])[:most]] for places in members_of(polymers[rows])]
    return rows[np.sort(np.concatenate(kept))]
