"""The store, the samples and the wants that the benchmarks of screening share."""

from pathlib import Path

import numpy as np
import pandas as pd
from processes import command, run

LABELS = 1000
KEPT = 0.03  # The share of candidates that meet the wants.
SAMPLES = ("random", "even")
PROPERTIES = ("egc", "density", "heat_capacity", "refractive_index", "thermal_conductivity")
_SIMULATED = {
    "density": "density (g/cm3)",
    "Cp": "heat capacity (J/kg/K)",
    "refractive_index": "refractive index",
    "thermal_conductivity": "thermal conductivity (W/m/K)",
}

Goal = dict[str, tuple[float | None, float | None]]


def make_store(data: Path, work: Path) -> Path:
    """Default heads of DFT band gaps and of four properties from RadonPy."""
    if not (store := work / "store").exists():
        work.mkdir(parents=True, exist_ok=True)
        gaps = pd.read_csv(data / "dft" / "Egc.csv").set_axis(["smiles", "Egc (eV)"], axis=1)
        simulated = pd.read_csv(data / "radonpy" / "PI1070.csv")[["smiles", *_SIMULATED]].rename(columns=_SIMULATED)
        for name, table in {"gaps.csv": gaps, "simulated.csv": simulated}.items():
            table.sample(LABELS, random_state=0).to_csv(work / name, index=False)
            run(command(store, "ingest", work / name))
        run(command(store, "train", "--all"))
    return store


def write_sample(data: Path, work: Path, sample: str, size: int, seed: int) -> Path:
    """Shuffled. The even sample takes a polymer of each class in turn, until that class has no more."""
    if not (path := work / f"{sample}-{size}-{seed}.csv").exists():
        table = pd.read_csv(data / "smipoly" / "smipoly.csv.gz").sample(frac=1, random_state=seed)
        if sample == "even":
            table = table.iloc[table.groupby("polymer_class").cumcount().to_numpy().argsort(kind="stable")]
        table.head(size).sample(frac=1, random_state=seed)[["smiles"]].to_csv(path, index=False)
    return path


def full_predictions(store: Path, file: Path) -> pd.DataFrame:
    """``input``, and a column for each head and for the built-in estimate of Tg."""
    names = [*PROPERTIES, "tg"]
    if not (path := file.with_suffix(".parquet")).exists():
        run(command(store, "predict", "--property", ",".join(names), "--file", file, "--wide", "--output", path))
    columns = {"input_smiles": "input", **{f"predicted_{name}": name for name in names}}
    return pd.read_parquet(path, columns=list(columns)).rename(columns=columns)


def meeting(full: pd.DataFrame, goal: Goal) -> np.ndarray:
    return np.all([full[name].between(*closed(limits)) for name, limits in goal.items()], axis=0)


def closed(limits: tuple[float | None, float | None]) -> tuple[float, float]:
    return -np.inf if limits[0] is None else limits[0], np.inf if limits[1] is None else limits[1]


def five_wants(full: pd.DataFrame) -> Goal:
    """Light, and high in all else. Each want passes the same share, such that ``KEPT`` meet them all."""
    for share in np.arange(0.05, 1, 0.002):
        goal: Goal = {name: (full[name].quantile(1 - share), None) for name in PROPERTIES}
        goal["density"] = None, full["density"].quantile(share)
        if meeting(full, goal).mean() >= KEPT:
            break
    return goal
