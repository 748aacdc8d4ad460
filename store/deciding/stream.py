"""From a request to a stream of results, chunk by chunk. ``screen`` and ``suggest`` differ only in what they keep."""

from collections.abc import Callable, Iterable, Iterator

from unipoly.featurise.features import featurised_ahead
from unipoly.support.progress import Progress
from unipoly_store.deciding.chunks import Chunk
from unipoly_store.deciding.options import Options, Texts
from unipoly_store.deciding.pool import Pool, named_chunks
from unipoly_store.deciding.rules import structure_rules
from unipoly_store.deciding.shortlist import Survivors
from unipoly_store.deciding.sieve import Predicted, Sieve
from unipoly_store.deciding.tally import Tally
from unipoly_store.deciding.wants import listed, read_goal
from unipoly_store.export.tables import table_writer
from unipoly_store.learning.candidates import new_keys
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State

Pick = Callable[[Predicted, Tally], Survivors]
"""Keeps some of a chunk's predicted candidates, and tells the tally of the others."""


def open_sieve(store: Database, want: Texts, maximize: Texts, minimize: Texts, options: Options) -> Sieve:
    """Read the goal, and load what predicts it. Most mistakes show here, before any candidate is read."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if (rejects := options.get("rejects")) is not None:
        table_writer(rejects)
    state = store.read() if store.exists else State(store.path, Catalog())
    goal, ruled_out = read_goal(state, want, maximize, minimize, options.get("strict_units", False))
    without = [*ruled_out, *listed(options.get("without"))]
    return Sieve(state, goal, structure_rules(options.get("contains"), options.get("has_unit"), without), options)


def sift(sieve: Sieve, pick: Pick, chunk: Chunk) -> tuple[Survivors, Tally]:
    """All the work on one chunk. It depends on no other, so chunks may be taken in any order and in any process."""
    tally = Tally()
    parts = [pick(predicted, tally) for predicted in sieve(chunk, tally)]
    return Survivors.joined(parts) if parts else Survivors.none(chunk.own.schema, sieve), tally


def ahead(sieve: Sieve, chunks: Iterable[Chunk]) -> Iterable[Chunk]:
    """Have the workers featurise what comes next, unless a rule may yet drop it."""
    if sieve.rules:
        return chunks
    return featurised_ahead(chunks, lambda chunk: new_keys(chunk.candidates), sieve.options.get("workers"))


def sifted(sieve: Sieve, pick: Pick, pool: Pool) -> Iterator[tuple[Survivors, Tally]]:
    """``sift`` for each chunk of the pool."""
    chunks = pool.chunks if pool.rows is None else named_chunks(sieve.state, pool.rows, sieve.options)
    return (sift(sieve, pick, chunk) for chunk in ahead(sieve, chunks))


def stream(
    sieve: Sieve, parts: Iterable[tuple[Survivors, Tally]], total: int | None, tally: Tally, progress: Progress
) -> Iterator[Survivors]:
    """What each part leaves, once it is counted. At the end, the unreadable candidates are reported."""
    progress("Screening", tally.seen, total)
    for kept, counts in parts:
        tally.add(counts)
        progress("Screening", tally.seen, total)
        yield kept
    tally.report_rejects(sieve.options.get("rejects"))
