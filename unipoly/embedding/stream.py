"""From records to vectors, chunk by chunk."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from unipoly.models.modalities import VECTORS
from unipoly.records import Record
from unipoly.support.batching import batched

if TYPE_CHECKING:
    from unipoly.embedding.embedder import Embedder

CHUNK_SIZE = 256

Chunk = tuple[list[Record], dict[str, np.ndarray]]


def embed_records(
    records: Iterable[Record], embedder: "Embedder", wanted: Collection[str] = VECTORS
) -> Iterator[Chunk]:
    """Run the model on chunks of a stream, while the workers that feed it go on."""
    for chunk in batched(records, CHUNK_SIZE):
        yield chunk, embedder.compute(chunk, wanted)
