"""Tanimoto similarity of count fingerprints.

With a and b the square roots of two polymers' counts, the similarity is a·b / (a·a + b·b - a·b): a valid kernel.
Frequent environments are held densely and the rest sparsely, which makes the products several times faster.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

FREQUENT = 128
BLOCK_ENTRIES = 4_000_000  # Pairs compared at once.


@dataclass(frozen=True)
class Prints:
    """Square roots of counts, in the columns of a vocabulary."""

    frequent: np.ndarray  # float32 [polymers, at most FREQUENT]
    rare: sparse.csr_array  # float32 [polymers, other keys]
    squares: np.ndarray  # float32 [polymers]: a·a, with environments outside the vocabulary included

    def take(self, rows: np.ndarray | slice) -> "Prints":
        """The polymers at these positions."""
        return Prints(self.frequent[rows], self.rare[rows], self.squares[rows])


@dataclass(frozen=True)
class Vocabulary:
    """The Morgan environments of the training polymers."""

    keys: np.ndarray  # int64 [keys], sorted
    columns: np.ndarray  # int64 [keys]: the rank of each key by the number of polymers that have it

    @classmethod
    def of(cls, counts: sparse.csr_array) -> "Vocabulary":
        """Collect the keys of ``Inputs.counts``."""
        keys, polymers = np.unique(counts.indices, return_counts=True)
        return cls(keys, np.argsort(np.argsort(-polymers, kind="stable")))

    def encode(self, counts: sparse.csr_array) -> Prints:
        """Put any polymers' counts in these columns."""
        entries = counts.tocoo()
        places = np.searchsorted(self.keys, entries.col).clip(max=len(self.keys) - 1)
        seen = self.keys[places] == entries.col
        positions = entries.row[seen].astype(np.int32), self.columns[places[seen]].astype(np.int32)
        roots = sparse.csr_array((np.sqrt(entries.data[seen]), positions), (counts.shape[0], len(self.keys)))
        squares = np.bincount(entries.row, entries.data, counts.shape[0]).astype(np.float32)
        return Prints(roots[:, :FREQUENT].toarray(), roots[:, FREQUENT:], squares)


def tanimoto(first: Prints, second: Prints) -> np.ndarray:
    """All similarities, float32 [first, second]."""
    shared = first.frequent @ second.frequent.T
    shared += (first.rare @ second.rare.T).toarray()
    either = first.squares[:, None] + second.squares
    either -= shared
    return np.divide(shared, either, out=either)


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Cut a [rows, columns] computation into blocks of rows that take little memory."""
    step = max(BLOCK_ENTRIES // columns, 1)
    return [slice(start, start + step) for start in range(0, rows, step)]


def nearest(
    queries: Prints, references: Prints, count: int, apart: tuple[np.ndarray, np.ndarray] | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Find each query's most similar references, best first: positions and similarities, both [queries, count].

    ``apart`` numbers the queries and the references. Two that have the same number are given no similarity.
    """
    count = min(count, len(references.squares))
    shape = len(queries.squares), count
    positions, similarities = np.empty(shape, np.intp), np.empty(shape, np.float32)
    for rows in row_blocks(len(queries.squares), 8 * len(references.squares)):
        block = tanimoto(queries.take(rows), references)
        if apart:
            block[apart[0][rows, None] == apart[1]] = 0
        positions[rows], similarities[rows] = best_of(block, count)
    return positions, similarities.clip(0, 1)


def best_of(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's highest scores, best first: positions and values, both [rows, count]. ``scores`` is overwritten."""
    rows = np.arange(len(scores))
    positions, values = np.empty((len(scores), count), np.intp), np.empty((len(scores), count), scores.dtype)
    for rank in range(count):  # For a few, several times as fast as partitioning.
        positions[:, rank] = best = scores.argmax(axis=1)
        values[:, rank] = scores[rows, best]
        scores[rows, best] = -np.inf
    return positions, values
