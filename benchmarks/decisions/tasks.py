"""The labelled polymers that the scores of `screen` and `suggest` share."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from unipoly_store import PolymerStore

DFT_FILES = ("Egb", "Eea", "Ei", "Xc", "EPS", "Nc")
BAND_GAPS = 1200  # Of the 3,380 in Egc.


def open_tasks(data: Path, work: Path) -> PolymerStore:
    """The DFT files, a sample of the largest, and the homopolymers of the copolymer file. A rerun computes nothing."""
    store = PolymerStore(work / "tasks.lancedb")
    if not store.exists:
        gaps = pd.read_csv(data / "dft" / "Egc.csv").sample(BAND_GAPS, random_state=0)
        gaps.to_csv(work / "Egc.csv", index=False)
        tg = pd.read_csv(data / "copolymers" / "tg.csv")
        tg[tg["SMILES_1"].isna()][["SMILES_0", "Tg(K)"]].set_axis(["smiles", "Tg (K)"], axis=1).to_csv(
            work / "tg.csv", index=False
        )
        store.ingest(
            [*(data / "dft" / f"{name}.csv" for name in DFT_FILES), work / "Egc.csv", work / "tg.csv"], workers=1
        )
    return store


def labelled(store: PolymerStore, names: Sequence[str]) -> pd.DataFrame:
    """The polymers that have all of these properties."""
    found = store.features(list(names), "descriptors", conditions="none")
    return pd.DataFrame(found.y, columns=list(names)).assign(id=found.ids, smiles=found.smiles).dropna()
