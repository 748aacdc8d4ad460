"""`screen --mix` for a Tg of 20 °C, on pairs of monomers that the head has seen no copolymer of."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from samples import TASKS, folds_of

from unipoly_store import PolymerStore

TARGET, UNITS = 293.15, ["SMILES_0", "SMILES_1"]


def run(data: Path, work: Path) -> Iterator[str]:
    """A pair counts if its measured curve, drawn in straight lines between its points, crosses the target."""
    store, table = PolymerStore(work / "copolymers.lancedb"), pd.read_csv(data / TASKS["tg"].file)
    store.ingest(data / TASKS["tg"].file, shares="mol", workers=1)
    misses, chances = [], []
    for test in folds_of("tg", table)["pairs"]:
        rows = ", ".join(str(position + 2) for position in test)
        where = f"polymer_id NOT IN (SELECT polymer_id FROM measurements WHERE source_row IN ({rows}))"
        store.train("tg", where=where, cv=0, name="fold")
        for pair in table.iloc[test][UNITS].drop_duplicates().to_numpy():
            curve = table[(table[UNITS] == pair).all(axis=1)].groupby("comp_0")["Tg(K)"].mean()
            if curve.min() < TARGET < curve.max():
                units = [unit.replace("[Th]", "*").replace("[Lr]", "*") for unit in pair]
                picked = store.screen(mix=units, want="tg = 20 C ± 5", top=1, head="fold", workers=1).to_pylist()
                share = picked[0][f"{units[0]} (mol%)"] if picked else np.nan
                misses.append(abs(np.interp(share, curve.index, curve.to_numpy()) - TARGET))
                chances += [row["probability"] for row in picked]
    off = np.array(misses)
    yield (
        f"{(off <= 5).sum()} of {len(off)} pairs within 5 K, {np.isnan(off).sum()} with no pick; mean miss "
        f"{np.nanmean(off):.1f} K, median {np.nanmedian(off):.1f} K, worst {np.nanmax(off):.1f} K; "
        f"mean probability {np.mean(chances):.2f}"
    )
