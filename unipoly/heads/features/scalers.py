"""Scaling of one block of columns."""

from dataclasses import dataclass

import numpy as np

MOSTLY_ZERO = 0.3  # A non-negative column with this share of zeros is a count, and its square root is used.
WIDEST_RANGE = 5.0  # In scaled units. Keeps a group that few polymers have from dominating every distance.
FURTHEST = 10.0  # Scaled values of new rows are clipped here.
COMPONENTS = 64  # Principal components kept of an embedding.


@dataclass(frozen=True)
class ColumnScaler:
    """Centres and scales named columns. Constant columns are dropped, and a missing value becomes the mean."""

    columns: np.ndarray
    rooted: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, block: np.ndarray) -> "ColumnScaler":
        """Learn from ``block`` [polymers, columns], which has no NaN."""
        block = block.astype(np.float32)
        columns = np.flatnonzero(np.ptp(block, axis=0) > 1e-6 * np.abs(block).max(axis=0) + 1e-9)
        block = block[:, columns]
        rooted = ((block == 0).mean(axis=0) > MOSTLY_ZERO) & (block.min(axis=0) >= 0)
        block = np.where(rooted, np.sqrt(np.abs(block)), block)
        scale = np.maximum(block.std(axis=0), np.ptp(block, axis=0) / WIDEST_RANGE)
        return cls(columns, rooted, block.mean(axis=0), scale)

    def __call__(self, block: np.ndarray) -> np.ndarray:
        block = block[:, self.columns].astype(np.float32)
        return (np.where(self.rooted, np.sqrt(np.abs(block)), block) - self.centre) / self.scale


@dataclass(frozen=True)
class VectorScaler:
    """Turns an embedding onto its principal axes, half whitened. A missing vector becomes the mean."""

    centre: np.ndarray
    axes: np.ndarray  # float32 [width, components]

    @classmethod
    def of(cls, block: np.ndarray) -> "VectorScaler":
        """Learn from ``block`` [polymers, width]."""
        block = block[~np.isnan(block[:, 0])]
        centre = block.sum(axis=0) / max(len(block), 1)
        variances, axes = np.linalg.eigh(((block - centre).T @ (block - centre)).astype(float) / max(len(block), 1))
        kept = np.flatnonzero(variances > 1e-6 * variances[-1] + 1e-12)[::-1][:COMPONENTS]
        spreads = np.sqrt(variances[kept])
        return cls(centre, (axes[:, kept] * np.sqrt(len(kept) / (spreads * spreads.sum()))).astype(np.float32))

    def __call__(self, block: np.ndarray) -> np.ndarray:
        return np.nan_to_num(block - self.centre) @ self.axes
