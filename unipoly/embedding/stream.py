"""From jobs to vectors, chunk by chunk."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from unipoly.records import Job, Record
from unipoly.support.batching import batched

if TYPE_CHECKING:
    from unipoly.embedding.embedder import Embedder

CHUNK_SIZE = 256
_FEW = 16  # Up to this many polymers are featurised sooner than workers could start.

Chunk = tuple[list[Record], dict[str, np.ndarray]]


def featurise_jobs(jobs: Sequence[Job], workers: int | None = None) -> Iterator[Record]:
    """Featurise a few jobs in this process, and more in workers."""
    if len(jobs) <= _FEW:
        from unipoly.featurise import featurise

        return map(featurise, jobs)
    from unipoly.featurise.workers import featurise_all

    return featurise_all(jobs, workers)


def embed_records(records: Iterable[Record], embedder: "Embedder", *, text: bool = True) -> Iterator[Chunk]:
    """Run the model on chunks of a stream, while the workers that feed it go on."""
    for chunk in batched(records, CHUNK_SIZE):
        yield chunk, embedder.embed(chunk, text=text)
