"""Time whole ingest processes against the paper's pipeline, and compare their memory.

    python benchmarks/ingest_speed.py DATA WORK

The baseline is timed on its conformers and its model alone, after loading, so the ratios are conservative. Only the
paper row is like for like: the compact model is smaller. The stores stay in WORK, for the other benchmarks.
"""

import argparse
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from baseline import cosines, paper_model, plain_embed
from conformers import paper_conformer
from model_stage import featurised
from processes import Cost, command, run
from sample import draw, sample_parser

from unipoly.chem.chain import Chain
from unipoly.records import Record
from unipoly_store.api import PolymerStore


def time_baseline(work: Path, records: Sequence[Record]) -> tuple[float, np.ndarray]:
    """Return the paper's polymers a second, and its model's float32 vectors for these records."""
    model = paper_model(work / "paper", records)
    plain_embed(model, records[:2])
    start = time.perf_counter()
    for record in records:
        paper_conformer(Chain(record.smiles))
    vectors = plain_embed(model, records)
    return len(records) / (time.perf_counter() - start), vectors


def ingest(arguments: argparse.Namespace, name: str, size: int, model: object) -> tuple[PolymerStore, float, Cost]:
    """Ingest a sample into a new store; return the store, its polymers a second, and the cost."""
    path, file = arguments.work / f"{name}.lancedb", arguments.work / f"{name}.csv"
    shutil.rmtree(path, ignore_errors=True)
    draw(arguments.data, size, arguments.seed).to_csv(file, index=False)
    cost = run(command(path, "ingest", file, "--model", model, "--device", "cpu"), watch_memory=True)
    store = PolymerStore(path)
    count = store.sql("SELECT count(*) FROM polymers")[0][0].as_py()
    print(
        f"{name}: {count:,} polymers in {cost.seconds:.1f} s, {count / cost.seconds:.1f} a second, "
        f"{1e3 * cost.cpu_seconds / count:.1f} ms of CPU each, peak {cost.megabytes:,.0f} MB"
    )
    return store, count / cost.seconds, cost


def main() -> None:
    parser = sample_parser(__doc__, 2000)
    parser.add_argument("work", type=Path)
    parser.add_argument("--baseline", type=int, default=40, help="polymers that the baseline is timed on")
    parser.add_argument("--paper", type=int, default=300, help="polymers for the paper architectures; 0 skips")
    parser.add_argument("--large", type=int, default=20_000, help="polymers for the memory comparison; 0 skips")
    parser.add_argument("--model", default="compact")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)

    records = featurised(arguments.data, arguments.baseline, arguments.seed)
    baseline, reference = time_baseline(arguments.work, records)
    print(f"baseline: {baseline:.2f} polymers a second, on {len(records)} with {torch.get_num_threads()} threads")

    ingest(arguments, "first-use", 25, arguments.model)  # Pays for any download and the one-time ONNX export.
    _, rate, cost = ingest(arguments, "compact", arguments.size, arguments.model)
    print(f"  {rate / baseline:.1f} times the baseline")
    if arguments.paper:
        store, rate, _ = ingest(arguments, "paper", arguments.paper, arguments.work / "paper")
        rows = store.sql("SELECT smiles, fused FROM polymers JOIN embeddings USING (polymer_id)").to_pydict()
        stored = dict(zip(rows["smiles"], rows["fused"], strict=True))
        shared = [row for row, record in enumerate(records) if record.smiles in stored]
        least = cosines(np.float32([stored[records[row].smiles] for row in shared]), reference[shared]).min()
        print(f"  {rate / baseline:.1f} times the baseline, least cosine to it {least:.5f}")
    if arguments.large:
        _, _, large = ingest(arguments, "large", arguments.large, arguments.model)
        print(f"  {large.megabytes / cost.megabytes:.2f} times the smaller run's memory")


if __name__ == "__main__":
    main()
