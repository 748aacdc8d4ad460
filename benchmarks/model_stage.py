"""Time the model alone, with the paper's architectures, against the plain baseline on the same device.

    python benchmarks/model_stage.py DATA WORK --device cuda --size 2000

The first run saves the featurised sample and the model in WORK. Later runs read those and need neither DATA nor RDKit,
so WORK can be copied to a machine with a GPU.
"""

import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
from baseline import BATCH_SIZE, cosines, paper_model, plain_embed
from sample import draw, sample_parser

from unipoly.embedding.embedder import Embedder
from unipoly.models.devices import pick_device
from unipoly.records import Conformer, Counts, Facts, Graph, Job, Record

PARTS = {"graph": Graph, "conformer": Conformer, "counts": Counts}


def featurised(data: Path, size: int, seed: int) -> list[Record]:
    """Return the records of a sample, as ingest would make them."""
    from unipoly.chem.identity import canonical_smiles
    from unipoly.featurise.workers import featurise_all

    rows = draw(data, size, seed).itertuples()
    return list(
        featurise_all(Job(canonical_smiles(row.smiles), Facts(polymer_class=row.polymer_class)) for row in rows)
    )


def save_records(path: Path, records: list[Record]) -> None:
    """Write each array under ``row/field`` or ``row/field/part``."""
    arrays = {}
    for row, record in enumerate(records):
        for field, value in asdict(record).items():
            if field not in PARTS:
                arrays[f"{row}/{field}"] = value
            elif value is not None:
                arrays |= {f"{row}/{field}/{part}": array for part, array in value.items()}
    np.savez(path, **arrays)


def load_records(path: Path) -> list[Record]:
    """Invert ``save_records``."""
    rows: dict[str, dict] = {}
    with np.load(path) as arrays:
        for key, array in arrays.items():
            row, field, *part = key.split("/")
            fields = rows.setdefault(row, {})
            if part:
                fields.setdefault(field, {})[part[0]] = array
            else:
                fields[field] = array if array.ndim else array.item()
    for fields in rows.values():
        fields |= {field: kind(**fields[field]) if field in fields else None for field, kind in PARTS.items()}
    return [Record(**fields) for fields in rows.values()]


def main() -> None:
    parser = sample_parser(__doc__, 64)
    parser.add_argument("work", type=Path)
    parser.add_argument("--device", default="auto")
    arguments = parser.parse_args()
    saved = arguments.work / f"records-{arguments.size}-{arguments.seed}.npz"
    if not saved.exists():
        arguments.work.mkdir(parents=True, exist_ok=True)
        save_records(saved, featurised(arguments.data, arguments.size, arguments.seed))
    records, device = load_records(saved), pick_device(arguments.device)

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
