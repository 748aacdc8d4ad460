"""What the teachers are worth to a user with few labels. Run `calibrate.py` first, with the same arguments.

    python benchmarks/teaching/score.py DATA corpus.csv orbitals.csv WORK --output unipoly/weights/compact

Each figure is the mean over random draws of the user's labels, scored on the rest of that source, at most 400.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from labels import MEASURED, unit
from teach import Classroom, prepare, teach, teaching_parser

from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features.inputs import Inputs
from unipoly.knowledge.teachers import MEMBERS, Teachers

DRAWS = {25: 10, 100: 5}  # By the number of labels.
PLAIN, TAUGHT = ("descriptors", "counts"), ("descriptors", "counts", "knowledge")
DFT = ("Egc", "Egb", "Eea", "Ei", "Xc", "EPS", "Nc", "Eat")
MOST_TESTED, FEWEST_TESTED = 400, 50


def trials(recipe: HeadRecipe, inputs: Inputs, values: np.ndarray, size: int) -> Iterator[tuple[float, float]]:
    """The MAE and the coverage of each draw."""
    for seed in range(DRAWS[size]):
        train, test = np.split(np.random.default_rng(seed).permutation(len(values))[: size + MOST_TESTED], [size])
        predicted = recipe.fit(inputs.take(train), values[train]).predict(inputs.take(test))
        errors = np.abs(predicted.value - values[test])
        yield errors.mean(), (errors <= predicted.half_width).mean()


def taught_inputs(room: Classroom, teachers: Teachers, smiles: pd.Series) -> Inputs:
    rows = room.rows_of(smiles)
    return room.inputs.take(rows).with_blocks({"knowledge": teachers([room.records[row] for row in rows])})


def glass_transitions(room: Classroom, teachers: Teachers) -> None:
    """The Tg teacher is the one that was taught without the source."""
    print("\n| Source left out | Labels | MAE | Inside 90% | MAE on descriptors and counts |")
    for source, rows in pd.read_csv(room.work / "left_out.csv").query("subject == 'tg'").groupby("source"):
        inputs, values = taught_inputs(room, teachers, rows["smiles"]), rows["value"].to_numpy()
        inputs.blocks["knowledge"][:, 0] = rows["estimate"]
        for size in (size for size in DRAWS if size + FEWEST_TESTED <= len(rows)):
            recipes = HeadRecipe("blend", TAUGHT, 0, prior=0), HeadRecipe("blend", PLAIN, 0)
            (error, inside), (plain, _) = (np.mean(list(trials(each, inputs, values, size)), 0) for each in recipes)
            print(f"| {source} | {size} | {error:.1f} | {inside:.0%} | {plain:.1f} |", flush=True)


def other_properties(data: Path, work: Path, teachers: Teachers) -> None:
    """No teacher saw a label of these."""
    tables = [pd.read_csv(data / "dft" / f"{name}.csv").head(1000) for name in DFT]
    tasks = [table.iloc[:, 1].groupby(table.iloc[:, 0].map(unit)).median() for table in tables]
    room = Classroom.of([smiles for task in tasks for smiles in task.index], [], work)
    print(f"\n| MAE, over that on descriptors and counts | {' | '.join(DFT)} | Mean |")
    for size in DRAWS:
        ratios = []
        for task in tasks:
            inputs, values = taught_inputs(room, teachers, task.index), task.to_numpy()
            taught, plain = (
                list(trials(HeadRecipe("blend", each, 0), inputs, values, size)) for each in (TAUGHT, PLAIN)
            )
            ratios.append(np.mean(taught, 0)[0] / np.mean(plain, 0)[0])
        print(f"| {size} labels | {' | '.join(f'{ratio:.2f}' for ratio in (*ratios, np.mean(ratios)))} |", flush=True)


def seen_and_unseen(labels: pd.DataFrame, room: Classroom, teachers: Teachers) -> None:
    """Each measured polymer under the shipped teachers, and under one that lacks a random fifth of those polymers."""
    labels = labels[labels["subject"] == "tg"].assign(row=lambda table: room.rows_of(table["smiles"])).query("row >= 0")
    measured = labels[labels["source"].isin(MEASURED)].drop_duplicates("smiles").sample(frac=1, random_state=0)
    errors = []
    for tested in (measured[start::MEMBERS] for start in range(MEMBERS)):
        without = teach(labels[~np.isin(room.marks[labels["row"]], room.marks[tested["row"]])], room, members=1)
        records = [room.records[row] for row in tested["row"]]
        errors.append([(each(records)[:, 0] - tested["value"]).abs() for each in (teachers, without)])
    seen, unseen = np.hstack(errors)
    doubt = (seen - unseen).std() / len(seen) ** 0.5
    print(f"MAE over {len(seen)} polymers: seen {seen.mean():.1f} K, unseen {unseen.mean():.1f} K, ± {doubt:.1f} K")


if __name__ == "__main__":
    arguments = teaching_parser(__doc__).parse_args()
    labels, room = prepare(arguments)
    teachers = Teachers.load(arguments.output)
    glass_transitions(room, teachers)
    other_properties(arguments.data, arguments.work, teachers)
    seen_and_unseen(labels, room, teachers)
