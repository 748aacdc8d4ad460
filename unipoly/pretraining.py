"""Pretraining, from repeat units to a model folder."""

import json
import logging
import math
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from unipoly.chem.descriptors import DESCRIPTOR_NAMES
from unipoly.corpus import digest, distinct_jobs, encode_captions, featurise_corpus, make_examples
from unipoly.errors import UnipolyError
from unipoly.models.config import DescriptorScale, ModelConfig
from unipoly.models.devices import pick_device
from unipoly.models.folder import Card
from unipoly.models.reader import Reader
from unipoly.models.registry import PRESETS
from unipoly.models.saving import new_model, resolve_encoders, save_model
from unipoly.progress import Progress, silent
from unipoly.records import Job
from unipoly.training.pretrain import RECIPES, Recipe, run_pretraining
from unipoly.training.retrieval import Retrieval, cross_modal_retrieval

logger = logging.getLogger(__name__)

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
    ``resume`` goes on. A tenth of the polymers, at most 1,000, is held out.

    ``encoders`` maps ``smiles`` and ``text`` to a hub name or folder, and ``graph`` and ``geometry`` to a checkpoint
    file. ``complete`` gives only that many polymers a conformer and a caption, which are the costly inputs.
    ``cache`` is a folder in which featurised polymers are kept for other runs. The preset sets the other defaults.
    """
    folder, sources = Path(output).resolve(), dict(encoders or {})
    work = folder.with_name(f"{folder.name}.partial")
    _check_folders(folder, work, resume)
    recipe = _recipe(model, seed, epochs=epochs, batch_size=batch_size, learning_rate=learning_rate)
    target = pick_device(device)
    config = _config(model, sources)
    jobs = distinct_jobs(polymers, seed, progress)
    complete = len(jobs) if complete is None else min(complete, len(jobs))
    if complete < FEWEST_POLYMERS:
        raise UnipolyError(f"Pretraining needs {FEWEST_POLYMERS} or more complete polymers, not {complete}. Give more.")
    settings = asdict(recipe) | {"polymers": len(jobs), "complete": complete, "corpus": digest(jobs)}
    settings |= {"model": model, "encoders": sources}
    torch.manual_seed(seed)
    network = new_model(config, sources)
    Reader(config).inputs["smiles"].prepare([job.smiles for job in jobs[:1000]])  # Refuses a lossy tokenizer early.
    _claim(work, settings)

    shards = Path(cache) if cache else work
    full, bare = featurise_corpus(jobs, complete, shards, workers, progress)
    records, held_out = full + bare, min(MOST_HELD_OUT, math.ceil(len(full) / 10))
    scale = DescriptorScale.fit(DESCRIPTOR_NAMES, np.stack([record.descriptors for record in records[held_out:]]))
    network.config = config = replace(config, descriptors=scale)
    examples = make_examples(records, encode_captions(full, config, shards, device, progress), config)

    checkpoint = work / "checkpoint.safetensors"
    steps, losses = run_pretraining(network.to(target), examples[held_out:], recipe, checkpoint, progress)
    retrieval = cross_modal_retrieval(network, [example.sample for example in examples[:held_out]])
    scores = {"held_out": held_out, "losses": losses, "retrieval": [asdict(score) for score in retrieval]}
    save_model(network, work / "model", Card(steps, {"pretrain": settings | scores}), half=model == "compact")
    if folder.exists():
        folder.rmdir()
    (work / "model").rename(folder)
    shutil.rmtree(work)
    return Pretrained(folder, len(records) - held_out, held_out, losses, retrieval)


def _check_folders(folder: Path, work: Path, resume: bool) -> None:
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise UnipolyError(f"{folder} is already in use. Give a new or empty folder as --output.")
    if work.exists() and not resume:
        raise UnipolyError(f"{work} holds an unfinished run. Add --resume to go on with it, or delete it.")
    if resume and not work.exists():
        logger.info("There is no unfinished run in %s, so this one starts from the beginning.", work)


def _recipe(model: str, seed: int, **settings: Any) -> Recipe:
    if model not in RECIPES:
        raise UnipolyError(f"There is no preset {model!r} to pretrain. Choose one of: {', '.join(RECIPES)}.")
    given = {name: value for name, value in settings.items() if value is not None}
    recipe = replace(RECIPES[model], seed=seed, **given)
    if recipe.epochs < 1 or recipe.batch_size < 2 or not recipe.learning_rate > 0 or seed < 0:
        raise UnipolyError(
            "A setting is out of range. Give 1 or more epochs, a batch of 2 or more, a learning rate above 0 "
            "and a seed of 0 or more."
        )
    return recipe


def _config(model: str, sources: Mapping[str, str]) -> ModelConfig:
    preset = PRESETS[model]
    if unknown := set(sources) - set(preset.modalities):
        raise UnipolyError(f"There is no modality {min(unknown)!r}. Choose from: {', '.join(preset.modalities)}.")
    return replace(resolve_encoders(preset, sources), descriptors=DescriptorScale(DESCRIPTOR_NAMES))


def _claim(work: Path, settings: dict[str, Any]) -> None:
    """Record a run's settings in its work folder, or check them against those of the run being resumed."""
    path = work / "settings.json"
    if work.exists():
        earlier = json.loads(path.read_bytes()) if path.exists() else {}
        if changed := [name for name, value in settings.items() if earlier.get(name) != value]:
            raise UnipolyError(
                f"The run in {work} differs in: {', '.join(changed)}. Repeat its command, or choose another --output."
            )
        return
    work.mkdir(parents=True)
    path.write_text(json.dumps(settings, indent=1))
