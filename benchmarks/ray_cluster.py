"""Check on a real two-node Ray cluster that `--ray` gives what a local run does, also when a node is killed.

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
from loopback import NODE, loopback_cluster
from processes import command, run
from sample import draw, sample_parser

from unipoly_store.api import PolymerStore
from unipoly_store.schemas.tables import VECTOR_COLUMNS

TOLERANCE = 1e-4
CANDIDATES = {"predict": (2500, ["--property", "tg", "--file"]), "screen": (5500, ["--want", "tg > 330 C"])}
COMMANDS = ("ingest", *CANDIDATES)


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


def compare_tables(name: str, path: Path, local: Path) -> None:
    """Stop unless two results are the same, to the last digit."""
    if path.read_bytes() != local.read_bytes():
        raise SystemExit(f"{name}: the result differs from the local run's.")
    print(f"{name}: the same {len(path.read_bytes().splitlines()) - 1} rows as the local run")


def wait_until_busy(node: Any, job: Future) -> None:
    """Return once the node is in the middle of a block."""
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    while not job.done():
        with suppress(psutil.NoSuchProcess):
            titles = (" ".join(worker.cmdline()) for worker in raylet.children() if worker.children())
            if any("_featurise" in title or "run_batch" in title for title in titles):
                return
        time.sleep(0.05)
    job.result()
    raise SystemExit("The second node was given no work. Try a larger --size.")


def run_and_kill(line: list[str], cluster: Any, node: Any) -> None:
    """Run a command, and kill the node while it is working for it."""
    with ThreadPoolExecutor() as pool:
        job = pool.submit(run, line)
        wait_until_busy(node, job)
        sockets = [each for process in psutil.Process().children(True) for each in process.net_connections()]
        print("Addresses in use:", *sorted({end.ip for each in sockets for end in (each.laddr, each.raddr) if end}))
        cluster.remove_node(node, allow_graceful=False)
        job.result()


def write_sample(data: Path, size: int, seed: int, path: Path, every: int) -> Path:
    """One in ``every`` is a copolymer."""
    sample = draw(data, size, seed).reset_index(drop=True)
    sample.loc[::every, "smiles"] += " 70 mol% + *CC(*)C#N"
    sample.to_csv(path, index=False)
    return path


def main() -> None:
    parser = sample_parser(__doc__, 120)
    parser.add_argument("--model", default="compact")
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, loopback_cluster() as (cluster, node):
        work, on_ray = Path(folder), ("--ray", cluster.address)
        for place, name in enumerate(arguments.commands):
            node = cluster.add_node(**NODE) if place else node
            if name == "ingest":
                file = write_sample(arguments.data, arguments.size, arguments.seed, work / "sample.csv", 4)
                ingest = ("ingest", file, "--model", arguments.model, "--device", "cpu")
                run(command(work / "local", *ingest))
                run(command(work / "whole", *ingest, *on_ray))
                compare("Two nodes", work / "whole", work / "local")
                run_and_kill(command(work / "killed", *ingest, *on_ray), cluster, node)
                compare("One node killed while busy", work / "killed", work / "local")
                continue
            size, options = CANDIDATES[name]
            file = write_sample(arguments.data, size, arguments.seed, work / "candidates.csv", 100)
            run(command(work / "none", name, *options, file, "--output", work / "local.csv"))
            line = command(work / "none", name, *options, file, "--output", work / "killed.csv", *on_ray)
            run_and_kill(line, cluster, node)
            compare_tables(f"{name}, with one node killed while busy", work / "killed.csv", work / "local.csv")


if __name__ == "__main__":
    main()
