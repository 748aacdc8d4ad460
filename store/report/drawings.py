"""Drawing many structures while the rest of the report is worked out."""

import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from unipoly.chem.drawing import structure_svg
from unipoly.support.processes import end_with

_FOR_EACH_WORKER = 300  # Fewer are drawn sooner than a worker starts.
_MOST_WORKERS = 8


@contextmanager
def drawing(smiles: Iterable[str]) -> Iterator[tuple[list[str], Iterator[str]]]:
    """Give the distinct structures, and their SVG in the same order. Many are drawn in workers, which start at once."""
    import loky

    distinct = list(dict.fromkeys(smiles))
    workers = min(loky.cpu_count(), len(distinct) // _FOR_EACH_WORKER, _MOST_WORKERS)
    if workers < 2:
        yield distinct, map(structure_svg, distinct)
        return
    pool = loky.ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield distinct, pool.map(structure_svg, distinct, chunksize=100)
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with(parent)
