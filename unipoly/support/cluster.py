"""Connecting to a Ray cluster, and letting its CPUs stand in for this machine's workers."""

import logging
import os
import socket
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from unipoly.errors import UnipolyError
from unipoly.support.extras import has_extra
from unipoly.support.pool import Failure, Item, Result, Workers, remote_pool

CONNECT_TIMEOUT = 5.0


@contextmanager
def workers_on(address: str | None) -> Iterator[None]:
    """Within the block, ``Workers`` hand their batches to the cluster at ``address``, if there is one."""
    if address is None:
        yield
        return
    with connected(address) as ray:
        token = remote_pool.set(_RayPool(ray))
        try:
            yield
        finally:
            remote_pool.reset(token)


class _RayPool:
    """Ray redoes the batches that are lost with a node. Any other failure of its own ends the job."""

    is_stopped = False

    def __init__(self, ray: Any) -> None:
        self.size = max(1, int(ray.cluster_resources().get("CPU", 0)))
        self._task, self._versions = ray.remote(num_cpus=1)(run_batch), own_versions()

    def submit(self, function: Callable[[Sequence[Item]], Result], items: Sequence[Item]) -> Future[Result]:
        return self._task.remote(function, items, self._versions).future()

    def result(self, future: Future[Result], timeout: float) -> Result | Failure:
        return future.result()  # The node keeps the time.

    def stop(self) -> None:
        """The cluster is not ours to stop."""


def run_batch(
    function: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item], versions: dict[str, str]
) -> list[Result | Failure]:
    """On a node: run a batch in a child process, so that a molecule that crashes RDKit costs only itself."""
    require_versions(versions)
    with Workers(1) as pool:
        return pool.finish(pool.start(function, items))


def own_versions() -> dict[str, str]:
    return {package: version(package) for package in ("unipoly-store", "rdkit")}


def require_versions(versions: dict[str, str]) -> None:
    """On a node: refuse to work for a process that has other versions."""
    if own_versions() != versions:
        raise UnipolyError(f"A node has {own_versions()}, and would give other vectors than {versions}.")


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Give the ``ray`` module, connected. A connection that the caller has already made is used and left open."""
    if not has_extra("ray"):
        raise UnipolyError("Ray is not installed. Run `pip install '.[ray]'` in the checkout, on every node.")
    _check_address(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    ours = not ray.is_initialized()
    try:
        if ours:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        with redirect_stdout(sys.stderr):  # Ray prints a lost node's log among the results.
            yield ray
    except (ray.exceptions.RayError, ConnectionError) as error:
        cause = str(getattr(error, "cause", None) or error).strip().splitlines()[-1].rstrip(".")
        raise UnipolyError(f"The job on Ray failed: {cause}. Fix that and run the same command again.") from error
    finally:
        if ours:
            ray.shutdown()


def _check_address(address: str) -> None:
    """Refuse a bad address at once: Ray would retry it for minutes, or start a cluster of its own."""
    if address == "auto":
        return
    try:
        parts = urlsplit(f"//{address}")
        if not parts.hostname or parts.port is None or parts.path:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), CONNECT_TIMEOUT).close()
    except ValueError:
        raise UnipolyError(f"'{address}' is not a Ray address. Give the head's HOST:PORT, or auto.") from None
    except OSError:
        raise UnipolyError(f"No Ray cluster answers at {address}. Start one, or correct the address.") from None
