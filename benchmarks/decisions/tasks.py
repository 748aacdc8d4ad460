"""The labelled polymers that the scores of `screen` and `suggest` share."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from unipoly_store import PolymerStore

DFT_FILES = ("Egc", "Egb", "Eea", "Ei", "Xc", "EPS", "Nc")


def open_tasks(data: Path, work: Path) -> PolymerStore:
    """The DFT files, and the measured Tg of the copolymer file's homopolymers. A rerun computes nothing."""
    store = PolymerStore(work / "tasks.lancedb")
    tg = pd.read_csv(data / "copolymers" / "tg.csv").query("SMILES_1.isna()")[["SMILES_0", "Tg(K)"]]
    store.ingest(
        [*(data / "dft" / f"{name}.csv" for name in DFT_FILES), tg.set_axis(["smiles", "Tg (K)"], axis=1)], workers=1
    )
    return store


def labelled(store: PolymerStore, names: Sequence[str]) -> pd.DataFrame:
    """The polymers that have all of these properties."""
    found = store.features(list(names), "descriptors", conditions="none")
    return pd.DataFrame(found.y, columns=list(names)).assign(id=found.ids, smiles=found.smiles).dropna()
