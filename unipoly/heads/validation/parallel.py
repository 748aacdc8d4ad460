"""Running independent fits side by side."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from loky import cpu_count
from threadpoolctl import threadpool_limits

from unipoly.support.progress import Progress

T = TypeVar("T")
MOST_AT_ONCE = 6
LARGE = 4000  # Labels. One Gaussian process fit can then take a gigabyte, so only two run at once.


def run_fits(jobs: Sequence[Callable[[], T]], labels: int, progress: Progress) -> list[T]:
    """Give each job's result, in order. Threads suffice: the time is spent in NumPy, LAPACK and LightGBM."""
    workers = min(cpu_count(), len(jobs), 2 if labels > LARGE else MOST_AT_ONCE)
    results: list[T] = []
    progress("Training", 0, len(jobs))
    with threadpool_limits(max(cpu_count() // workers, 1) if labels > LARGE else 1, user_api="blas"):
        pool = ThreadPoolExecutor(workers)
        try:
            for future in [pool.submit(job) for job in jobs]:
                results.append(future.result())
                progress("Training", len(results), len(jobs))
        finally:
            pool.shutdown(cancel_futures=True)
    return results
