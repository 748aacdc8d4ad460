"""Score the teachers on sources that they did not see, and write the intervals of the built-in estimates.

    python benchmarks/teaching/calibrate.py DATA corpus.csv orbitals.csv WORK --output unipoly/weights/compact

For each source of measurements, one network is taught afresh without any of that source's structures, from whatever
source. Intervals are calibrated on those errors. A source's coverage is that of intervals from the other sources,
where there are any.
"""

from collections import Counter

import numpy as np
import pandas as pd
from labels import MEASURED, most_trusted
from teach import Classroom, prepare, teach, teaching_parser

from unipoly.heads.uncertainty.conformal import Calibration
from unipoly.heads.uncertainty.domain import USUAL_SHARE, elements_of
from unipoly.knowledge.estimates import ONE_PHASE, BuiltIn, Reach, novelty_among
from unipoly.knowledge.teachers import Teachers

KINDS = {"tg": ONE_PHASE, "density": None, "refractive_index": None, "td": ONE_PHASE[:1], "tm": ONE_PHASE[:1]}
"""The subjects that have measurements, each with the kinds of polymer that its mixing rule holds for."""
LEAST_SKILL = 0.3  # A subject is offered if its error is this much below that of the median.
FEWEST_WITH_ELEMENT = 5


def left_out(labels: pd.DataFrame, room: Classroom, source: str) -> pd.DataFrame:
    """That source's labels, each with its ``estimate``, its ``novelty``, and the ``median`` of what was taught."""
    tested = labels[labels["source"] == source]
    rest = labels[~labels["mark"].isin(tested["mark"]) & labels["subject"].isin(tested["subject"])]
    teachers, parts = teach(rest, room, members=1), []
    for name, rows in tested.groupby("subject"):
        taught = most_trusted(rest[rest["subject"] == name])
        values = teachers([room.records[row] for row in rows["row"]])[:, teachers.names.index(name)]
        novelty = novelty_among(*(room.inputs.counts[each["row"].to_numpy()] for each in (taught, rows)))
        parts.append(rows.assign(estimate=values, novelty=novelty, median=taught["value"].median()))
    return pd.concat(parts)


def calibrated(scored: pd.DataFrame) -> Calibration:
    """Each source counts alike, however many polymers it has."""
    weights = 1 / scored.groupby("source")["error"].transform("size").to_numpy()
    return Calibration.of(scored["error"].to_numpy(), scored["novelty"].to_numpy(), weights / weights.mean())


def main() -> None:
    arguments = teaching_parser(__doc__).parse_args()
    labels, room = prepare(arguments)
    labels = labels.assign(row=room.rows_of(labels["smiles"])).query("row >= 0 and subject in @KINDS")
    labels["mark"] = room.marks[labels["row"]]
    scored = pd.concat(left_out(labels, room, source) for source in MEASURED).eval("error = estimate - value")
    scored.to_csv(arguments.work / "left_out.csv", index=False)

    structures, reaches, labelled = np.unique(labels["row"]), {}, {}
    print("| Property | Source left out | Polymers | MAE | Median error | MAE of the median | Inside 90% | In domain |")
    for name, kinds in KINDS.items():
        own, rows = scored[scored["subject"] == name], np.unique(labels.loc[labels["subject"] == name, "row"])
        limit = float(np.quantile(novelty_among(room.inputs.counts[rows], room.inputs.counts[rows]), USUAL_SHARE))
        for source, each in own.groupby("source"):
            errors, plain = each["error"].abs(), (each["median"] - each["value"]).abs()
            others = own[own["source"] != source]
            inside = errors <= calibrated(others if len(others) else own).half_widths(each["novelty"].to_numpy())
            figures = [f"{figure:.3g}" for figure in (errors.mean(), errors.median(), plain.mean())]
            figures += [f"{share:.0%}" for share in (inside.mean(), (each["novelty"] <= limit).mean())]
            print(f"| {name} | {source} | {len(each)} | {' | '.join(figures)} |")
        if own["error"].abs().mean() <= (1 - LEAST_SKILL) * (own["median"] - own["value"]).abs().mean():
            holders = Counter(element for smiles in room.inputs.smiles[rows] for element in elements_of(smiles))
            elements = sorted(element for element, count in holders.items() if count >= FEWEST_WITH_ELEMENT)
            reaches[name] = Reach(calibrated(own), limit, elements, kinds and list(kinds))
            labelled[name] = np.searchsorted(structures, rows).astype(np.int32)
    print("Offered:", reaches)
    teachers = Teachers.load(arguments.output)
    BuiltIn(teachers, room.inputs.counts[structures], labelled, reaches).save(arguments.output.parent)


if __name__ == "__main__":
    main()
