"""The law that all series follow, such as Flory-Fox or Arrhenius. Heads learn what it leaves over.

Trees and networks draw neither a smooth curve nor its continuation, and this gives them both. The slopes come from
differences within series alone (the fixed-effects estimator), so they owe nothing to which polymers were measured
where. A condition enters only if one set of slopes explains much of its effect in all the series.
"""

import numpy as np

LEAST_EXPLAINED = 0.2  # Of the variance within series that the other conditions leave.
RIDGE = 4.0  # The slopes' prior precision, for columns and labels of unit variance.


def law_columns(blocks: list[np.ndarray], targets: np.ndarray, series: np.ndarray) -> np.ndarray:
    """Which columns of ``blocks``, one [rows, forms] for each number, have a law: bool [columns]."""
    owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    table, freedom = _within(blocks, targets, series)
    kept = list(np.unique(owners))
    while kept:
        without = [_variance(table, np.isin(owners, kept) & (owners != one), freedom) for one in kept]
        if _variance(table, np.isin(owners, kept), freedom) < (1 - LEAST_EXPLAINED) * min(without):
            break
        del kept[int(np.argmin(without))]
    return np.isin(owners, kept)


def common_slopes(blocks: list[np.ndarray], targets: np.ndarray, series: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The ridge slopes [columns] of the ``chosen`` columns within series. The others are zero."""
    table, freedom = _within(blocks, targets, series)
    columns, slopes = table[:, :-1][:, chosen], np.zeros(len(chosen))
    noise = min(_variance(table, chosen, freedom) / (targets.var() or 1.0), 1.0)
    penalty = (RIDGE * noise + 1e-8) * np.eye(columns.shape[1])
    slopes[chosen] = np.linalg.solve(columns.T @ columns + penalty, columns.T @ table[:, -1])
    return slopes


def _within(blocks: list[np.ndarray], targets: np.ndarray, series: np.ndarray) -> tuple[np.ndarray, int]:
    """The columns and then the targets, less their means in each series, and the degrees of freedom that are left."""
    table = np.column_stack([*blocks, targets])
    _, which, sizes = np.unique(series, return_inverse=True, return_counts=True)
    means = np.column_stack([np.bincount(which, column) / sizes for column in table.T])
    return table - means[which], len(table) - len(sizes)


def _variance(table: np.ndarray, chosen: np.ndarray, freedom: int) -> float:
    """The unbiased variance that a least-squares fit to the chosen columns leaves. Infinite if it cannot be told."""
    columns, targets = table[:, :-1][:, chosen], table[:, -1]
    if freedom <= columns.shape[1]:
        return np.inf
    errors = targets - columns @ np.linalg.lstsq(columns, targets, rcond=1e-6)[0]
    return float(errors @ errors + 1e-10 * targets @ targets) / (freedom - columns.shape[1])
