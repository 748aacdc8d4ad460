"""How unusual a row's conditions are, among those under which other polymers were measured.

A head knows the effect of a condition from the polymers that were measured near it. Where those are few, its errors
are larger, also well inside the trained range.
"""

from dataclasses import dataclass

import numpy as np

from unipoly.heads.features.design import Design
from unipoly.heads.features.tanimoto import row_blocks

NEIGHBOURS = 5
FLOOR = 0.3  # Added to the distance, in standard deviations: errors do not vanish under the most usual conditions.


@dataclass(frozen=True)
class Rarity:
    """A sample of the training rows' conditions, each polymer's rows together."""

    points: np.ndarray  # float32 [rows, columns]
    starts: np.ndarray  # int [polymers]: where each polymer's rows begin

    @classmethod
    def of(cls, sample: Design, polymers: np.ndarray) -> "Rarity":
        """Keep these rows, given the number of each one's polymer."""
        order = np.argsort(polymers, kind="stable")
        return cls(_points(sample)[order], np.unique(polymers[order], return_index=True)[1])

    def widening(self, design: Design, own: bool = False) -> np.ndarray:
        """The factor [rows] on an interval: the root of the mean distance to the nearest rows of five polymers.

        With ``own``, the rows are those of the sample, and the nearest polymer, their own, is passed over.
        """
        queries, distances = _points(design), np.empty(len(design))
        for rows in row_blocks(len(queries), len(self.points)):
            partial = (self.points**2).sum(axis=1) - 2 * queries[rows] @ self.points.T
            squares = np.minimum.reduceat(partial, self.starts, axis=1) + (queries[rows] ** 2).sum(axis=1)[:, None]
            distances[rows] = np.sqrt(np.sort(squares, axis=1)[:, int(own) : own + NEIGHBOURS].clip(0)).mean(axis=1)
        return np.sqrt(distances + FLOOR)


def _points(design: Design) -> np.ndarray:
    """The conditions' columns, scaled so that each condition counts alike however many it has."""
    widths = np.bincount(design.groups)[design.groups[-design.varying :]]
    return design.conditions / np.sqrt(widths, dtype=np.float32)
