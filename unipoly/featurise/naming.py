"""Giving a stream of stated polymers their identities, in worker processes if it is long."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from unipoly.chem.notations.registry import read_statement
from unipoly.chem.polymer import compose
from unipoly.chem.statement import Statement
from unipoly.errors import StructureError
from unipoly.support.batching import batched, is_short, read_ahead
from unipoly.support.pool import Failure, Task, Workers

Chunk = TypeVar("Chunk")
Stated = Statement | str  # A text may be in any notation.

BATCH_SIZE = 256
CHUNKS_AHEAD = 2


class Named(NamedTuple):
    """``Polymer.line``, ``key`` and ``has_shares``, or the ``reason`` why no polymer was stated."""

    line: str | None = None
    key: str | None = None
    has_shares: bool = False
    reason: str | None = None


def name_batch(stated: Sequence[Stated]) -> list[Named]:
    """Name each in this process."""
    return list(map(_name, stated))


def named_chunks(
    chunks: Iterable[Chunk], stated_in: Callable[[Chunk], Sequence[Stated]], workers: int | None = None
) -> Iterator[tuple[Chunk, list[Named]]]:
    """Each chunk with the names of what is stated in it. One chunk alone is named sooner than workers could start."""
    short, chunks = is_short(chunks, 1)
    if short:
        yield from ((chunk, name_batch(stated_in(chunk))) for chunk in chunks)
        return

    def start(chunk: Chunk) -> tuple[Chunk, list[Task[Stated, Named]]]:
        return chunk, [pool.start(name_batch, batch) for batch in batched(stated_in(chunk), BATCH_SIZE)]

    with Workers(workers) as pool:
        for chunk, tasks in read_ahead(map(start, chunks), max(CHUNKS_AHEAD, pool.count // 8)):
            results = (pair for task in tasks for pair in zip(task.items, pool.finish(task), strict=True))
            yield chunk, [_failed(stated, each) if isinstance(each, Failure) else each for stated, each in results]


def _name(stated: Stated) -> Named:
    try:
        polymer = compose(read_statement(stated) if isinstance(stated, str) else stated)
    except StructureError as error:
        return Named(reason=str(error))
    return Named(polymer.line, polymer.key, polymer.has_shares)


def _failed(stated: Stated, failure: Failure) -> Named:
    return Named(reason=str(failure.error(stated if isinstance(stated, str) else " + ".join(stated.units))))
