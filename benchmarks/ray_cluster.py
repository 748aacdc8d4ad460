"""Check on a real two-node Ray cluster that `ingest --ray` stores what a local run does, also when a node is killed.

    python benchmarks/ray_cluster.py DATA

Both nodes run on this machine and listen on 127.0.0.1 only.
"""

import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from loopback import loopback_cluster
from processes import command, run
from sample import draw, sample_parser

from unipoly_store.api import PolymerStore
from unipoly_store.schemas.tables import VECTOR_COLUMNS

TOLERANCE = 1e-4


def compare(name: str, path: Path, local: Path) -> None:
    """Stop unless two stores hold the same rows and, within rounding, the same vectors."""
    stores = PolymerStore(path), PolymerStore(local)
    for view in ("polymers", "components", "descriptors"):
        first, second = (store.sql(f"FROM {view} ORDER BY ALL") for store in stores)
        if not first.equals(second):
            raise SystemExit(f"{name}: the view {view} differs from the local run's.")
    first, second = (store.sql("FROM embeddings ORDER BY polymer_id").to_pydict() for store in stores)
    pairs = [pair for column in VECTOR_COLUMNS for pair in zip(first[column], second[column], strict=True)]
    gap = max(np.abs(np.subtract(ours, theirs)).max() for ours, theirs in pairs if ours or theirs)
    if not gap < TOLERANCE:
        raise SystemExit(f"{name}: vectors differ from the local run's by {gap:.1e}.")
    print(f"{name}: the same {len(first['polymer_id'])} polymers as the local run, vectors within {gap:.1e}")


def wait_until_busy(node: Any, job: Future) -> None:
    """Return once the node is in the middle of featurising a block."""
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    while not job.done():
        with suppress(psutil.NoSuchProcess):
            if any("_featurise" in " ".join(worker.cmdline()) and worker.children() for worker in raylet.children()):
                return
        time.sleep(0.05)
    job.result()
    raise SystemExit("The second node was given no work. Try a larger --size.")


def main() -> None:
    parser = sample_parser(__doc__, 120)
    parser.add_argument("--model", default="compact")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, loopback_cluster() as (cluster, worker):
        work = Path(folder)
        sample = draw(arguments.data, arguments.size, arguments.seed).reset_index(drop=True)
        sample.loc[::4, "smiles"] += " 70 mol% + *CC(*)C#N"  # A quarter are copolymers.
        sample.to_csv(work / "sample.csv", index=False)
        ingest = ("ingest", work / "sample.csv", "--model", arguments.model, "--device", "cpu")
        run(command(work / "local", *ingest))
        run(command(work / "whole", *ingest, "--ray", cluster.address))
        compare("Two nodes", work / "whole", work / "local")
        with ThreadPoolExecutor() as pool:
            job = pool.submit(run, command(work / "killed", *ingest, "--ray", cluster.address))
            wait_until_busy(worker, job)
            sockets = [each for process in psutil.Process().children(True) for each in process.net_connections()]
            print("Addresses in use:", *sorted({end.ip for each in sockets for end in (each.laddr, each.raddr) if end}))
            cluster.remove_node(worker, allow_graceful=False)
            job.result()
        compare("One node killed while busy", work / "killed", work / "local")


if __name__ == "__main__":
    main()
