"""Time ``predict --file`` and ``screen`` beside ``chemprop predict``, whole process, on new SMiPoly candidates.

    python benchmarks/screening.py DATA WORK --chemprop /path/to/its/own/venv/bin/chemprop

The first run leaves in WORK a store with a default head, and a default chemprop model, both of 1,000 band gaps. There
are two samples: one at random, which is 91% polyolefins, and one as even by class as SMiPoly allows. chemprop tries
each of its settings once on each, and runs with the quickest. Then the programs take turns, and each keeps its median.
"""

import os
from dataclasses import astuple
from itertools import product
from pathlib import Path

import pandas as pd
from processes import Cost, command, run
from sample import sample_parser

LABELS = 1000
KEPT = 0.03  # The share of candidates that meet the want of ``screen``.
CHEMPROP_SETTINGS = [
    [*featuriser, "--num-workers", str(loaders), "--batch-size", str(batch)]
    for featuriser, loaders, batch in product(([], ["--use-cuikmolmaker-featurization"]), (0, 1), (64, 256))
]


def write_samples(data: Path, work: Path, size: int, seed: int) -> dict[str, Path]:
    """Write both samples. The even one takes a polymer of each class in turn, until that class has no more."""
    table = pd.read_csv(data / "smipoly" / "smipoly.csv.gz").sample(frac=1, random_state=seed)
    turns = table.groupby("polymer_class").cumcount().to_numpy()
    samples = {"random": table, "even": table.iloc[turns.argsort(kind="stable")]}
    paths = {name: work / f"{name}.csv" for name in samples}
    for name, sample in samples.items():
        sample.head(size).sample(frac=1, random_state=seed)[["smiles"]].to_csv(paths[name], index=False)
    return paths


def train_both(data: Path, work: Path, chemprop: Path) -> tuple[Path, Path]:
    """The store and chemprop's model. Three epochs do, since its time to predict does not depend on its weights."""
    labels, store, model = work / "labels.csv", work / "store", work / "chemprop" / "model_0" / "best.pt"
    if not model.exists():
        table = pd.read_csv(data / "dft" / "Egc.csv").sample(LABELS, random_state=0)
        table.set_axis(["smiles", "Egc (eV)"], axis=1).to_csv(labels, index=False)
        run(command(store, "ingest", labels))
        run(command(store, "train", "--property", "egc"))
        options = {"data-path": labels, "output-dir": work / "chemprop", "epochs": 3, "accelerator": "cpu"}
        run([str(chemprop), "train", *(f"--{name}={value}" for name, value in options.items())])
    return store, model


def median(costs: list[Cost]) -> Cost:
    return Cost(*pd.DataFrame(map(astuple, costs)).median())


def main() -> None:
    parser = sample_parser(__doc__, 10_000)
    parser.add_argument("work", type=Path, help="a folder for the store, the model and the samples")
    parser.add_argument("--chemprop", type=Path, required=True, help="the chemprop executable")
    parser.add_argument("--setting", type=int, help="the number of chemprop's quickest setting, if it is known")
    parser.add_argument("--samples", nargs="+", choices=("random", "even"), default=("random", "even"))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Neither program is to compile its sources on every run.
    work, output = arguments.work, arguments.work / "output.csv"
    work.mkdir(parents=True, exist_ok=True)
    store, model = train_both(arguments.data, work, arguments.chemprop)
    paths = write_samples(arguments.data, work, arguments.size, arguments.seed)
    for sample in arguments.samples:
        options = {"test-path": paths[sample], "model-paths": model, "output": output, "accelerator": "cpu"}
        theirs = [str(arguments.chemprop), "predict", *(f"--{name}={value}" for name, value in options.items())]
        setting = arguments.setting
        if setting is None:
            seconds = [run([*theirs, *each]).seconds for each in CHEMPROP_SETTINGS]
            setting = seconds.index(min(seconds))
        print(f"{sample}, {arguments.size:,}. chemprop's setting {setting}: {' '.join(CHEMPROP_SETTINGS[setting])}")
        predict = command(store, "predict", "--file", paths[sample], "--output", output)
        run(predict)
        want = f"egc < {pd.read_csv(output)['value'].quantile(KEPT):.3f} eV"
        lines = {
            "chemprop predict": [*theirs, *CHEMPROP_SETTINGS[setting]],
            "predict --file": predict,
            "screen": command(store, "screen", paths[sample], "--want", want, "--output", output),
        }
        rounds = [[run(line, watch_memory=True) for line in lines.values()] for _ in range(arguments.repeats)]
        costs = [median(list(each)) for each in zip(*rounds, strict=True)]
        for name, cost in zip(lines, costs, strict=True):
            spent = f"{cost.seconds:6.1f} s {cost.cpu_seconds:6.1f} s of CPU {cost.megabytes:6.0f} MB"
            print(f"  {name:17}{spent} {costs[0].seconds / cost.seconds:5.2f} × chemprop's speed", flush=True)


if __name__ == "__main__":
    main()
