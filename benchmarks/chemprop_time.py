"""How long chemprop 2 (default model, 50 epochs) takes on the five Egc folds of ``accuracy.py``.

python benchmarks/chemprop_time.py DATA --chemprop /path/to/its/own/venv/bin/chemprop [--folds 1]
"""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np
from processes import run
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, train_test_split

EPOCHS, FOLDS, SEED = 50, 5, 1


def run_fold(program: Path, rows: list[list[str]], train: np.ndarray, test: np.ndarray, folder: Path) -> None:
    """Train on one fold, a tenth of its training rows choosing the epoch, and print the time and the score."""
    fit, validation = train_test_split(train, test_size=0.1, random_state=SEED)
    with (folder / "data.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["smiles", "value", "split"])
        for name, members in {"train": fit, "val": validation, "test": test}.items():
            writer.writerows([*rows[index], name] for index in members)
    options = {"data-path": folder / "data.csv", "output-dir": folder, "epochs": EPOCHS, "accelerator": "cpu"}
    options |= {"smiles-columns": "smiles", "target-columns": "value", "splits-column": "split", "pytorch-seed": SEED}
    cost = run([str(program), "train", *(f"--{name}={value}" for name, value in options.items())])
    with (folder / "model_0" / "test_predictions.csv").open(encoding="utf-8") as file:
        predicted = [float(row["value"]) for row in csv.DictReader(file)]
    r2 = r2_score([float(rows[index][1]) for index in test], predicted)
    print(f"{cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of CPU, R² {r2:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds dft/Egc.csv")
    parser.add_argument("--chemprop", type=Path, required=True, help="the chemprop executable")
    parser.add_argument("--folds", type=int, default=FOLDS, help="how many of the five folds to run")
    arguments = parser.parse_args()
    with (arguments.data / "dft" / "Egc.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    for train, test in list(KFold(FOLDS, shuffle=True, random_state=SEED).split(rows))[: arguments.folds]:
        with tempfile.TemporaryDirectory() as folder:
            run_fold(arguments.chemprop, rows, train, test, Path(folder))


if __name__ == "__main__":
    main()
