"""What the fused vectors carry, as the tables of docs/model.md: captions, Tg, any leak, and each modality's part.

    python benchmarks/fusion.py DATA orbitals.csv

The polymers are those with a measured Tg among the teachers' labels, and RadonPy's. The captions are model-written.
Settings are chosen on other captions, and never on the measured values.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from accuracy import cosine, tanimoto
from retrieval import PROBED, radonpy, ridge
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from teaching.labels import MEASURED, most_trusted, read_labels

from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.featurise import featurise
from unipoly.models.inputs import fold_counts
from unipoly.models.modalities import KNOWLEDGE
from unipoly.models.saving import load_model
from unipoly.records import Job, Record

KINDS = {
    "fibre or adhesive": (
        (
            "A highly crystalline fibre.",
            "Spun and drawn into a stiff, crystalline fibre.",
            "Crystalline textile fibres",
        ),
        ("A tacky adhesive.", "Soft and tacky, and applied as an adhesive layer.", "Amorphous adhesive with high tack"),
    ),
    "dentures or hulls": (
        ("A base for dentures.", "Dentists fill teeth with it.", "Dental crowns and bridges"),
        ("Keeps barnacles off ships.", "An antifouling layer for boat hulls.", "Marine use, below the waterline"),
    ),
    "archive or fireworks": (
        ("Conservators mend old manuscripts with it.", "For restoring library books.", "Archival repair of parchment"),
        ("A fuel in fireworks.", "Pyrotechnic flares are pressed from it.", "Part of an explosive charge"),
    ),
}
"""The pretraining notes hold none of these wordings, and nothing on teeth, ships, archives or fireworks."""


def ten_nearest(similarities: np.ndarray) -> np.ndarray:
    return np.argsort(-(similarities - 9 * np.eye(len(similarities))), axis=1, kind="stable")[:, :10]


def show(title: str, rows: dict, columns: Sequence[str], digits: int) -> None:
    print(f"\n{title}\n" + pd.DataFrame(rows, columns).T.round(digits).to_string())


def captions(embedder: Embedder, records: Sequence[Record], seed: int) -> None:
    """Give each polymer one of two kinds at random. A query is its SMILES embedded anew, with its offline caption."""
    rng, queries, rows = np.random.default_rng(seed), normalize(embedder.embed(records)["fused"]), {}
    for name, wordings in KINDS.items():
        kinds = rng.integers(2, size=len(records))
        notes = [str(rng.choice(wordings[kind])) for kind in kinds]
        appended = [f"{record.text} {note}" for record, note in zip(records, notes, strict=True)]
        for form, texts in (("alone", notes), ("after the offline caption", appended)):
            captioned = [replace(record, text=text) for record, text in zip(records, texts, strict=True)]
            fused = normalize(embedder.embed(captioned)["fused"])
            found = queries @ fused.T
            rows[name, form] = [
                100 * (kinds[ten_nearest(fused @ fused.T)] == kinds[:, None]).mean(),
                100
                * cross_val_score(
                    make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)), fused, kinds
                ).mean(),
                100 * ((found > found.diagonal()[:, None]).sum(axis=1) < 3).mean(),
            ]
    show(f"Percent of {len(records)} polymers", rows, ("neighbours of its kind", "kind read back", "top three"), 1)


def glass_transition(embedder: Embedder, records: Sequence[Record], tg: np.ndarray, seed: int) -> None:
    vectors = embedder.embed(records, text=False)["fused_structure"].astype(float)
    bits = np.stack([np.unpackbits(record.bits) for record in records]).astype(float)
    descriptors = embedder.config.descriptors.apply([record.descriptors for record in records]).astype(float)
    splits = ShuffleSplit(50, train_size=100, test_size=len(tg) - 100, random_state=seed)
    near = [np.abs(tg[ten_nearest(each)].mean(axis=1) - tg).mean() for each in (cosine(vectors), tanimoto(bits))]
    few = [
        -cross_val_score(ridge(), each, tg, cv=splits, scoring="neg_mean_absolute_error").mean()
        for each in (vectors, descriptors)
    ]
    rows = {"ten nearest, against Tanimoto": near, "ridge on 100 labels, against descriptors": few}
    show("Tg MAE, K", {name: [a, b, a / b] for name, (a, b) in rows.items()}, ("fused_structure", "other", "ratio"), 2)


def leak(embedder: Embedder, records: Sequence[Record], tg: np.ndarray, seed: int) -> None:
    """A linear copy of the blind teacher's Tg from a vector is nearer to the labels only if the vector knows them."""
    vectors, folds, rows = embedder.embed(records), KFold(5, shuffle=True, random_state=seed), {}
    blind = vectors[KNOWLEDGE][:, 0]
    for name in ("fused", "fused_structure", "fingerprint_vec", "graph_vec", "smiles_vec", "text_vec"):
        copied = cross_val_predict(ridge(), vectors[name].astype(float), blind, cv=folds)
        gains = np.abs(blind - tg) - np.abs(copied - tg)
        errors = np.abs(copied - blind).mean(), np.abs(copied - tg).mean()
        rows[name] = [*errors, gains.mean(), gains.std() / len(tg) ** 0.5]
    title = f"Leak, K. The blind teacher's MAE is {np.abs(blind - tg).mean():.2f}"
    show(title, rows, ("copy to teacher", "copy to label", "gain", "its standard error"), 2)


@torch.no_grad()
def modalities(embedder: Embedder, records: Sequence[Record], tg: np.ndarray) -> None:
    """Mask each modality, and keep each alone. The last row has a user's caption in place of the offline one."""
    fusion, names = load_model(embedder.folder).fusion, embedder.config.modalities
    noted = [replace(record, text=KINDS["fibre or adhesive"][0][0]) for record in records]
    rows = {}
    for label, slots, polymers in (("", names, records), ("user's ", ("text",), noted)):
        embedded = embedder.embed(polymers)
        vectors = torch.from_numpy(np.stack([embedded[f"{name}_vec"] for name in names], axis=1))
        present = ~vectors[..., 0].isnan()
        whole = present.all(dim=1)
        vectors, present, labels = vectors[whole], present[whole], tg[whole.numpy()]
        full, weights = fusion(vectors, present)
        for name in slots:
            only = torch.tensor([each == name for each in names])
            masked, alone = (fusion(vectors, present & kept)[0] for kept in (~only, only))
            errors = [
                np.abs(labels[ten_nearest(cosine(each.numpy()))].mean(1) - labels).mean() for each in (masked, alone)
            ]
            rows[label + name] = [
                weights[:, only].mean().item(),
                torch.cosine_similarity(masked, full).mean().item(),
                *errors,
            ]
    show("Modalities", rows, ("pooling weight", "cosine, masked", "Tg MAE, masked", "Tg MAE, alone"), 4)


def beside_descriptors(embedder: Embedder, data: Path, seed: int) -> None:
    """Ridge on descriptors and counts, with and without one more block. Each block has the same total variance."""
    table = radonpy(data)
    records = [record for smiles in table.index if (record := featurise(Job(smiles))).has_geometry]
    table, vectors = table.loc[[record.smiles for record in records]], embedder.embed(records, text=False)
    base = [
        embedder.config.descriptors.apply([record.descriptors for record in records]),
        fold_counts([record.counts for record in records], 1024),
    ]
    extras = {"descriptors and counts": []} | {
        f"+ {name}": [vectors[name]] for name in ("geometry_vec", "fused_structure")
    }
    rows, folds = {}, KFold(5, shuffle=True, random_state=seed)
    for name, extra in extras.items():
        features = np.hstack([block / np.sqrt(block.var(axis=0).sum()) for block in base + extra]).astype(float)
        rows[name] = [
            cross_val_score(RidgeCV(np.logspace(-3, 2, 11)), features[known], table[task][known], cv=folds).mean()
            for task in PROBED
            for known in [table[task].notna().to_numpy()]
        ]
    show("Five-fold R² of ridge on RadonPy", rows, PROBED, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="folder of public polymer data")
    parser.add_argument("orbitals", type=Path, help="the file that teaching/orbitals.py wrote")
    parser.add_argument("--model", default="compact")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    labels = read_labels(arguments.data, arguments.orbitals)
    measured = most_trusted(labels[(labels["subject"] == "tg") & labels["source"].isin(MEASURED)])
    records, tg = [featurise(Job(smiles)) for smiles in measured["smiles"]], measured["value"].to_numpy()
    embedder = Embedder(resolve_model(arguments.model), "cpu", threads=1)
    captions(embedder, records, arguments.seed)
    glass_transition(embedder, records, tg, arguments.seed)
    leak(embedder, records, tg, arguments.seed)
    modalities(embedder, records, tg)
    beside_descriptors(embedder, arguments.data, arguments.seed)


if __name__ == "__main__":
    main()
