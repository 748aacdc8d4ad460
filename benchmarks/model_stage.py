"""Time the model alone, with the paper's architectures, against the plain baseline on the same device.

    python benchmarks/model_stage.py DATA WORK

The first run saves the model in WORK. For a machine with a GPU and little else, see gpu_check.
"""

import time
from pathlib import Path

from baseline import BATCH_SIZE, cosines, paper_model, plain_embed
from sample import draw, sample_parser

from unipoly.embedding.embedder import Embedder
from unipoly.models.devices import pick_device
from unipoly.records import Facts, Job, Record


def featurised(data: Path, size: int, seed: int) -> list[Record]:
    """Return the records of a sample, as ingest would make them."""
    from unipoly.chem.identity import canonical_smiles
    from unipoly.featurise.workers import featurise_all

    rows = draw(data, size, seed).itertuples()
    return list(
        featurise_all(Job(canonical_smiles(row.smiles), Facts(polymer_class=row.polymer_class)) for row in rows)
    )


def main() -> None:
    parser = sample_parser(__doc__, 64)
    parser.add_argument("work", type=Path)
    parser.add_argument("--device", default="auto")
    arguments = parser.parse_args()
    records, device = featurised(arguments.data, arguments.size, arguments.seed), pick_device(arguments.device)

    model = paper_model(arguments.work / "paper", records)
    on_cpu = plain_embed(model, records[:BATCH_SIZE]) if device.type != "cpu" else None
    model.to(device)
    embedder = Embedder(arguments.work / "paper", str(device))
    stages = {"baseline": lambda part: plain_embed(model, part), "ours": lambda part: embedder.embed(part)["fused"]}
    vectors, seconds = {}, {}
    for name, stage in stages.items():
        stage(records[:4])
        start = time.perf_counter()
        vectors[name] = stage(records)
        seconds[name] = time.perf_counter() - start
        print(f"{name}: {len(records) / seconds[name]:.1f} polymers a second on {device}")
    reference = vectors["baseline"] if on_cpu is None else on_cpu
    agreement = cosines(vectors["ours"][: len(reference)], reference)
    print(f"Ratio {seconds['baseline'] / seconds['ours']:.1f}")
    print(f"Cosine to float32 on the CPU: least {agreement.min():.5f}, mean {agreement.mean():.5f}")


if __name__ == "__main__":
    main()
