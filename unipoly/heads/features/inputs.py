"""The features that heads can learn from, for rows that are each a polymer under one set of conditions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from unipoly.heads.features.tanimoto import Vocabulary
from unipoly.labels.polymers import number_distinct
from unipoly.records import Counts

KEY_SPACE = 2**32
SOURCE = "source"  # A block that no head learns from: the number of the file or paper that each label came from.


@dataclass(frozen=True)
class Inputs:
    """Aligned features. Counts are always here, since they measure how familiar a polymer is."""

    smiles: np.ndarray  # str objects [rows]: each polymer's key, which for a homopolymer is its canonical SMILES
    counts: sparse.csr_array  # float32 [rows, KEY_SPACE]: a column for each Morgan key
    blocks: dict[str, np.ndarray]  # Dense features by name, each [rows, width]. NaN where absent.
    conditions: dict[str, np.ndarray] = field(default_factory=dict)  # A column [rows] for each ``Variable``.

    def __len__(self) -> int:
        return len(self.smiles)

    def take(self, rows: np.ndarray) -> "Inputs":
        """The rows at these positions."""
        blocks = {name: block[rows] for name, block in self.blocks.items()}
        conditions = {name: column[rows] for name, column in self.conditions.items()}
        return Inputs(self.smiles[rows], self.counts[rows], blocks, conditions)

    def distinct(self) -> "Inputs":
        """The first row of each polymer."""
        firsts = number_distinct(self.smiles)[1]
        return self if len(firsts) == len(self) else self.take(firsts)

    def unit_points(self, rows: np.ndarray) -> sparse.csr_array:
        """The square roots of these polymers' counts as unit vectors, [rows, environments that any of them has]."""
        prints = Vocabulary.of(self.counts[rows]).encode(self.counts[rows])
        points = sparse.hstack([sparse.csr_array(prints.frequent), prints.rare], format="csr")
        return sparse.csr_array(points.multiply(prints.squares[:, None] ** -0.5))

    def with_blocks(self, blocks: Mapping[str, np.ndarray]) -> "Inputs":
        """The same rows, with these blocks added or replaced."""
        return replace(self, blocks={**self.blocks, **blocks})


def stack_counts(counts: Sequence[Counts]) -> sparse.csr_array:
    """Build ``Inputs.counts`` from one fingerprint a polymer."""
    keys = np.concatenate([one.keys for one in counts], dtype=np.int64)
    values = np.concatenate([one.values for one in counts], dtype=np.float32)
    starts = np.cumsum([0, *(len(one.keys) for one in counts)])
    return sparse.csr_array((values, keys, starts), (len(counts), KEY_SPACE))
