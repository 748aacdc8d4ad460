"""From a list of polymers to pretraining examples, through cached shards."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import chain, repeat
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
from unipoly.pretraining.shards import SHARD_SIZE, cached, digest, pack, unpack
from unipoly.records import Job, Record
from unipoly.support.batching import batched
from unipoly.support.progress import Progress, silent
from unipoly.training.pretrain.examples import Caption, Example

logger = logging.getLogger(__name__)

FAMILY_EMPHASIS = {"carbon_fraction": 1.0, "pi_fraction": 2.0, "chi_0": 0.25, "backbone_methylene": 0.5}
"""The weight of each run of descriptors in the fused vector's targets, keyed by the run's first name: composition
and shape; conjugation and Hückel levels; topological indices; functional groups."""
_FEATURISER = (version("unipoly-store"), rdkit.__version__, DESCRIPTOR_NAMES)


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


def described_first(jobs: Sequence[Job], complete: int) -> list[Job]:
    """Move the jobs with a name or a caption into the first ``complete``, as far as they fit. Each part keeps order."""
    ranked = sorted(range(len(jobs)), key=lambda row: not (jobs[row].caption or jobs[row].facts.names))
    return [jobs[row] for row in sorted(ranked[:complete]) + sorted(ranked[complete:])]


def featurise_corpus(
    jobs: Sequence[Job], complete: int, cache: Path, workers: int | None, progress: Progress = silent
) -> tuple[list[Record], list[Record]]:
    """Return the records of the first ``complete`` jobs, and of the rest, which get no conformer or caption."""
    bare = [Job.only(job.smiles) for job in jobs[complete:]]
    parts: tuple[list[Record], list[Record]] = ([], [])
    for records, part in zip(parts, (jobs[:complete], bare), strict=True):
        for shard in batched(part, SHARD_SIZE):
            progress("Featurising", sum(map(len, parts)), len(jobs))
            records += _featurise_shard(shard, cache, workers)
    progress("Featurising", len(jobs), len(jobs))
    return parts


def make_examples(
    records: Sequence[Record], captions: Sequence[tuple[Caption, ...]], config: ModelConfig
) -> list[Example]:
    """Return an example for each record. ``captions`` are those of the first few."""
    samples = Reader(config).read(records, [modality for modality in config.modalities if modality != "text"])
    for sample, (own, *_) in zip(samples, captions, strict=False):
        sample["text"] = own.text
    descriptors = config.descriptors.apply([record.descriptors for record in records]) * _emphasis()
    counts = [record.counts for record in records]
    return list(map(Example, samples, descriptors, counts, chain(captions, repeat(()))))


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
