"""Featurising and embedding on a Ray cluster, with the functions that a local run uses.

CPU tasks featurise blocks of jobs, and actors (one for each GPU, if there are any) embed them. Jobs, results and the
model's files all travel through Ray's object store, so the nodes need no shared disk.
"""

import logging
import math
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from unipoly.embedding.embedder import Embedder
from unipoly.errors import StructureError, UnipolyError
from unipoly.featurise.many import featurise_many
from unipoly.records import Job, Record
from unipoly.support.batching import batched
from unipoly.support.cluster import connected, own_versions, require_versions

MAX_BLOCK = 2_000  # Jobs in one task: enough to repay starting RDKit and filling its fragment cache.
BLOCKS_PER_CPU = 10  # In one Ray dataset. Jobs are read this far ahead, and the actors restart after each dataset.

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
    with connected(address) as ray:
        _configure_data()
        resources = ray.cluster_resources()
        cpus = max(1, int(resources.get("CPU", 0)))
        actors = _actor_options(cpus, int(resources.get("GPU", 0)), device)
        actors["fn_constructor_args"] = [ray.put(_read_folder(model)), "cuda" if actors["num_gpus"] else "cpu"]
        for window in batched(jobs, cpus * BLOCKS_PER_CPU * MAX_BLOCK):
            size = min(MAX_BLOCK, math.ceil(len(window) / (2 * cpus)))
            rows = [_pack(block) for block in batched(window, size)]
            dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
            featurised = dataset.map(_featurise, fn_args=[own_versions()], num_cpus=1)
            for row in featurised.map(_Embed, **actors).iter_rows():
                records, failures, vectors = _unpack(row)
                for job, message in failures:
                    error = StructureError(message, "RDKit failed")
                    if on_failure is None:
                        raise error
                    on_failure(job, error)
                if records:
                    yield records, vectors


def _configure_data() -> None:
    from ray.data import DataContext

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False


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
    require_versions(versions)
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


def _pack(block: object) -> Packed:
    return {"block": pickle.dumps(block)}


def _unpack(row: Packed) -> Any:
    return pickle.loads(row["block"])
