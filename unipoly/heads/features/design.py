"""Scaling of features, learned from the training polymers alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.names import MODALITY_VECTORS
from unipoly.heads.features.tanimoto import Prints, Vocabulary
from unipoly.models.modalities import VECTORS

MOSTLY_ZERO = 0.3  # A non-negative column with this share of zeros is a count, and its square root is used.
WIDEST_RANGE = 5.0  # In scaled units. Keeps a group that few polymers have from dominating every distance.
FURTHEST = 10.0  # Scaled values of new polymers are clipped here.
COMPONENTS = 64  # Principal components kept of an embedding.


@dataclass(frozen=True)
class Design:
    """What a head reads."""

    dense: np.ndarray  # float32 [polymers, columns]: scaled
    groups: np.ndarray  # int [columns]: the feature that each column came from
    prints: Prints | None  # None unless counts are among the features.
    modalities: dict[str, np.ndarray]  # The chosen modality vectors as stored, NaN where absent.

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: np.ndarray | slice) -> "Design":
        """The polymers at these positions."""
        modalities = {name: block[rows] for name, block in self.modalities.items()}
        return Design(self.dense[rows], self.groups, self.prints and self.prints.take(rows), modalities)

    def table(self) -> np.ndarray:
        """One matrix, for heads that need one: the dense columns, then the counts of frequent environments."""
        return np.hstack([self.dense, 4 * self.prints.frequent]) if self.prints else self.dense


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


@dataclass(frozen=True)
class Scaling:
    """Everything learned from the training inputs that turns any inputs into a design."""

    scalers: dict[str, ColumnScaler | VectorScaler]
    vocabulary: Vocabulary | None

    @classmethod
    def of(cls, inputs: Inputs, features: Sequence[str]) -> "Scaling":
        """Learn how to scale these features."""
        scalers = {
            name: VectorScaler.of(inputs.blocks[name]) if name in VECTORS else ColumnScaler.of(inputs.blocks[name])
            for name in features
            if name != "counts"
        }
        return cls(scalers, Vocabulary.of(inputs.counts) if "counts" in features else None)

    def __call__(self, inputs: Inputs) -> Design:
        blocks = [scaler(inputs.blocks[name]) for name, scaler in self.scalers.items()]
        blocks.append(np.zeros((len(inputs), 1)))  # So that a design is never empty.
        return Design(
            dense=np.hstack(blocks, dtype=np.float32).clip(-FURTHEST, FURTHEST),
            groups=np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks]),
            prints=self.vocabulary.encode(inputs.counts) if self.vocabulary else None,
            modalities={name: inputs.blocks[name] for name in self.scalers if name in MODALITY_VECTORS},
        )
