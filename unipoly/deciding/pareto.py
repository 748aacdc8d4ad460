"""Pareto ranks, by a binary search over the fronts (Zhang et al., IEEE Trans. Evol. Comput. 2015, 19, 201)."""

from bisect import bisect_left, bisect_right

import numpy as np

_RIVALS = 10  # For each row that is wanted.


def pareto_ranks(costs: np.ndarray) -> np.ndarray:
    """Each row's front, int [rows], for ``costs`` [rows, objectives] in which less is better.

    Front 1 has the rows that no other beats, which is to be as good in every objective and better in one. Front 2 has
    those that only front 1 beats, and so on. Equal rows share a front.

    >>> pareto_ranks(np.array([[1, 4], [2, 2], [3, 3], [2, 2], [4, 4]])).tolist()
    [1, 1, 2, 1, 3]
    """
    if not costs.size:
        return np.ones(len(costs), np.int64)
    distinct, which = np.unique(costs, axis=0, return_inverse=True)  # Sorted, so only an earlier row can beat a row.
    ranks = _by_last_cost(distinct[:, -1]) if costs.shape[1] <= 2 else _by_members(distinct[:, 1:])
    return np.array(ranks, np.int64)[which] + 1


def may_be_among_best(costs: np.ndarray, count: int) -> np.ndarray:
    """False for rows that ``count`` others beat. Whatever rows come later, they are not among the first ``count``.

    Dropping them changes no rank of the others. Only the most promising rows are tried as rivals.

    >>> may_be_among_best(np.array([[1, 4], [2, 2], [3, 3], [4, 4]]), 2).tolist()
    [True, True, True, False]
    """
    promise = costs.argsort(axis=0).argsort(axis=0).sum(axis=1)
    beaten, open_rows = np.zeros(len(costs), np.int64), np.arange(len(costs))
    for rivals in np.array_split(promise.argsort()[: _RIVALS * count], _RIVALS):
        columns = costs[open_rows].T.copy()
        for rival in costs[rivals, :, None]:
            beaten[open_rows] += (rival <= columns).all(axis=0) & (rival < columns).any(axis=0)
        open_rows = open_rows[beaten[open_rows] < count]
    return beaten < count


def _by_last_cost(costs: np.ndarray) -> list[int]:
    """With two objectives, a front beats a later row if its least last cost is no higher."""
    least: list[float] = []
    ranks = []
    for cost in costs.tolist():
        ranks.append(rank := bisect_right(least, cost))
        least[rank : rank + 1] = [cost]
    return ranks


def _by_members(costs: np.ndarray) -> list[int]:
    fronts: list[_Front] = []
    ranks = []
    for row in costs[:, :, None]:
        ranks.append(rank := bisect_left(fronts, True, key=lambda front: not front.beats(row)))
        if rank == len(fronts):
            fronts.append(_Front(len(row)))
        fronts[rank].add(row)
    return ranks


class _Front:
    """Its members' costs as columns, in an array that doubles as it fills."""

    def __init__(self, objectives: int) -> None:
        self._costs, self._size = np.empty((objectives, 8)), 0

    def add(self, column: np.ndarray) -> None:
        if self._size == self._costs.shape[1]:
            self._costs = np.hstack([self._costs, self._costs])
        self._costs[:, self._size] = column[:, 0]
        self._size += 1

    def beats(self, column: np.ndarray) -> bool:
        return bool((self._costs[:, : self._size] <= column).all(axis=0).any())
