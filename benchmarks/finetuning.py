"""Finetuning against heads on frozen vectors, on the same test polymers.

    python benchmarks/finetuning.py DATA [--seeds 0 1 2]

DATA holds ``dft/Egb.csv`` and ``radonpy/PI1070.csv``. The heads learn from the polymers that finetuning trained and
stopped on. Times are this process's CPU seconds, which leaves out the featurisation done in workers.
"""

import argparse
import csv
import tempfile
import time
from pathlib import Path

import numpy as np

from unipoly.heads.estimator import HeadRecipe
from unipoly.labels.roles import TEST, TRAINING, VALIDATION
from unipoly.labels.scores import Scores, score
from unipoly.training.finetune.job import SPLIT
from unipoly_store import PolymerStore
from unipoly_store.learning.dataset import stored_inputs

TASKS = {"egb": "dft/Egb.csv", "thermal_conductivity": "radonpy/PI1070.csv"}
HEADS = {"MLP on frozen fused": ("mlp", "fused"), "default train": ("blend", None)}


def frozen_score(store: PolymerStore, property: str, recipe: HeadRecipe, folder: Path) -> Scores:
    """Fit a head on the split of the finetuned model in ``folder``."""
    with (folder / SPLIT).open(encoding="utf-8") as file:
        role_of = {row["smiles"]: row["role"] for row in csv.DictReader(file)}
    labelled = store.features(property, "descriptors")
    inputs = stored_inputs(store.read(), labelled.ids, recipe.features)
    roles = np.array([role_of[smiles] for smiles in labelled.smiles])
    training, test = np.flatnonzero(np.isin(roles, (TRAINING, VALIDATION))), np.flatnonzero(roles == TEST)
    predicted = recipe.fit(inputs.take(training), labelled.y[training]).predict(inputs.take(test)).value
    return score(labelled.y[test], predicted, folds=np.zeros(len(test)))


def compare(store: PolymerStore, property: str, seed: int, folder: Path) -> None:
    """Print one table row for the finetuned model and one for each head."""

    def report(model: str, n: int, r2: float | None, mae: float, since: float) -> None:
        seconds = time.process_time() - since
        print(f"| {property} | {seed} | {model} | {n} | {r2:.3f} | {mae:.4f} | {seconds:.1f} |", flush=True)

    started = time.process_time()
    (tuned,) = store.finetune(property, folder, seed=seed, workers=1).to_pylist()
    report("finetuned", tuned["n"], tuned["r2"], tuned["mae"], started)
    for name, (head, features) in HEADS.items():
        started = time.process_time()
        recipe = HeadRecipe.checked(head, features, seed, store.read().space.subjects, is_shipped=True)
        frozen = frozen_score(store, property, recipe, folder)
        report(name, frozen.n, frozen.r2, frozen.mae, started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="folder of public polymer data")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="one split for each")
    arguments = parser.parse_args()
    print("| Property | Seed | Model | Test polymers | R² | MAE | CPU s |\n|---|---|---|---|---|---|---|")
    for property, file in TASKS.items():
        with tempfile.TemporaryDirectory() as work:
            store = PolymerStore(Path(work, "store"))
            store.ingest(arguments.data / file)
            for seed in arguments.seeds:
                compare(store, property, seed, Path(work, f"model-{seed}"))


if __name__ == "__main__":
    main()
