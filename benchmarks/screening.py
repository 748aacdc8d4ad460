"""Time ``predict --file`` and ``screen`` beside ``chemprop predict``, whole process, on new SMiPoly candidates.

    python benchmarks/screening.py DATA WORK --chemprop /path/to/its/own/venv/bin/chemprop

WORK keeps what takes long to make: a store with five default heads of 1,000 labels each, a default chemprop model of
the same 1,000 band gaps, and the heads' predictions of every candidate, from which the wants and the recall follow.
There are two samples: one at random, which is 91% polyolefins, and one as even by class as SMiPoly allows. chemprop
tries each of its settings once, and runs with the quickest.
"""

import os
import shutil
from dataclasses import astuple
from itertools import product
from pathlib import Path

import pandas as pd
from processes import Cost, command, run
from sample import sample_parser
from screening_samples import PROPERTIES, SAMPLES, five_wants, full_predictions, make_store, meeting, write_sample

PREDICTED, SMALL = 10_000, 30_000
PARTS = ("predict", "screen", "memory")
CHEMPROP_SETTINGS = [
    [*featuriser, "--num-workers", str(loaders), "--batch-size", "256"]
    for featuriser, loaders in product(([], ["--use-cuikmolmaker-featurization"]), (0, 1))
]


def chemprop_model(work: Path, chemprop: Path) -> Path:
    """Three epochs do, since its time to predict does not depend on its weights."""
    if not (model := work / "chemprop" / "model_0" / "best.pt").exists():
        options = {"data-path": work / "gaps.csv", "output-dir": work / "chemprop", "epochs": 3, "accelerator": "cpu"}
        run([str(chemprop), "train", *(f"--{name}={value}" for name, value in options.items())])
    return model


def compare(lines: dict[str, list[str]], repeats: int) -> None:
    """The programs take turns, and each keeps its median."""
    rounds = [[run(line, watch_memory=True) for line in lines.values()] for _ in range(repeats)]
    costs = [Cost(*pd.DataFrame(map(astuple, each)).median()) for each in zip(*rounds, strict=True)]
    for name, cost in zip(lines, costs, strict=True):
        spent = f"{cost.seconds:6.1f} s {cost.cpu_seconds:6.1f} s of CPU {cost.megabytes:6.0f} MB"
        print(f"  {name:24}{spent} {costs[0].seconds / cost.seconds:5.2f} × the first one's speed", flush=True)


def main() -> None:
    parser = sample_parser(__doc__, 50_000)
    parser.add_argument("work", type=Path, help="a folder for the store, the model and the samples")
    parser.add_argument("--chemprop", type=Path, required=True, help="the chemprop executable")
    parser.add_argument("--setting", type=int, help="the number of chemprop's quickest setting, if it is known")
    parser.add_argument("--samples", nargs="+", choices=SAMPLES, default=list(SAMPLES))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=1)
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Neither program is to compile its sources on every run.
    data, work, seed = arguments.data, arguments.work, arguments.seed
    store, output = make_store(data, work), work / "output.csv"
    model = chemprop_model(work, arguments.chemprop)
    os.environ["UNIPOLY_CACHE"] = str(work / "cache")
    shutil.rmtree(work / "cache", ignore_errors=True)  # No timed run is to resume an interrupted one.

    def theirs(file: Path, setting: int) -> list[str]:
        options = {"test-path": file, "model-paths": model, "output": output, "accelerator": "cpu"}
        named = (f"--{name}={value}" for name, value in options.items())
        return [str(arguments.chemprop), "predict", *named, *CHEMPROP_SETTINGS[setting]]

    def screen(file: Path, wants: list[str], result: Path = output) -> list[str]:
        return command(store, "screen", file, *(f"--want={each}" for each in wants), "--output", result)

    if (setting := arguments.setting) is None:
        file = write_sample(data, work, "random", PREDICTED, seed)
        seconds = [round(run(theirs(file, each)).seconds, 1) for each in range(len(CHEMPROP_SETTINGS))]
        setting = seconds.index(min(seconds))
        print(f"chemprop's settings take {seconds} s. Number {setting}: {' '.join(CHEMPROP_SETTINGS[setting])}")
    for sample in arguments.samples * ("predict" in arguments.parts):
        print(f"{sample}, {PREDICTED:,}")
        file = write_sample(data, work, sample, PREDICTED, seed)
        predict = command(store, "predict", "--property", PROPERTIES[0], "--file", file, "--output", output)
        compare({"chemprop predict": theirs(file, setting), "predict --file": predict}, arguments.repeats)
    for sample in arguments.samples * ("screen" in arguments.parts):
        print(f"{sample}, {arguments.size:,}")
        file = write_sample(data, work, sample, arguments.size, seed)
        full = full_predictions(store, file)
        goals = {"one": {"egc": (None, full["egc"].quantile(0.03))}, "five": five_wants(full)}
        lines = {f"screen, {name}": screen(file, in_words(goal), work / f"{name}.csv") for name, goal in goals.items()}
        compare({"chemprop predict": theirs(file, setting), **lines}, arguments.repeats)
        for name, goal in goals.items():
            wanted, kept = full["input"][meeting(full, goal)], pd.read_csv(work / f"{name}.csv")["input_smiles"]
            print(f"  screen, {name} keeps {wanted.isin(kept).sum():,} of the full models' {len(wanted):,}")
    if "memory" in arguments.parts:
        full = full_predictions(store, write_sample(data, work, "random", arguments.size, seed))
        wants = in_words({"egc": (None, full["egc"].quantile(0.03))})
        files = {f"{SMALL:,}": write_sample(data, work, "random", SMALL, seed)}
        print(f"screen: {SMALL:,} at random, and all of SMiPoly as it is sorted")
        files["all"] = data / "smipoly" / "smipoly.csv.gz"
        compare({name: screen(file, wants) for name, file in files.items()}, 1)


def in_words(goal: dict[str, tuple[float | None, float | None]]) -> list[str]:
    limits = ((name, sign, end) for name, ends in goal.items() for sign, end in zip("><", ends, strict=True))
    return [f"{name} {sign} {end:.9g}" for name, sign, end in limits if end is not None]


if __name__ == "__main__":
    main()
