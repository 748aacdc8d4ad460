"""A source's answers for a chunk of candidates, as tables."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from unipoly.errors import StructureError
from unipoly.support.batching import read_ahead
from unipoly_store.learning.candidates import Candidate

if TYPE_CHECKING:
    from unipoly_store.learning.choosing import Source
    from unipoly_store.learning.predictors import Columns

Run = tuple[list[Candidate], list["Columns"]]

_MOST_THREADS = 4  # Each holds a few hundred MB.


def answered(source: "Source", chunk: list[Candidate]) -> Iterator[Run]:
    """Runs of the chunk, each with the results for its candidates that have no ``reason``.

    There is one run, unless RDKit fails on a structure. Halving the chunk then finds it, and it gets its reason.
    """
    readable = [candidate for candidate in chunk if not candidate.reason]
    try:
        results = source(readable) if readable else [{"property": name} for name in source.properties]
    except StructureError as error:
        middle = len(chunk) // 2
        for part in [chunk[:middle], chunk[middle:]] if middle else [[replace(chunk[0], reason=str(error))]]:
            yield from answered(source, part)
    else:
        yield chunk, results


def answered_in_threads(source: "Source", chunks: Iterable[list[Candidate]], workers: int | None) -> Iterator[Run]:
    """``answered`` for several chunks at once, in order. For stored polymers, all of the time is spent in NumPy."""
    from loky import cpu_count
    from threadpoolctl import threadpool_limits

    threads = min(workers or cpu_count(), _MOST_THREADS)
    with threadpool_limits(max(cpu_count() // threads, 1), user_api="blas"):
        pool = ThreadPoolExecutor(threads)
        try:
            jobs = (pool.submit(lambda each: list(answered(source, each)), chunk) for chunk in chunks)
            for job in read_ahead(jobs, threads):
                yield from job.result()
        finally:
            pool.shutdown(cancel_futures=True)


def result_tables(candidates: Sequence[Candidate], results: Sequence["Columns"], schema: pa.Schema) -> list[pa.Table]:
    """For each property, a row for each candidate. A field is the candidate's if it has one, or else the result's."""
    unreadable = np.array([bool(candidate.reason) for candidate in candidates], bool)
    places = pa.array(np.cumsum(~unreadable) - 1, mask=unreadable)
    described = {
        field.name: pa.array([getattr(candidate, field.name) for candidate in candidates], field.type)
        for field in schema
        if field.name in Candidate.__dataclass_fields__
    }
    return [
        pa.table(
            [described[name] if name in described else _spread(result.get(name), places) for name in schema.names],
            schema.names,
        ).cast(schema)
        for result in results
    ]


def _spread(values: Any, places: pa.Array) -> pa.Array:
    """Put the readable candidates' values in their places, with nulls between. One value fills every place."""
    if values is None or isinstance(values, str):
        return pa.repeat(values, len(places))
    return pa.array(values).take(places)
