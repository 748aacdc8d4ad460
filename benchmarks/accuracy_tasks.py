"""The public benchmark tasks, and a store that holds them."""

from pathlib import Path

from unipoly_store import PolymerStore

DFT_FILES = ("Egc", "Egb", "Eea", "Ei", "Xc", "EPS", "Nc", "Eat")
DFT = tuple(name.lower() for name in DFT_FILES)
HELPED = ("egb", "eea", "ei", "eps", "nc")
RADONPY = ("density", "thermal_conductivity")


def benchmark_store(data: Path, folder: Path, workers: int | None) -> PolymerStore:
    """Ingest the DFT files and RadonPy. Each structure is embedded once, and a rerun computes nothing."""
    store = PolymerStore(folder)
    files = [*(data / "dft" / f"{name}.csv" for name in DFT_FILES), data / "radonpy" / "PI1070.csv"]
    store.ingest(files, workers=workers)
    return store
