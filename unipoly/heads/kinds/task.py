"""What every head takes and gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np

from unipoly.heads.features.design import Design
from unipoly.heads.series.thinning import fair_share, thin

if TYPE_CHECKING:
    from unipoly.heads.kinds.kernel import Kernel
    from unipoly.heads.series.product import ProductKernel


class Model(Protocol):
    """A fitted head: a dataclass of arrays and plain values, so that it can be saved."""

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [rows]."""
        ...


@runtime_checkable
class Ensemble(Protocol):
    """A model that is the mean of its members."""

    def opinions(self, design: Design) -> np.ndarray:
        """What each member predicts, [members, rows]."""
        ...


@runtime_checkable
class Panel(Protocol):
    """A model of several kinds of member, whose disagreement shows where it is unsure."""

    def assess(self, design: Design) -> tuple[np.ndarray, np.ndarray]:
        """The prediction, and the disagreement as in ``Fit``. Both are [rows]."""
        ...


@dataclass(frozen=True)
class Task:
    """A training set. Each member of an ensemble leaves out one of ``holdouts``, and learns from ``without`` it.

    A polymer brings at most its fair share of rows to a holdout or to a member, so a head needs no weights.
    """

    design: Design
    targets: np.ndarray  # float [rows]: z-scored
    holdouts: list[np.ndarray]  # Disjoint lists of rows.
    seed: int
    groups: np.ndarray  # int [rows]: each row's polymer
    apart: np.ndarray  # int [rows]: what is held out as one. A polymer, all that have the same units, or a row.
    series: np.ndarray  # int [rows]: the sets of rows that differ in nothing but numeric conditions

    @cached_property
    def share(self) -> int:
        """The most rows of one polymer in a draw."""
        return fair_share(self.groups)

    @property
    def is_thinned(self) -> bool:
        """Whether some polymer has more rows than its share."""
        return bool(np.bincount(self.groups).max() > self.share)

    def draw(self, rows: np.ndarray, number: int = 0) -> np.ndarray:
        """Each polymer's share of ``rows``. Each ``number`` gives another draw."""
        return thin(rows, self.groups, self.series, self.share, self.seed + number)

    @property
    def held_out(self) -> np.ndarray:
        """The rows of all holdouts, end to end."""
        return np.concatenate(self.holdouts)

    def without(self, holdout: np.ndarray) -> np.ndarray:
        """A draw of the rows that are not held out with ``holdout``."""
        return self.draw(np.flatnonzero(~np.isin(self.apart, self.apart[holdout])), int(holdout[0]))


@dataclass(frozen=True)
class Fit:
    """A model, and what it predicted for ``Task.held_out`` without having been fitted to those labels."""

    model: Model
    held_out: np.ndarray
    disagreement: np.ndarray | float = 0.0  # The standard deviation over one member of each kind.
    kernel: "Kernel | ProductKernel | None" = None  # One that was learned on the way.
