"""Whether default heads can be trusted: slips, bounds, and coverage on other sources, families and with helpers.

python benchmarks/trust.py DATA WORK [--only slips bounds sources known]
"""

import argparse
import logging
import math
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy_tasks import benchmark_store

from unipoly_store import PolymerStore

SLIPPED = ("egc", "egb", "nc", "density", "thermal_conductivity")
DRAWS, LABELS = 6, 60
LIMITS = {"contact_angle": (0, 180), "oxygen_index": (0, 100), "refractive_index": (1, math.inf)}
LIMITS |= dict.fromkeys(("constant_total", "constant_electronic"), (1, math.inf))
HELPED = {
    "tg": "tm,td",
    "tm": "tg,td,crystallization_temperature",
    "td": "tg,tm",
    "tensile_strength": "youngs_modulus,elongation_at_break,tg",
    "youngs_modulus": "tensile_strength,elongation_at_break,tg",
    "elongation_at_break": "tensile_strength,youngs_modulus,tg,tm",
}


def openpoly(data: Path, work: Path) -> PolymerStore:
    store = PolymerStore(work / "openpoly.lancedb")
    store.ingest(data / "openpoly" / "openpoly.csv")
    return store


def slips(data: Path, work: Path) -> None:
    """Each draw is trained as it is, and with one label 1,000 times too large. Both predict 300 other polymers."""
    store, ratios, named = benchmark_store(data, work / "accuracy.lancedb", None), [], 0
    for task in SLIPPED:
        table = store.sql(f"SELECT smiles, {task} AS label FROM polymers JOIN properties USING (polymer_id)")
        table = table.to_pandas().dropna().sort_values("smiles")
        draws = [table.sample(frac=1, random_state=100 + seed)[: LABELS + 300] for seed in range(DRAWS)]
        columns = [
            draw[:LABELS].set_index("smiles")["label"].mul([factor, *[1] * (LABELS - 1)]).rename(f"{task}_{kind}{seed}")
            for seed, draw in enumerate(draws)
            for kind, factor in (("clean", 1), ("slip", 1000))
        ]
        store.ingest(pd.concat(columns, axis=1).reset_index())
        store.train([column.name for column in columns], cv=0)
        for seed, draw in enumerate(draws):
            names, test = [f"{task}_clean{seed}", f"{task}_slip{seed}"], draw[LABELS:]
            values = store.predict(names, list(test["smiles"]))["value"].to_numpy().reshape(-1, 2)
            clean, slipped = np.abs(values - test[["label"]].to_numpy()).mean(axis=0)
            ratios.append(slipped / clean)
    found = store.check().to_pandas().query("issue == 'likely slip'")["detail"]
    named, wrongly = found.str.match(r"\w+_slip\d").sum(), found.str.match(r"\w+_clean\d").sum()
    within = np.sum(np.array(ratios) <= 1.05)
    print(f"MAE with a slip over without: mean {np.mean(ratios):.3f}, most {max(ratios):.3f}, within 5% in {within}")
    print(f"Of {len(ratios)} slips, {named} are named, and {wrongly} clean labels")


def bounds(data: Path, work: Path) -> None:
    """Every property's default head, on the store's polymers and on 1,000 generated ones."""
    store = openpoly(data, work)
    scores = store.train(all=True).to_pandas().query("head == 'blend'")
    generated = pd.read_csv(data / "smipoly" / "smipoly.csv.gz").sample(1000, random_state=0)["smiles"]
    rows = pd.concat([store.predict(all=True).to_pandas(), store.predict(smiles=list(generated)).to_pandas()])
    impossible = 0
    for name, own in rows.dropna(subset="value").groupby("property"):
        low, high = next((limits for part, limits in LIMITS.items() if part in name), (0, math.inf))
        ends = own[["lower", "value", "upper"]].to_numpy()
        impossible += int(((ends < low) | (ends > high) | ~np.isfinite(ends)).any(axis=1).sum())
    print(
        f"{impossible} impossible of {rows['value'].count():,} predictions of {rows['property'].nunique()} properties"
    )
    for split, own in scores.groupby("split"):
        counts = f"{(own['scale'] == 'log10').sum()} on a log scale, {(own['skill'] != 'yes').sum()} without skill"
        print(f"{split}: coverage {np.average(own['coverage'], weights=own['n']):.1%} of {own['n'].sum():,}; {counts}")
    print(scores.query("property == 'tg'")[["split", "n", "mae", "coverage"]].to_string(index=False))


def sources(data: Path, work: Path) -> None:
    """Tg of one source, by a head of the other two, or of one other. Its own polymers are removed from those."""
    tg = pd.read_csv(data / "copolymers" / "tg.csv")
    sides = (tg[tg[f"comp_{side}"] == 100].assign(smiles=tg[f"SMILES_{side}"]) for side in (0, 1))
    sorption = pd.read_csv(data / "conditions" / "sorption.csv.gz").drop_duplicates(["smiles", "tg"])
    tables = {
        "Bicerano": pd.concat(sides).rename(columns={"Tg(K)": "Tg (K)"}),
        "RhNet": sorption.rename(columns={"tg": "Tg (K)"}),
        "OpenPoly": pd.read_csv(data / "openpoly" / "openpoly.csv").rename(columns={"PSMILES": "smiles"}),
    }
    store, covered = PolymerStore(work / "sources.lancedb"), []
    for name, table in tables.items():
        table[["smiles", "Tg (K)"]].dropna().to_csv(work / f"{name}.csv", index=False)
        store.ingest(work / f"{name}.csv")
    print("| Held out | Trained on | Polymers | MAE | Inside 90% | Of those in domain |")
    for name in tables:
        own, others = f"FROM measurements WHERE source = '{name}.csv'", [each for each in tables if each != name]
        query = (
            f"SELECT smiles, median(value) AS tg FROM ({own}) JOIN polymers USING (polymer_id) GROUP BY 1 ORDER BY 1"
        )
        test = store.sql(query).to_pandas()
        for used in (*combinations(others, 2), *combinations(others, 1)):
            listed = ", ".join(f"'{each}.csv'" for each in used)
            store.train("tg", where=f"source IN ({listed}) AND polymer_id NOT IN (SELECT polymer_id {own})", cv=0)
            rows = store.predict("tg", list(test["smiles"])).to_pandas()
            inside, error = test["tg"].between(rows["lower"], rows["upper"]), (rows["value"] - test["tg"]).abs().mean()
            shares = f"{inside.mean():.1%} | {inside[rows['in_domain']].mean():.1%}"
            print(f"| {name} | {', '.join(used)} | {len(test)} | {error:.1f} | {shares} |", flush=True)
            covered += [inside] * (len(used) == 2)
    print(f"Pooled over the heads of two sources: {pd.concat(covered).mean():.1%}")


def known(data: Path, work: Path) -> None:
    """Six OpenPoly properties, each with a few helpers, and Tg with all."""
    store, firsts = openpoly(data, work), []
    every = ",".join(row["property"] for row in store.info()["properties"][0].as_py() if row["property"] != "tg")
    print("| Property | Helpers | MAE | From structure | Inside 90% |")
    for name, helpers in (*HELPED.items(), ("tg", every)):
        scores = store.train(name, use_known=helpers, compare=False, save=False).to_pandas().set_index("inputs")
        first, alone = scores.loc["known"], scores.loc["structure"]
        count = len(helpers.split(","))
        print(f"| {name} | {count} | {first['mae']:.3g} | {alone['mae']:.3g} | {first['coverage']:.1%} |", flush=True)
        firsts.append(first)
    print(f"Pooled: {np.average([each['coverage'] for each in firsts], weights=[each['n'] for each in firsts]):.1%}")


PARTS = {part.__name__: part for part in (slips, bounds, sources, known)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="*", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    logging.disable(logging.WARNING)
    for chosen in arguments.only:
        PARTS[chosen](arguments.data, arguments.work)
