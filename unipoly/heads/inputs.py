"""The features that heads can learn from, for a list of polymers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from unipoly.records import Counts, Record

KEY_SPACE = 2**32


@dataclass(frozen=True)
class Inputs:
    """Aligned features. Counts are always here, since they measure how familiar a polymer is."""

    smiles: np.ndarray  # str objects [polymers]: canonical
    counts: sparse.csr_array  # float32 [polymers, KEY_SPACE]: a column for each Morgan key
    blocks: dict[str, np.ndarray]  # Dense features by name, each [polymers, width]. NaN where absent.

    def __len__(self) -> int:
        return len(self.smiles)

    def take(self, rows: np.ndarray) -> "Inputs":
        """The polymers at these positions."""
        return Inputs(self.smiles[rows], self.counts[rows], {name: block[rows] for name, block in self.blocks.items()})

    def with_blocks(self, blocks: Mapping[str, np.ndarray]) -> "Inputs":
        """The same polymers, with these blocks added or replaced."""
        return Inputs(self.smiles, self.counts, {**self.blocks, **blocks})


def count_matrix(keys: np.ndarray, values: np.ndarray, lengths: Sequence[int] | np.ndarray) -> sparse.csr_array:
    """Build ``Inputs.counts`` from all polymers' keys and values, end to end, and the number that each has."""
    starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return sparse.csr_array((values.astype(np.float32), keys.astype(np.int64), starts), (len(lengths), KEY_SPACE))


def stack_counts(counts: Sequence[Counts]) -> sparse.csr_array:
    """Build ``Inputs.counts`` from one fingerprint a polymer."""
    keys, values = np.concatenate([one.keys for one in counts]), np.concatenate([one.values for one in counts])
    return count_matrix(keys, values, [len(one.keys) for one in counts])


def inputs_from_records(records: Sequence[Record], vectors: Mapping[str, np.ndarray]) -> Inputs:
    """Gather freshly computed features, with the embeddings of the same records."""
    blocks = {
        "descriptors": np.stack([record.descriptors for record in records]),
        "morgan": np.unpackbits(np.stack([record.bits for record in records]), axis=1),
    }
    smiles = np.array([record.smiles for record in records], dtype=object)
    return Inputs(smiles, stack_counts([record.counts for record in records]), {**blocks, **vectors})
