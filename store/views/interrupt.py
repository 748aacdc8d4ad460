"""Queries that Ctrl-C can stop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import duckdb

Result = TypeVar("Result")

_POLL_SECONDS = 0.1  # On Windows, a wait with no time limit is deaf to Ctrl-C.


def interruptible(connection: duckdb.DuckDBPyConnection, query: Callable[[], Result]) -> Result:
    """Run ``query``, which uses ``connection``. Ctrl-C cancels it, and raises ``KeyboardInterrupt``.

    DuckDB looks for signals only between its tasks, and a join can be one task. So the query gets a thread of its own,
    and the calling thread stays free to take the signal.
    """
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(query)
        try:
            while wait([running], _POLL_SECONDS).not_done:
                pass
        finally:
            while not running.done():  # An interrupt that comes before the query has begun is lost.
                connection.interrupt()
                wait([running], _POLL_SECONDS)
    return running.result()
