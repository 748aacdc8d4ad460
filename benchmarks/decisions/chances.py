"""`screen`'s mean probability against the share that comes true, among the held-out polymers that it returns."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from decisions.tasks import labelled, open_tasks

from unipoly_store import PolymerStore

SETS = (("tg",), ("egb",), ("xc",), ("eea", "ei"), ("eps", "nc"))
SIZES = (60, 200)
# As quantiles of the training labels.
RANGES = {"above": [(0.5, 1), (0.8, 1)], "below": [(0, 0.5), (0, 0.2)], "between": [(0.2, 0.5), (0.55, 0.75)]}


def outcomes(store: PolymerStore, test: pd.DataFrame, limits: dict[str, np.ndarray]) -> pd.DataFrame:
    """Each returned polymer's probability, and whether its labels meet the wants."""
    unit = {name: " K" * (name == "tg") for name in limits}
    wants = [
        f"{name} {sign} {end}{unit[name]}"
        for name, ends in limits.items()
        for sign, end in zip("><", ends, strict=True)
        if np.isfinite(end)
    ]
    rows = store.screen(test[["id", "smiles"]], want=wants, head="part", workers=1).to_pandas()
    truth = test.set_index("id").loc[rows["id"]]
    met = np.all([truth[name].between(*ends) for name, ends in limits.items()], axis=0)
    return pd.DataFrame({"said": rows["probability"], "true": met})


def run(data: Path, work: Path) -> Iterator[str]:
    store, parts = open_tasks(data, work), []
    for names in SETS:
        table = labelled(store, names)
        for size in SIZES:
            shuffled = table.sample(frac=1, random_state=size)
            known, test = shuffled[:size], shuffled[size:]
            where = f"polymer_id IN ({', '.join(map(repr, known['id']))})"
            store.train(names, where=where, cv=3 * (len(names) > 1), compare=False, name="part")
            for kind, ranges in RANGES.items():
                for levels in ranges:
                    open_ends = np.array([-np.inf if levels[0] == 0 else 0, np.inf if levels[1] == 1 else 0])
                    limits = {name: known[name].quantile(levels).to_numpy() + open_ends for name in names}
                    for wanted in dict.fromkeys([*((name,) for name in names), names]):
                        found = outcomes(store, test, {name: limits[name] for name in wanted})
                        parts.append(found.assign(wants=" and ".join(wanted), kind=kind, labels=size))
    rows = pd.concat(parts).assign(all="all")
    for by in ("all", "labels", "kind", "wants"):
        for name, group in rows.groupby(by, sort=False):
            said, true = group[["said", "true"]].mean()
            yield f"{name}: probability {said:.3f}, true {true:.3f}, rows {len(group):,}"
