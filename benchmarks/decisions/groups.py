"""`explain` on labels that are made from known group contributions."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from unipoly.chem.identity import canonical_smiles
from unipoly_store import PolymerStore

# By the name that `explain` gives: its SMILES in a chain, what it adds to a unit, its mass, and its own value by mass.
LINKS = {"ether": ("O", -35, 16, 150), "ester": ("C(=O)O", 12, 44, 330), "amide": ("C(=O)N", 45, 43, 640)}
LINKS["sulfone"] = ("S(=O)(=O)", 70, 64, 760)
SPACERS = {"methylene": ("C", -12, 14, 190), "p-phenylene": ("c1ccc(cc1)", 30, 76, 480)}
SIDES = {"nitrile": ("C(C#N)", 55, 25, 820), "chloro": ("C(Cl)", 22, 34.5, 560), "methyl": ("C(C)", -22, 14, 100)}
GROUPS = LINKS | SPACERS | SIDES
TRAINED, EXPLAINED, NOISE = 300, 30, 3.0


def labels(parts: list[str]) -> dict[str, float]:
    """A sum over the unit, and van Krevelen's mean by mass. A side group comes with the methylene that carries it."""
    rows = np.array([GROUPS[name][1:] for name in parts + ["methylene"] * sum(name in SIDES for name in parts)])
    return {"per_unit": 300 + rows[:, 0].sum(), "per_mass": rows[:, 1] @ rows[:, 2] / rows[:, 1].sum()}


def polymers(count: int) -> dict[str, list[str]]:
    """Random units of one or two links between runs of spacers."""
    random, found = np.random.default_rng(0), {}
    spacers, odds = [*SPACERS, *SIDES], [0.4, 0.3, 0.1, 0.1, 0.1]
    while len(found) < count:
        runs = [[*random.choice(spacers, random.integers(2, 5), p=odds), random.choice(list(LINKS))] for _ in range(2)]
        parts = [str(name) for run in runs[: random.integers(1, 3)] for name in run]
        smiles = canonical_smiles(f"*{''.join(GROUPS[name][0] for name in parts)}*")
        if runs[0] != runs[1] and "C(C)(C)" not in smiles:
            found.setdefault(smiles, parts)
    return found


def truth(parts: list[str], name: str) -> dict[str, float]:
    """What the labels' own formula loses with one such group."""
    rest = [*parts, *["methylene"] * (name in SIDES)]
    rest.remove(name)
    return {key: value - labels(rest)[key] for key, value in labels(parts).items()}


def run(data: Path, work: Path) -> Iterator[str]:
    made = list(polymers(TRAINED + EXPLAINED).items())
    table = pd.DataFrame([{"smiles": smiles} | labels(parts) for smiles, parts in made[:TRAINED]])
    table[["per_unit", "per_mass"]] += np.random.default_rng(1).normal(0, NOISE, (TRAINED, 2))
    store = PolymerStore(work / "groups.lancedb")
    store.ingest(table, workers=1)
    for name in ("per_unit", "per_mass"):
        store.train(name, cv=0)
        rows = [
            {
                "smiles": smiles,
                "group": row["group"],
                "found": row["contribution"],
                "true": truth(parts, row["group"])[name],
            }
            for smiles, parts in made[TRAINED:]
            for row in store.explain(name, smiles, evidence=0, workers=1).to_pylist()
            if row["group"] in parts
        ]
        each = pd.DataFrame(rows).groupby(["smiles", "group"]).mean()
        means, clear = each.groupby("group").mean(), each[each["true"].abs() > NOISE]
        pairs = [
            (one.true - other.true) * (one.found - other.found) > 0
            for _, own in each.groupby("smiles")
            for one, other in combinations(own.itertuples(), 2)
            if abs(one.true - other.true) > NOISE
        ]
        signs, each_sign = (np.sign(part["true"]) == np.sign(part["found"]) for part in (means, clear))
        yield (
            f"{name}: mean signs {signs.sum()} of {len(means)}, Spearman {spearmanr(means)[0]:.2f}; "
            f"within a polymer, signs {each_sign.mean():.0%} of {len(clear)}, "
            f"order {np.mean(pairs):.0%} of {len(pairs)} pairs"
        )
        yield "  " + ", ".join(
            f"{row.Index} {row.found:+.0f} ({row.true:+.0f})" for row in means.sort_values("true").itertuples()
        )
