"""Some candidates, with the columns that they came with."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa

from unipoly.support.batching import batched
from unipoly_store.learning.candidates import CHUNK_SIZE, Candidate, typed_candidates
from unipoly_store.storage.state import State


@dataclass(frozen=True)
class Chunk:
    """``own`` has a row for each candidate, and the same columns in every chunk of a pool."""

    candidates: list[Candidate]
    own: pa.Table

    def __len__(self) -> int:
        return len(self.candidates)

    def take(self, rows: Sequence[int] | np.ndarray) -> "Chunk":
        """The candidates at these positions."""
        return Chunk([self.candidates[row] for row in rows], self.own.take(pa.array(rows, pa.int64())))


def made_chunks(
    state: State, made: Iterable[tuple[str | Candidate, Mapping[str, object]]], schema: pa.Schema
) -> Iterator[Chunk]:
    """Chunks of polymers that were put together here, each with its cells. A ``Candidate`` stands for a failure."""
    for batch in batched(made, CHUNK_SIZE):
        read = chain.from_iterable(typed_candidates(state, [each for each, _ in batch if isinstance(each, str)]))
        candidates = [next(read) if isinstance(each, str) else each for each, _ in batch]
        yield Chunk(candidates, pa.Table.from_pylist([cells for _, cells in batch], schema))
