"""Train the teachers, and write them into a model's folder.

    python benchmarks/teaching/teach.py DATA corpus.csv orbitals.csv WORK --output unipoly/weights/compact

For each member and subject, a head is fitted to the labels that the member may see, and labels a sample of the corpus.
The member's network then learns those values, and never a label itself. WORK keeps what is finished.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from labels import UNITS, most_trusted, read_labels
from torch import nn

from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES
from unipoly.featurise.workers import featurise_all
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features.design import Scaling
from unipoly.heads.features.inputs import Inputs, stack_counts
from unipoly.heads.kinds.kernel import learn_kernel
from unipoly.heads.kinds.solving import solve_robustly
from unipoly.knowledge.teachers import MEMBERS, Subject, Teachers, mark, network_inputs
from unipoly.labels.target import centre_and_spread
from unipoly.models.config import DescriptorScale
from unipoly.pretraining.corpus import digest
from unipoly.pretraining.shards import cached, pack, unpack
from unipoly.records import Job, Record

FEATURES = ("descriptors", "counts")
CORPUS_SAMPLE = 14_000
HIDDEN = (320, 160)
EPOCHS, BATCH, RATE, DECAY = 40, 128, 3e-3, 0.05
EMPHASIS = {"tg": 8.0, "density": 2.0}  # Weights in a network's loss. Other subjects have 1.


@dataclass(frozen=True)
class Classroom:
    """The structures on which networks learn: all that have a label, and a sample of the corpus."""

    records: list[Record]
    inputs: Inputs
    marks: np.ndarray
    work: Path

    @classmethod
    def of(cls, labelled: Sequence[str], corpus: Sequence[str], work: Path) -> "Classroom":
        known = {
            record.smiles: record
            for file in sorted(work.glob("records-*.npz"))
            for record in map(unpack, cached(file, list, []))
        }
        wanted = list(dict.fromkeys([*corpus[:CORPUS_SAMPLE], *labelled]))
        if new := [smiles for smiles in wanted if smiles not in known]:
            items = cached(work / f"records-{digest(new)}.npz", _featurise, new)
            known |= {record.smiles: record for record in map(unpack, items)}
        records = [known[smiles] for smiles in wanted if smiles in known]
        descriptors = np.stack([record.descriptors.values for record in records])
        smiles = np.array([record.smiles for record in records], object)
        inputs = Inputs(smiles, stack_counts([record.counts for record in records]), {"descriptors": descriptors})
        return cls(records, inputs, np.array([mark(record.counts) for record in records], np.uint64), work)

    def rows_of(self, smiles: Sequence[str]) -> np.ndarray:
        """Each structure's position, or -1 if RDKit failed on it."""
        return pd.Index(self.inputs.smiles).get_indexer(smiles)

    def lesson(self, subject: str, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """What a head that is fitted to these labels gives for every structure. Tg is worth the whole blend."""
        labelled = self.inputs.take(rows)
        file = self.work / f"{subject}-{digest(labelled.smiles.tolist(), values.tolist())}.parquet"
        done = pd.read_parquet(file)["value"] if file.exists() else pd.Series(dtype=float)
        if len(new := np.flatnonzero(~pd.Index(self.inputs.smiles).isin(done.index))):
            asked = self.inputs.take(new)
            if subject == "tg":
                predicted = HeadRecipe("blend", FEATURES, 0).fit(labelled, values).regressor.predict(asked)
            else:
                predicted = _process(labelled, values, asked)
            done = pd.concat([done, pd.Series(predicted, asked.smiles)])
            done.to_frame("value").to_parquet(file)
        return done[self.inputs.smiles].to_numpy()


def _featurise(smiles: Sequence[str]) -> list[dict[str, np.ndarray]]:
    failed = lambda job, error: print(f"Left out {job.smiles}: {error}")  # noqa: E731
    return [pack(record) for record in featurise_all(map(Job.only, smiles), 1, on_failure=failed)]


def _process(labelled: Inputs, values: np.ndarray, asked: Inputs) -> np.ndarray:
    """The mean of one Gaussian process."""
    scaling, (centre, spread) = Scaling.of(labelled, FEATURES), centre_and_spread(values)
    design, targets = scaling(labelled), (values - centre) / spread
    kernel = learn_kernel(design, targets, 0)
    coefficients = solve_robustly(kernel(design, design), kernel.noise, targets)[0]
    return kernel(scaling(asked), design) @ coefficients * spread + centre


def distil(table: np.ndarray, targets: np.ndarray, weights: np.ndarray, seed: int) -> list[np.ndarray]:
    """Fit a network from ``table`` [n, inputs] to ``targets`` [n, subjects], and give its layers."""
    torch.manual_seed(seed)
    linears = [nn.Linear(*shape) for shape in pairwise((table.shape[1], *HIDDEN, targets.shape[1]))]
    network = nn.Sequential(*[part for linear in linears for part in (linear, nn.SiLU())][:-1])
    inputs, wanted, weighing = (torch.tensor(each, dtype=torch.float32) for each in (table, targets, weights))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, EPOCHS * -(-len(table) // BATCH), pct_start=0.1)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(table)).split(BATCH):
            with torch.autocast("cpu"):
                outputs = network(inputs[rows])
            errors = nn.functional.huber_loss(outputs.float(), wanted[rows], reduction="none", delta=0.3)
            optimiser.zero_grad()
            (errors @ weighing).mean().backward()
            optimiser.step()
            schedule.step()
    return [torch.vstack([each.weight.T, each.bias]).detach().numpy() for each in linears]


def teach(labels: pd.DataFrame, room: Classroom, members: int = MEMBERS) -> Teachers:
    """Teachers of the subjects in ``labels``. With fewer ``members``, for a quick score, none is blind."""
    labels = most_trusted(labels).assign(row=lambda table: room.rows_of(table["smiles"])).query("row >= 0")
    by_name = {name: labels[labels["subject"] == name] for name in UNITS if name in set(labels["subject"])}
    subjects = [
        Subject(name, UNITS[name], *centre_and_spread(each["value"]), harmonic=name in ("tg", "density", "md_density"))
        for name, each in by_name.items()
    ]
    scale = DescriptorScale.fit(DESCRIPTOR_NAMES, room.inputs.blocks["descriptors"])
    table, weights = network_inputs(room.records, scale), np.array([EMPHASIS.get(name, 1.0) for name in by_name])
    networks = []
    for member in range(members):
        lessons = []
        for subject in subjects:
            own = by_name[subject.name]
            own = own[room.marks[own["row"]] % MEMBERS != member] if members == MEMBERS else own
            values = room.lesson(subject.name, own["row"].to_numpy(), own["value"].to_numpy())
            lessons.append((values - subject.centre) / subject.spread)
        networks.append(distil(table, np.column_stack(lessons), weights, member))
    layers = [np.stack(each) for each in zip(*networks, strict=True)]
    teachers = Teachers(subjects, scale, layers, np.unique(room.marks[labels["row"]]))
    return teachers if members == MEMBERS else replace(teachers, taught=teachers.taught[:0])


def teaching_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("data", "corpus", "orbitals", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--output", type=Path, required=True, help="a model's folder")
    return parser


def prepare(arguments: argparse.Namespace) -> tuple[pd.DataFrame, Classroom]:
    """The labels, and the featurised structures."""
    labels = read_labels(arguments.data, arguments.orbitals)
    corpus = pd.read_csv(arguments.corpus)["smiles"].tolist()
    return labels, Classroom.of(labels["smiles"].tolist(), corpus, arguments.work)


if __name__ == "__main__":
    arguments = teaching_parser(__doc__).parse_args()
    labels, room = prepare(arguments)
    teach(labels, room).save(arguments.output)
    print(most_trusted(labels).groupby(["subject", "source"], sort=False).size().unstack(fill_value=0).to_string())
