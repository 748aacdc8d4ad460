"""Score copolymers and conditions through the command line, with default settings.

    python benchmarks/samples.py DATA WORK --only tg|ea_ip|electrolytes|sorption

Each file is ingested unedited. For each published fold, `train --where` leaves the fold's polymers out, and
`predict --file` reads the fold's own rows of that file. Finished folds are kept in WORK, so a run can go on.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from processes import command, run
from sklearn.model_selection import GroupKFold, KFold

from unipoly_store import PolymerStore


@dataclass(frozen=True)
class Task:
    file: str
    labels: dict[str, str]  # By property, its column.
    reading: tuple[str, ...] = ()  # The options that ingest asks for.
    properties: tuple[str, ...] = ()  # Those among them that are about properties, which predict does not read.
    log: bool = False


TASKS = {
    "tg": Task("copolymers/tg.csv", {"tg": "Tg(K)"}, ("--shares", "mol")),
    "ea_ip": Task("copolymers/ea_ip.csv.gz", {"ea_vs_she": "EA vs SHE (eV)", "ip_vs_she": "IP vs SHE (eV)"}),
    "electrolytes": Task("conditions/electrolytes.csv.gz", {"conductivity": "conductivity"}),
    "sorption": Task(
        "conditions/sorption.csv.gz",
        {"wa": "wa"},
        ("--unit", "pressure=MPa", "--unit", "temperature=K"),
        ("--unit", "tg=K", "--log", "wa"),
        log=True,
    ),
}
Folds = dict[str, list[np.ndarray]]


def folds_of(name: str, table: pd.DataFrame) -> Folds:
    """The positions of each split's test rows."""
    if name == "ea_ip":
        return {split: list(table.groupby(split).indices.values()) for split in ("fold_random10", "fold_monomer9")}
    if name == "tg":
        rows = np.flatnonzero(table["SMILES_1"].notna())
        mixed = rows[(table["comp_0"].to_numpy()[rows] % 100) > 0]
        pairs = [" ".join(sorted(pair)) for pair in table[["SMILES_0", "SMILES_1"]].to_numpy()[mixed]]
        by_pair = GroupKFold(5, shuffle=True, random_state=1).split(mixed, groups=pairs)
        tenths = KFold(10, shuffle=True, random_state=1).split(mixed)
        return {"tenths": [mixed[test] for _, test in tenths], "pairs": [mixed[test] for _, test in by_pair]}
    splitter = GroupKFold(5, shuffle=True, random_state=1 if name == "electrolytes" else 5)
    return {"polymers": [test for _, test in splitter.split(table, groups=table["smiles"])]}


def predict_fold(task: Task, store: Path, name: str, rows: pd.DataFrame, stem: Path) -> pd.DataFrame:
    """Train without any polymer of these rows, and predict them."""
    asked, answers = stem.with_suffix(".csv"), stem.with_suffix(".parquet")
    if not answers.exists():
        rows.to_csv(asked, index=False)
        listed = ", ".join(str(position + 2) for position in rows.index)
        tested = f"SELECT polymer_id FROM measurements WHERE source_row IN (SELECT unnest([{listed}]))"
        where = f"polymer_id NOT IN ({tested})"
        run(command(store, "train", "--property", name, "--where", where, "--cv", 0, "--name", "fold"))
        run(command(store, "predict", "--property", name, "--file", asked, *task.reading, "--output", answers))
    return pd.read_parquet(answers)


def scores(task: Task, measured: np.ndarray, predicted: pd.DataFrame) -> str:
    usable = predicted["value"].notna().to_numpy() & ((measured > 0) | (not task.log))
    measured, predicted = measured[usable], predicted[usable]
    errors = np.log10(predicted["value"] / measured) if task.log else predicted["value"] - measured
    covered = (predicted["lower"] <= measured) & (measured <= predicted["upper"])
    return (
        f"n {usable.sum():,} of {len(usable):,}, RMSE {np.sqrt(np.mean(errors**2)):.4f}, "
        f"MAE {np.abs(errors).mean():.4f}, coverage {covered.mean():.1%}, in domain {predicted['in_domain'].mean():.0%}"
    )


def score_task(name: str, arguments: argparse.Namespace) -> Iterator[str]:
    task, store = TASKS[name], arguments.work / f"{name}.lancedb"
    file, is_new = arguments.data / task.file, not store.exists()
    cost = run(command(store, "ingest", file, *task.reading, *task.properties), watch_memory=True)
    info = PolymerStore(store).info().to_pylist()[0]
    counts = ", ".join(f"{info[key]:,} {key}" for key in ("polymers", "measurements", "rejects"))
    yield f"{counts}; {cost.seconds:.0f} s, {cost.megabytes:,.0f} MB" if is_new else counts

    table = pd.read_csv(file)
    for split, tests in folds_of(name, table).items():
        for target, column in task.labels.items():
            if {split, target} <= set(arguments.part or [split, target]):
                chosen = [number for number in range(len(tests)) if number in (arguments.folds or [number])]
                stems = (arguments.work / f"{target}-{split}-{number}" for number in chosen)
                parts = [
                    predict_fold(task, store, target, table.iloc[tests[number]], stem)
                    for number, stem in zip(chosen, stems, strict=True)
                ]
                measured = table[column].to_numpy()[np.concatenate([tests[number] for number in chosen])]
                yield f"{target}, {split}, {len(chosen)} folds: {scores(task, measured, pd.concat(parts))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", choices=TASKS, nargs="+", default=list(TASKS))
    parser.add_argument("--part", nargs="+", help="only these splits and properties")
    parser.add_argument("--folds", type=int, nargs="+", help="only these folds")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.only:
        for line in score_task(name, arguments):
            print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
