"""Pretraining, from repeat units to a model folder."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES
from unipoly.embedding.embedder import resolve_model
from unipoly.errors import UnipolyError
from unipoly.knowledge.teachers import Teachers
from unipoly.models.config import DescriptorScale, ModelConfig
from unipoly.models.devices import pick_device
from unipoly.models.folder import ModelCard
from unipoly.models.reader import Reader
from unipoly.models.registry import PRESETS
from unipoly.models.saving import new_model, resolve_encoders, save_model
from unipoly.pretraining.captions import make_captions
from unipoly.pretraining.corpus import described_first, distinct_jobs, featurise_corpus, make_examples
from unipoly.pretraining.shards import digest
from unipoly.records import Job
from unipoly.support.progress import Progress, silent
from unipoly.training.pretrain.loop import RECIPES, run_pretraining
from unipoly.training.pretrain.retrieval import Retrieval, cross_modal_retrieval
from unipoly.training.recipe import override
from unipoly.training.runs import Run, resumable_if_memory_ends

FEWEST_POLYMERS = 20
MOST_HELD_OUT = 1000


@dataclass(frozen=True)
class Pretrained:
    """A finished run. ``losses`` has each epoch's means, and ``retrieval`` is scored on the held-out polymers."""

    folder: Path
    polymers: int
    held_out: int
    losses: list[dict[str, float]]
    retrieval: list[Retrieval]


@resumable_if_memory_ends()
def pretrain(
    polymers: Iterable[str | Job],
    output: str | Path,
    *,
    model: str = "compact",
    encoders: Mapping[str, str] | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    complete: int | None = None,
    seed: int = 0,
    resume: bool = False,
    cache: str | Path | None = None,
    device: str = "auto",
    workers: int | None = None,
    progress: Progress = silent,
) -> Pretrained:
    """Pretrain the preset ``model`` on repeat units, given as SMILES or as jobs with facts for their captions.

    ``output`` must be a new or empty folder. Until the run ends its work lies in ``<output>.partial``, from which
    ``resume`` goes on. A tenth of the polymers, at most 1,000, is held out. The shipped teachers take no part in
    training. They are copied into the folder, and a ``compact`` model's vectors carry their values.

    ``encoders`` maps ``smiles`` and ``text`` to a hub name or folder, and ``graph`` and ``geometry`` to a checkpoint
    file. ``complete`` gives only that many polymers a conformer and a caption, which are the costly inputs.
    ``cache`` is a folder in which featurised polymers are kept for other runs. The preset sets the other defaults.
    """
    run = Run(output, resume)
    sources = {modality: _from_home(source) for modality, source in (encoders or {}).items()}
    if model not in PRESETS:
        raise UnipolyError(f"There is no preset {model!r} to pretrain. Choose one of: {', '.join(PRESETS)}.")
    recipe = override(RECIPES[model], seed=seed, epochs=epochs, batch_size=batch_size, learning_rate=learning_rate)
    target = pick_device(device)
    teachers = Teachers.load(resolve_model("compact"))
    assert teachers is not None
    config = _config(model, sources, teachers.names)
    jobs = distinct_jobs(polymers, seed, progress)
    complete = len(jobs) if complete is None else min(complete, len(jobs))
    if complete < FEWEST_POLYMERS:
        raise UnipolyError(f"Pretraining needs {FEWEST_POLYMERS} or more complete polymers, not {complete}. Give more.")
    jobs = described_first(jobs, complete)
    settings = asdict(recipe) | {"polymers": len(jobs), "complete": complete, "corpus": digest(jobs)}
    settings |= {"model": model, "encoders": sources}
    torch.manual_seed(seed)
    network = new_model(config, sources)
    Reader(config).inputs["smiles"].prepare([job.smiles for job in jobs[:1000]])  # Refuses a lossy tokenizer early.
    run.claim(settings)

    shards = Path(cache).expanduser() if cache else run.work
    full, bare = featurise_corpus(jobs, complete, shards, workers, progress)
    records, held_out = full + bare, min(MOST_HELD_OUT, math.ceil(len(full) / 10))
    scale = DescriptorScale.fit(DESCRIPTOR_NAMES, np.stack([each.descriptors.values for each in records[held_out:]]))
    network.config = config = replace(config, descriptors=scale)
    given = {job.smiles for job in jobs if job.caption}
    captions, notes = make_captions(full, given, network.to(target), shards, seed, progress)
    examples = make_examples(records, captions, config)

    steps, losses = run_pretraining(network, examples[held_out:], notes, recipe, run.checkpoint, progress)
    retrieval = cross_modal_retrieval(network, [example.sample for example in examples[:held_out]])
    scores = {"held_out": held_out, "losses": losses, "retrieval": [asdict(score) for score in retrieval]}
    card = ModelCard(steps, {"pretrain": settings | scores})
    save_model(network, run.result, card, half=model == "compact", teachers=teachers)
    return Pretrained(run.publish(), len(records) - held_out, held_out, losses, retrieval)


def _from_home(source: str) -> str:
    """Some shells leave the ~ in ``graph=~/weights.pth`` as it is. A hub name must not become a path."""
    return str(Path(source).expanduser()) if source.startswith("~") else source


def _config(model: str, sources: Mapping[str, str], subjects: list[str]) -> ModelConfig:
    preset = PRESETS[model]
    if unknown := set(sources) - set(preset.modalities):
        raise UnipolyError(f"There is no modality {min(unknown)!r}. Choose from: {', '.join(preset.modalities)}.")
    config = replace(resolve_encoders(preset, sources), descriptors=DescriptorScale(DESCRIPTOR_NAMES))
    return replace(config, subjects=subjects) if model == "compact" else config
