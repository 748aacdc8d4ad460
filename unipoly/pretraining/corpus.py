"""From a list of polymers to pretraining examples, through cached shards."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import rdkit

from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES
from unipoly.chem.notations.registry import read_polymer
from unipoly.errors import StructureError
from unipoly.featurise.workers import featurise_all
from unipoly.models.config import ModelConfig
from unipoly.models.inputs import Arrays
from unipoly.models.reader import Reader
from unipoly.pretraining.shards import cached, pack, unpack
from unipoly.records import Job, Record
from unipoly.support.batching import batched
from unipoly.support.progress import Progress, silent
from unipoly.training.pretrain.objectives import Example

logger = logging.getLogger(__name__)

SHARD_SIZE = 2000
FAMILY_EMPHASIS = {"carbon_fraction": 1.0, "pi_fraction": 2.0, "chi_0": 0.25, "backbone_methylene": 0.5}
"""The weight of each run of descriptors in the fused vector's targets, keyed by the run's first name: composition
and shape; conjugation and Hückel levels; topological indices; functional groups."""
_FEATURISER = (version("unipoly-store"), rdkit.__version__, DESCRIPTOR_NAMES)
_UNREAD_CAPTION = "Not captioned."


def distinct_jobs(polymers: Iterable[str | Job], seed: int, progress: Progress = silent) -> list[Job]:
    """Return a job for each distinct repeat unit, shuffled. Unusable structures are left out, with a warning."""
    jobs: dict[str, Job] = {}
    errors = []
    for done, polymer in enumerate(polymers, start=1):
        job = Job(polymer) if isinstance(polymer, str) else polymer
        try:
            units = [each.smiles for each in read_polymer(job.smiles).components]
            for smiles in units:  # What is said of a copolymer is not true of its units.
                jobs.setdefault(smiles, replace(job, smiles=smiles) if len(units) == 1 else Job(smiles))
        except StructureError as error:
            errors.append(str(error))
        progress("Reading structures", done, None)
    if errors:
        logger.warning("Left out %d unusable structures. The first: %s", len(errors), errors[0])
    ordered = list(jobs.values())
    return [ordered[row] for row in np.random.default_rng(seed).permutation(len(ordered))]


def featurise_corpus(
    jobs: Sequence[Job], complete: int, cache: Path, workers: int | None, progress: Progress = silent
) -> tuple[list[Record], list[Record]]:
    """Return the records of the first ``complete`` jobs, and of the rest, which get no conformer or caption."""
    bare = [Job(job.smiles, caption=_UNREAD_CAPTION, make_conformer=False) for job in jobs[complete:]]
    parts: tuple[list[Record], list[Record]] = ([], [])
    for records, part in zip(parts, (jobs[:complete], bare), strict=True):
        for shard in batched(part, SHARD_SIZE):
            progress("Featurising", sum(map(len, parts)), len(jobs))
            records += _featurise_shard(shard, cache, workers)
    progress("Featurising", len(jobs), len(jobs))
    return parts


def encode_captions(
    records: Sequence[Record], config: ModelConfig, cache: Path, device: str, progress: Progress = silent
) -> list[Arrays]:
    """Return each record's text input. For a frozen text encoder that is its vector, which is worth keeping."""
    reader = Reader(config, device).inputs["text"]
    items: list[Arrays] = []
    for texts in batched((record.text for record in records), SHARD_SIZE):
        path = cache / f"text-{digest(config.encoders['text'], texts)}.npz"
        items += cached(path, reader.prepare, texts)
        progress("Reading captions", len(items), len(records))
    return items


def make_examples(records: Sequence[Record], captions: Sequence[Arrays], config: ModelConfig) -> list[Example]:
    """Return an example for each record. ``captions`` are the text inputs of the first few."""
    samples = Reader(config).read(records, [modality for modality in config.modalities if modality != "text"])
    for sample, caption in zip(samples, captions, strict=False):
        sample["text"] = caption
    descriptors = config.descriptors.apply([record.descriptors for record in records]) * _emphasis()
    return [
        Example(sample, scaled, record.counts)
        for sample, scaled, record in zip(samples, descriptors, records, strict=True)
    ]


def _emphasis() -> np.ndarray:
    """Return a factor for each descriptor, with a mean square of one."""
    weights = np.ones(len(DESCRIPTOR_NAMES), np.float32)
    for first, weight in FAMILY_EMPHASIS.items():
        weights[DESCRIPTOR_NAMES.index(first) :] = weight
    return np.sqrt(weights / weights.mean())


def _featurise_shard(jobs: list[Job], cache: Path, workers: int | None) -> list[Record]:
    def compute(jobs: list[Job]) -> list[Arrays]:
        records = featurise_all(jobs, workers, on_failure=lambda _, error: logger.warning("Left out: %s", error))
        return [pack(record) for record in records]

    path = cache / f"records-{digest(_FEATURISER, jobs)}.npz"
    return [unpack(item) for item in cached(path, compute, jobs)]


def digest(*values: object) -> str:
    """Return a short hash of plain values."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]
