"""What pretraining achieved, as the tables of docs/model.md.

    python benchmarks/retrieval.py DATA corpus.csv

Retrieval and timing use SMiPoly structures that are not in the pretraining corpus. The probes use RadonPy, whose
structures the model saw. Fused vectors, trained or not, carry the values of a teacher that is blind to each one's
labels. Times are CPU time on one thread. ``fusion.py`` measures what the fused vectors carry.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from accuracy import cosine, neighbour_r2, tanimoto
from baseline import cosines
from sample import draw, sample_parser
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from unipoly.chem.identity import canonical_smiles
from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.featurise.workers import featurise_all
from unipoly.models.model import UniPoly
from unipoly.models.reader import Reader, Sample
from unipoly.models.saving import load_model, new_model
from unipoly.pretraining.corpus import distinct_jobs
from unipoly.records import Job, Record
from unipoly.support.batching import batched
from unipoly.training.pretrain.retrieval import cross_modal_retrieval, project_all

PROBED = ("density", "Cp", "thermal_conductivity", "refractive_index", "bulk_modulus", "qm_homo_monomer")
FOREIGN_CAPTION = "A material prized in dental prostheses. It is sold as pellets, and moulded at speed."


def unseen_records(data: Path, corpus: Path, size: int, seed: int) -> list[Record]:
    seen = set(pd.read_csv(corpus).smiles)
    jobs = [job for job in distinct_jobs(draw(data, 2 * size, seed).smiles, seed) if job.smiles not in seen]
    return list(featurise_all(jobs[:size], workers=1))


def retrieval(models: dict[str, UniPoly], records: Sequence[Record]) -> None:
    samples = Reader(models["trained"].config).read(records)
    for name, model in models.items():
        scores = pd.DataFrame(cross_modal_retrieval(model, samples))
        print(f"\nPercent found first, {name} (chance {100 / len(records):.1f})")
        print((100 * scores.pivot_table("top_1", "query", "target", sort=False)).round(1).to_string())
        print(f"In the first ten: {scores.top_10.min():.1%} to {scores.top_10.max():.1%}")
        fusion(model, samples)


@torch.no_grad()
def fusion(model: UniPoly, samples: Sequence[Sample]) -> None:
    """Print how often the fusion of each modality alone finds the polymer's full fused vector."""
    vectors, present = project_all(model, samples)
    vectors, present = vectors[present.all(dim=1)], present[present.all(dim=1)]
    full, _ = model.fusion(vectors, present)
    for slot, modality in enumerate(model.config.modalities):
        alone, _ = model.fusion(vectors, present & (torch.arange(present.shape[1]) == slot))
        nearest = (alone @ torch.nn.functional.normalize(full).T).argmax(dim=1)
        found = (nearest == torch.arange(len(full))).float().mean()
        print(f"Fused from {modality} alone: {found:.1%} found first")


def ridge() -> Pipeline:
    return make_pipeline(StandardScaler(), RidgeCV(np.logspace(-1, 4, 11)))


def radonpy(data: Path) -> pd.DataFrame:
    """The probed properties, by canonical SMILES."""
    table = pd.read_csv(data / "radonpy" / "PI1070.csv", usecols=["smiles", *PROBED])
    return table.groupby(table.pop("smiles").map(canonical_smiles)).median()


def probes(models: dict[str, UniPoly], data: Path, seed: int) -> None:
    table = radonpy(data)
    records = list(featurise_all(map(Job, table.index), workers=1))
    samples = Reader(models["trained"].config).read(records)
    with torch.no_grad():
        spaces = {f"fused, {name}": model.fusion(*project_all(model, samples))[0] for name, model in models.items()}
    bits = np.stack([np.unpackbits(record.bits) for record in records])
    scores = {}
    for name, space in (spaces | {"Morgan bits": bits}).items():
        features = np.asarray(space).astype(float)
        similarities = tanimoto(features) if space is bits else cosine(features)
        for task in PROBED:
            known, labels = table[task].notna().to_numpy(), table[task].dropna().to_numpy()
            folds = KFold(5, shuffle=True, random_state=seed)
            scores["ten neighbours", name, task] = neighbour_r2(similarities[np.ix_(known, known)], labels, seed)
            scores["ridge", name, task] = cross_val_score(ridge(), features[known], labels, cv=folds).mean()
    print("\nFive-fold R² on RadonPy\n" + pd.Series(scores).unstack()[list(PROBED)].round(3).to_string())


def stability(folder: Path, records: Sequence[Record]) -> None:
    batch = Embedder(folder, "cpu", threads=1).embed(records)
    fused, embedder = batch["fused"], Embedder(folder, "cpu", threads=1)
    others = {
        "alone": np.concatenate([embedder.embed([record])["fused"] for record in records]),
        "with text masked": batch["fused_structure"],
        "with an unrelated caption": embedder.embed([replace(one, text=FOREIGN_CAPTION) for one in records])["fused"],
        "with no conformer": embedder.embed([replace(one, conformer=None) for one in records])["fused"],
    }
    print(f"\nCosine to the fused vector from one batch of {len(records)}")
    for name, vectors in others.items():
        agreement = cosines(fused, vectors)
        print(f"{name}: lowest {agreement.min():.6f}, median {np.median(agreement):.6f}")


def timing(folder: Path, records: Sequence[Record]) -> None:
    embedder = Embedder(folder, "cpu", threads=1)
    embedder.embed(records[:1])
    for label, text in (("Structure encoders and fusion", False), ("All five modalities, from a cold cache", True)):
        start = time.process_time()
        for chunk in batched(records, 256):
            embedder.embed(chunk, text)
        print(f"{label}: {1e3 * (time.process_time() - start) / len(records):.1f} ms a polymer")


def main() -> None:
    parser = sample_parser(__doc__, 1000)
    parser.add_argument("corpus", type=Path, help="the file that the model was pretrained on")
    parser.add_argument("--model", default="compact")
    arguments = parser.parse_args()
    folder = resolve_model(arguments.model)
    torch.manual_seed(arguments.seed)
    trained = load_model(folder)
    models = {"trained": trained, "untrained": new_model(trained.config).eval()}
    records = unseen_records(arguments.data, arguments.corpus, arguments.size, arguments.seed)
    retrieval(models, records)
    probes(models, arguments.data, arguments.seed)
    stability(folder, records[:200])
    timing(folder, records)


if __name__ == "__main__":
    main()
