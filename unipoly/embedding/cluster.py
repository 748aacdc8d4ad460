"""Featurising and embedding on a Ray cluster, with the functions that a local run uses.

CPU tasks featurise blocks of jobs, and actors (one for each GPU, if there are any) embed them. Jobs, results and the
model's files all travel through Ray's object store, so the nodes need no shared disk.
"""

import logging
import math
import os
import pickle
import socket
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from unipoly.embedding.embedder import Embedder
from unipoly.errors import StructureError, UnipolyError
from unipoly.featurise.many import featurise_many
from unipoly.records import Job, Record
from unipoly.support.batching import batched
from unipoly.support.extras import has_extra

MAX_BLOCK = 2_000  # Jobs in one task: enough to repay starting RDKit and filling its fragment cache.
BLOCKS_PER_CPU = 10  # In one Ray dataset. Jobs are read this far ahead, and the actors restart after each dataset.
CONNECT_TIMEOUT = 5.0

Packed = dict[str, bytes]  # One block, pickled, under the key "block"


def embed_on_ray(
    jobs: Iterable[Job],
    model: Path,
    address: str,
    device: str,
    on_failure: Callable[[Job, StructureError], None] | None = None,
) -> Iterator[tuple[list[Record], dict[str, np.ndarray]]]:
    """Yield blocks of records, in the jobs' order, each with what ``Embedder.embed`` returns for it.

    ``address`` is the head's ``HOST:PORT``, or ``auto``; this process must run on one of the cluster's nodes. Work
    lost with a node is redone. ``on_failure`` is as in ``featurise_many``.
    """
    with _connected(address) as ray:
        resources = ray.cluster_resources()
        cpus = max(1, int(resources.get("CPU", 0)))
        actors = _actor_options(cpus, int(resources.get("GPU", 0)), device)
        actors["fn_constructor_args"] = [ray.put(_read_folder(model)), "cuda" if actors["num_gpus"] else "cpu"]
        for window in batched(jobs, cpus * BLOCKS_PER_CPU * MAX_BLOCK):
            size = min(MAX_BLOCK, math.ceil(len(window) / (2 * cpus)))
            rows = [_pack(block) for block in batched(window, size)]
            dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
            featurised = dataset.map(_featurise, fn_args=[_versions()], num_cpus=1)
            for row in featurised.map(_Embed, **actors).iter_rows():
                records, failures, vectors = _unpack(row)
                for job, message in failures:
                    error = StructureError(message, "RDKit failed")
                    if on_failure is None:
                        raise error
                    on_failure(job, error)
                if records:
                    yield records, vectors


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """Give the ``ray`` module, connected. A connection that the caller has already made is used and left open."""
    if not has_extra("ray"):
        raise UnipolyError("Ray is not installed. Run `pip install '.[ray]'` in the checkout, on every node.")
    _check_address(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray.data

    ours = not ray.is_initialized()
    try:
        if ours:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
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


def _actor_options(cpus: int, gpus: int, device: str) -> dict[str, Any]:
    """Size the pool of embedding actors. They reserve no CPU, so that a cluster cut down to one core still finishes."""
    from ray.data import ActorPoolStrategy

    if device not in ("auto", "cpu", "cuda"):
        raise UnipolyError(f"Ray assigns the GPUs, so the device cannot be {device}. Give auto, cpu or cuda.")
    if device == "cuda" and not gpus:
        raise UnipolyError("The Ray cluster has no GPU. Add a node that has one, or use the device cpu.")
    gpus = 0 if device == "cpu" else gpus
    pool = ActorPoolStrategy(min_size=1, max_size=gpus or math.ceil(cpus / 2))
    return {"compute": pool, "num_cpus": 0, "num_gpus": min(gpus, 1)}


def _featurise(row: Packed, versions: dict[str, str]) -> Packed:
    """Featurise a block in a child process, so that a molecule that crashes RDKit is not retried for ever."""
    if _versions() != versions:
        raise UnipolyError(f"A node has {_versions()}, and would give other vectors than {versions}.")
    failures: list[tuple[Job, str]] = []
    records = list(featurise_many(_unpack(row), 1, on_failure=lambda job, error: failures.append((job, str(error)))))
    return _pack((records, failures))


class _Embed:
    """An actor with a private copy of the model."""

    def __init__(self, files: Any, device: str) -> None:
        import ray

        self._folder = tempfile.TemporaryDirectory(prefix="unipoly-model-")
        for name, content in ray.get(files).items():
            path = Path(self._folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self._embedder = Embedder(self._folder.name, device, threads=1)

    def __call__(self, row: Packed) -> Packed:
        records, failures = _unpack(row)
        return _pack((records, failures, self._embedder.embed(records) if records else {}))

    def __del__(self) -> None:
        self._folder.cleanup()


def _read_folder(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _versions() -> dict[str, str]:
    return {package: version(package) for package in ("unipoly-store", "rdkit")}


def _pack(block: object) -> Packed:
    return {"block": pickle.dumps(block)}


def _unpack(row: Packed) -> Any:
    return pickle.loads(row["block"])
