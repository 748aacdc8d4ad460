"""How many of the candidates that the full models keep does the first model of ``screen`` drop?

    python benchmarks/screening_recall.py DATA WORK

WORK is that of ``screening.py``. The first model runs as in ``screen``, but looks the full predictions up, so that many
goals can be tried. Each sample is taken shuffled, and sorted as in SMiPoly: by class, and then by monomer.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sample import sample_parser
from scipy import sparse
from screening_samples import (
    KEPT,
    SAMPLES,
    Goal,
    closed,
    five_wants,
    full_predictions,
    make_store,
    meeting,
    write_sample,
)

from unipoly.deciding.student import design
from unipoly.deciding.triage import Triage
from unipoly.featurise.sketches import sketch_batch
from unipoly_store.deciding.shortcut import WINDOW


def goals(full: pd.DataFrame) -> dict[str, Goal]:
    found: dict[str, Goal] = {"five": five_wants(full)}
    for name in ("egc", "thermal_conductivity", "tg"):
        low, start, stop, high = full[name].quantile([KEPT, 0.8, 0.8 + KEPT, 1 - KEPT])
        for kind, limits in {"below": (None, low), "between": (start, stop), "above": (high, None)}.items():
            found[f"{name} {kind}"] = {name: limits}
    return found


def dropped(rows: sparse.csr_array, full: pd.DataFrame, goal: Goal) -> np.ndarray:
    triage, values, found = Triage.new(len(goal)), full[list(goal)].to_numpy(), []
    triage.limits = np.array([closed(each) for each in goal.values()]).T
    for start in range(0, len(full), WINDOW):
        window = slice(start, start + WINDOW)
        found.append(start + triage.settle(rows[window], lambda each, _, own=values[window]: own[each], start))
    return np.concatenate(found)


def main() -> None:
    parser = sample_parser(__doc__, 50_000)
    parser.add_argument("work", type=Path)
    parser.add_argument("--samples", nargs="+", choices=SAMPLES, default=SAMPLES)
    arguments = parser.parse_args()
    store = make_store(arguments.data, arguments.work)
    listed = pd.read_csv(arguments.data / "smipoly" / "smipoly.csv.gz")["smiles"]
    places = dict(zip(listed, listed.index, strict=True))
    for sample in arguments.samples:
        file = write_sample(arguments.data, arguments.work, sample, arguments.size, arguments.seed)
        full = full_predictions(store, file).dropna()
        rows = design(sketch_batch(full["input"].tolist()))
        orders = {"shuffled": np.arange(len(full)), "sorted": full["input"].map(places).to_numpy().argsort()}
        for name, goal in goals(full).items():
            for order, rank in orders.items():
                gone, wanted = dropped(rows[rank], full.iloc[rank], goal), meeting(full.iloc[rank], goal)
                kept = f"loses {wanted[gone].sum():3} of {wanted.sum():,}"
                print(f"{sample:7}{order:9}{name:29}{kept}, predicts {1 - len(gone) / len(full):.0%}", flush=True)


if __name__ == "__main__":
    main()
