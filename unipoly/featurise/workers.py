"""Featurisation in worker processes, where a molecule that crashes or hangs RDKit cannot stop the job."""

import logging
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, islice

import loky

from unipoly.errors import StructureError
from unipoly.featurise import featurise
from unipoly.records import Job, Record
from unipoly.support.batching import batched
from unipoly.support.processes import end_with

logger = logging.getLogger(__name__)

BATCH_SIZE = 16
BATCHES_AHEAD = 32  # Enough work to keep the workers busy while the model runs.
TIMEOUT = 120.0
_IDLE_EXIT = 20.0  # Seconds after which a worker with nothing to do frees its memory.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

Featuriser = Callable[[Job], Record]


def featurise_all(
    jobs: Iterable[Job],
    workers: int | None = None,
    *,
    on_failure: Callable[[Job, StructureError], None] | None = None,
    function: Featuriser = featurise,
    timeout: float = TIMEOUT,
) -> Iterator[Record]:
    """Yield each job's record, in order, from ``workers`` processes (default: one for each CPU).

    A batch that fails is redone one polymer at a time, and a polymer that fails alone is redone without its
    conformer. If even that fails, it is passed to ``on_failure`` and skipped, or raises where there is none.
    """
    workers = workers or loky.cpu_count()
    batches = batched(jobs, BATCH_SIZE)
    first = list(islice(batches, workers))
    if not first:
        return
    batches = chain(first, batches)
    pool = _Pool(len(first), function, timeout)
    window = max(BATCHES_AHEAD, 3 * workers)
    pending: deque[tuple[Sequence[Job], Future[list[Record]]]] = deque()
    try:
        while True:
            pending.extend((batch, pool.submit(batch)) for batch in islice(batches, window - len(pending)))
            if not pending:
                return
            batch, future = pending.popleft()
            records = pool.result(future)
            if records is None:
                records = [record for job in batch if (record := _rescue(pool, job, on_failure))]
                pending = deque((waiting, pool.submit(waiting)) for waiting, _ in pending)
            yield from records
    finally:
        pool.stop()


def _rescue(pool: "_Pool", job: Job, on_failure: Callable[[Job, StructureError], None] | None) -> Record | None:
    if records := pool.result(pool.submit([job])):
        return records[0]
    if records := pool.result(pool.submit([replace(job, make_conformer=False)])):
        logger.warning("No conformer for %s: RDKit failed or took too long.", job.smiles)
        return records[0]
    error = StructureError(f"RDKit could not process '{job.smiles}' ({pool.last_failure}).", "RDKit failed")
    if on_failure is None:
        raise error
    on_failure(job, error)
    return None


class _Pool:
    """A process pool that is replaced after any failure. loky needs no ``__main__`` guard in the user's script."""

    def __init__(self, workers: int, function: Featuriser, timeout: float) -> None:
        self.workers, self.function, self.timeout = workers, function, timeout
        self.last_failure = ""
        self._executor: loky.ProcessPoolExecutor | None = None

    def submit(self, jobs: Sequence[Job]) -> Future[list[Record]]:
        if self._executor is None:
            self._executor = loky.ProcessPoolExecutor(
                self.workers,
                timeout=_IDLE_EXIT,
                initializer=_start_worker,
                initargs=(os.getpid(),),
                env=_ONE_THREAD,
            )
        try:
            return self._executor.submit(_run, self.function, jobs)
        except loky.BrokenProcessPool as error:
            failed: Future[list[Record]] = Future()
            failed.set_exception(error)
            return failed

    def result(self, future: Future[list[Record]]) -> list[Record] | None:
        try:
            return future.result(self.timeout)
        except Exception as error:  # A crash, a time-out or any error from RDKit.
            self.last_failure = type(error).__name__
            self.stop()
            return None

    def stop(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._executor = None


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with(parent)


def _run(function: Featuriser, jobs: Sequence[Job]) -> list[Record]:
    return [function(job) for job in jobs]
