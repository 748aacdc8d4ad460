"""Five-fold accuracy on the DFT benchmark and RadonPy, through the public API, as the tables of docs/accuracy.md.

python benchmarks/accuracy.py DATA [--store DIR] [--seed 1] [--only default known embedding neighbours timing]
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from accuracy_tasks import DFT, HELPED, RADONPY, benchmark_store
from processes import command, run
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold

from unipoly_store import PolymerStore

NEIGHBOURS = 10
Score = dict[str, Any]


def heading(title: str, tasks: Sequence[str]) -> None:
    print(f"\n| {title} | {' | '.join(tasks)} | Mean |\n|{'---|' * (len(tasks) + 2)}")


def row(label: str, values: Iterable[float]) -> None:
    values = list(values)
    print(f"| {label} | {' | '.join(f'{value:.3f}' for value in values)} | {np.mean(values):.4f} |", flush=True)


def pooled_coverage(scores: Sequence[Score]) -> str:
    """The share of all held-out values of all tasks that lay inside their intervals."""
    share = np.average([score["coverage"] for score in scores], weights=[score["n"] for score in scores])
    return f"{share:.1%} of {sum(score['n'] for score in scores):,}"


def quick_r2(store: PolymerStore, tasks: Sequence[str], seed: int, **options: Any) -> list[float]:
    return [store.train(task, seed=seed, compare=False, save=False, **options)["r2"][0].as_py() for task in tasks]


def default(store: PolymerStore, seed: int) -> None:
    """The default head from structure alone, on both splits, beside the baseline."""
    for tasks in (DFT, RADONPY):
        scores, seconds = [], []
        for task in tasks:
            start = time.process_time()
            scores += store.train(task, seed=seed).to_pylist()
            seconds.append(time.process_time() - start)
        heading("R²", tasks)
        for split in ("random", "cluster"):
            blend, baseline = (
                [score for score in scores if (score["head"], score["split"]) == (head, split)]
                for head in ("blend", "baseline")
            )
            row(f"Default, {split} split", (score["r2"] for score in blend))
            row("Standard deviation over folds", (score["r2_std"] for score in blend))
            row("MAE", (score["mae"] for score in blend))
            row(f"Morgan baseline, {split} split", (score["r2"] for score in baseline))
            row(f"Coverage (pooled: {pooled_coverage(blend)})", (score["coverage"] for score in blend))
        row("CPU seconds", seconds)


def known(store: PolymerStore, seed: int) -> None:
    """Each task with the help of the other DFT properties."""
    scores = []
    for task in HELPED:
        helpers = [other for other in DFT if other != task]
        scores.append(store.train(task, use_known=helpers, seed=seed, compare=False, save=False).to_pylist()[0])
    heading("R²", HELPED)
    row("With --use-known", (score["r2"] for score in scores))
    row(f"Coverage (pooled: {pooled_coverage(scores)})", (score["coverage"] for score in scores))


def embedding(store: PolymerStore, seed: int) -> None:
    """What the embedding is worth, alone and in the blend."""
    heading("R²", DFT)
    row("MLP on fused", quick_r2(store, DFT, seed, head="mlp", features="fused"))
    row("MLP on Morgan bits", quick_r2(store, DFT, seed, head="mlp", features="morgan"))
    row("Blend without embeddings", quick_r2(store, DFT, seed, features="descriptors,counts"))


def neighbours(store: PolymerStore, seed: int) -> None:
    """The mean label of the ten nearest training polymers."""
    heading("R²", DFT)
    for label, feature, similarity in (("fused", "fused", cosine), ("Tanimoto", "morgan", tanimoto)):
        sets = [store.features(task, feature) for task in DFT]
        row(f"Ten neighbours by {label}", (neighbour_r2(similarity(one.X), one.y, seed) for one in sets))


def cosine(vectors: np.ndarray) -> np.ndarray:
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units @ units.T


def tanimoto(bits: np.ndarray) -> np.ndarray:
    shared, sizes = bits @ bits.T, bits.sum(axis=1)
    return shared / (sizes[:, None] + sizes - shared)


def neighbour_r2(similarities: np.ndarray, labels: np.ndarray, seed: int) -> float:
    scores = []
    for train, test in KFold(5, shuffle=True, random_state=seed).split(labels):
        nearest = np.argsort(-similarities[np.ix_(test, train)], axis=1, kind="stable")[:, :NEIGHBOURS]
        scores.append(r2_score(labels[test], labels[train][nearest].mean(axis=1)))
    return float(np.mean(scores))


def timing(store: PolymerStore, seed: int) -> None:
    """Whole commands, start-up included: both splits, the baseline and the final fit."""
    print("\n| Command | R² | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    for options in (
        "--property density --head mlp --features fused",
        "--property density --head mlp",
        "--property egc",
    ):
        cost = run(command(store.path, "train", *options.split(), "--seed", seed), watch_memory=True)
        r2 = store.info()["heads"][0].as_py()[-1]["r2"]
        print(f"| `train {options}` | {r2:.3f} | {cost.seconds:.0f} | {cost.cpu_seconds:.0f} | {cost.megabytes:.0f} |")


PARTS: dict[str, Callable[[PolymerStore, int], None]] = {
    part.__name__: part for part in (default, known, embedding, neighbours, timing)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds dft/ and radonpy/")
    parser.add_argument("--store", type=Path, help="keep the store here, so that a rerun embeds nothing")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--only", nargs="*", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        store = benchmark_store(arguments.data, arguments.store or Path(scratch) / "store", arguments.workers)
        for name in arguments.only:
            PARTS[name](store, arguments.seed)


if __name__ == "__main__":
    main()
