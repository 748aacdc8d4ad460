"""Worker processes, in which a molecule that crashes or hangs RDKit cannot stop the job.

All jobs of a process share one pool, whose workers end when they have been idle for a while. It is replaced after any
failure. loky needs no ``__main__`` guard in the user's script.
"""

import importlib
import os
import signal
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

import loky

from unipoly.errors import StructureError
from unipoly.support.processes import end_with

Item = TypeVar("Item")
Result = TypeVar("Result")

FEW = 16  # Up to this many polymers are featurised sooner than workers could start.
TIMEOUT = 120.0
_IDLE_EXIT = 20.0  # Seconds after which a worker with nothing to do frees its memory.
_LONG_FILE = 100_000  # Bytes.
_SETTINGS = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc would hand each batch's arrays back to the system, and fault their pages in again for the next.
    **dict.fromkeys(("MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"), str(32 << 20)),
}


@dataclass(frozen=True)
class Failure:
    """In place of the result of an item that crashed, hung or raised, even on its own."""

    cause: str

    def error(self, smiles: str) -> StructureError:
        return StructureError(f"RDKit could not process '{smiles}' ({self.cause}).", "RDKit failed")


class Pool(Protocol):
    """Where batches run."""

    size: int
    is_stopped: bool

    def submit(self, function: Callable[[Sequence[Item]], Result], items: Sequence[Item]) -> Future[Result]: ...

    def result(self, future: Future[Result], timeout: float) -> Result | Failure: ...

    def stop(self) -> None: ...


remote_pool: ContextVar[Pool | None] = ContextVar("remote_pool", default=None)  # It replaces this machine's.


@dataclass(eq=False)
class Task(Generic[Item, Result]):
    """A batch on its way. ``function`` gives a result for each of the ``items``."""

    function: Callable[[Sequence[Item]], Iterable[Result]]
    items: Sequence[Item]
    pool: Pool
    future: Future[Iterable[Result]]


def worker_count(asked: int | None) -> int:
    """By default, there is one for each CPU."""
    return remote.size if (remote := remote_pool.get()) else asked or int(loky.cpu_count())


def blas_beside_workers() -> AbstractContextManager[object]:
    """Limit this process to its fifth of the work. More threads would only spin while they wait for a core."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(max(int(loky.cpu_count()) // 5, 1), user_api="blas")


def warm_up_for(file: object, count: int | None) -> None:
    """If this is a long file of candidates, have the workers start while the caller is loading its models."""
    with suppress(OSError, ValueError):
        if isinstance(file, str | Path) and Path(file).stat().st_size > _LONG_FILE:
            size = worker_count(count)
            for _ in range(size):
                _shared_pool(size, size).submit(_import, ["unipoly.featurise.naming", "unipoly.featurise.features"])


class Workers:
    """One job's use of the pool: ``count`` processes, or fewer for few ``batches``.

    Leaving its ``with`` block stops whatever the job has still running.
    """

    def __init__(self, count: int | None, batches: int | None = None, timeout: float = TIMEOUT) -> None:
        self.count, self._timeout = worker_count(count), timeout
        self._needed = min(self.count, batches or self.count)
        self._unfinished: dict[Task[Any, Any], None] = {}
        self._spare = _Pool(1)  # For second tries, which no other job's failure can then touch.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pool in {self._spare, *(task.pool for task in self._unfinished if not task.future.done())}:
            pool.stop()

    def start(
        self, function: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item]
    ) -> Task[Item, Result]:
        pool = _shared_pool(self._needed, self.count)
        task = Task(function, items, pool, pool.submit(function, items))
        self._unfinished[task] = None
        return task

    def finish(self, task: Task[Item, Result]) -> list[Result | Failure]:
        """Wait for a batch. If it fails, its items are redone one at a time."""
        self._restart_lost()
        results = task.pool.result(task.future, self._timeout)
        del self._unfinished[task]
        if isinstance(results, Failure):
            return [self.alone(task.function, item) for item in task.items]
        return list(results)

    def alone(self, function: Callable[[Sequence[Item]], Iterable[Result]], item: Item) -> Result | Failure:
        """Run one item, in a process that runs nothing else."""
        self._spare = _Pool(1) if self._spare.is_stopped else self._spare
        results = self._spare.result(self._spare.submit(function, [item]), self._timeout)
        return results if isinstance(results, Failure) else next(iter(results))

    def _restart_lost(self) -> None:
        """Start again the batches that went down with a pool that was stopped for another's sake."""
        for task in self._unfinished:
            if task.pool.is_stopped and not _has_result(task.future):
                task.pool = _shared_pool(self._needed, self.count)
                task.future = task.pool.submit(task.function, task.items)


class _Pool:
    """Its processes start with the first batch."""

    def __init__(self, size: int) -> None:
        self.size, self.owner, self.is_stopped = size, os.getpid(), False
        self._executor: loky.ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    def submit(self, function: Callable[[Sequence[Item]], Result], items: Sequence[Item]) -> Future[Result]:
        try:
            with self._lock:
                self._executor = self._executor or loky.ProcessPoolExecutor(
                    self.size, timeout=_IDLE_EXIT, initializer=_start_worker, initargs=(self.owner,), env=_SETTINGS
                )
                return self._executor.submit(function, items)
        except RuntimeError as error:  # It is broken or shut down.
            self.stop()
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def result(self, future: Future[Result], timeout: float) -> Result | Failure:
        try:
            return future.result(timeout)
        except Exception as error:  # A crash, a time-out or any error from RDKit.
            self.stop()
            return Failure(type(error).__name__)

    def stop(self) -> None:
        self.is_stopped = True
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)


_shared: _Pool | None = None
_shared_lock = threading.Lock()


def _shared_pool(least: int, most: int) -> Pool:
    """A pool that is replaced finishes the work that it has, and ends once no task refers to it."""
    global _shared
    if remote := remote_pool.get():
        return remote
    with _shared_lock:
        if _shared is None or _shared.is_stopped or _shared.owner != os.getpid() or not least <= _shared.size <= most:
            _shared = _Pool(least)
        return _shared


def _import(modules: Sequence[str]) -> None:
    for module in modules:
        importlib.import_module(module)


def _has_result(future: Future[Any]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with(parent)
