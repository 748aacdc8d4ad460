"""Making, saving and loading models."""

import json
import pickle
import shutil
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from unipoly.errors import UnipolyError
from unipoly.knowledge.teachers import Teachers
from unipoly.models.config import EncoderConfig, ModelConfig
from unipoly.models.folder import CARD, CONFIG, WEIGHTS, ModelCard, not_a_model, read_config
from unipoly.models.hub import locate
from unipoly.models.model import UniPoly
from unipoly.support.files import atomic_path


def resolve_encoders(config: ModelConfig, sources: Mapping[str, str]) -> ModelConfig:
    """Fill a preset in with the architecture and tokenizer of each pretrained transformer.

    ``sources`` gives hub names or folders, by modality, to use in place of the preset's.
    """
    encoders = dict(config.encoders)
    for modality, encoder in config.encoders.items():
        if encoder.kind == "pretrained":
            from unipoly.models.pretrained import describe

            encoders[modality] = EncoderConfig(encoder.kind, describe(sources.get(modality, encoder.options["source"])))
    return replace(config, encoders=encoders)


def new_model(config: ModelConfig, sources: Mapping[str, str] | None = None) -> UniPoly:
    """Return a model before pretraining. Transformers have their published weights, and the rest is random.

    ``config`` comes from ``resolve_encoders`` or a model folder. ``sources`` may give a checkpoint file for the
    graph and geometry encoders.
    """
    model = UniPoly(config)
    for modality, settings in config.encoders.items():
        encoder = model.branch(modality).encoder
        if settings.kind == "pretrained":
            from unipoly.models.pretrained import load_transformer

            encoder.transformer = load_transformer(locate(settings.options["source"]))
        elif sources and modality in sources:
            _start_from(encoder, modality, Path(sources[modality]))
    return model


def _start_from(encoder: nn.Module, modality: str, path: Path) -> None:
    adapt = getattr(encoder, "adapt", None)
    if adapt is None:
        raise UnipolyError(f"This preset's {modality} encoder cannot be replaced. Use the paper preset for that.")
    try:
        is_safetensors = path.suffix == ".safetensors"
        published = load_file(path) if is_safetensors else torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, SafetensorError, pickle.UnpicklingError, RuntimeError, EOFError) as error:
        raise UnipolyError(f"{path} is not a readable checkpoint. Give a state dict or a safetensors file.") from error
    try:
        encoder.load_state_dict(adapt(published))
    except (RuntimeError, TypeError, AttributeError) as error:
        detail = " ".join(str(error).split(":", 1)[-1].split())[:160]
        raise UnipolyError(
            f"{path} does not fit the {modality} encoder ({detail}). Give weights of the preset's architecture."
        ) from error


def cpu_weights(module: nn.Module) -> dict[str, Tensor]:
    """Return a copy of a module's state in which no two tensors share memory, as safetensors requires."""
    return {
        name: tensor.detach().to("cpu", copy=True, memory_format=torch.contiguous_format)
        for name, tensor in module.state_dict().items()
    }


def save_model(
    model: UniPoly, folder: Path, card: ModelCard, half: bool = False, teachers: Teachers | None = None
) -> None:
    """Write a model folder. The card comes last and marks it complete. ``half`` stores matrices as float16.

    ``teachers`` are by default those of the folder that the model came from.
    """
    if teachers is None and model.config.folder:
        teachers = Teachers.load(model.config.folder)
    weights = cpu_weights(model)
    if half:
        weights = {name: tensor.half() if tensor.dim() > 1 else tensor for name, tensor in weights.items()}
    folder.mkdir(parents=True, exist_ok=True)
    _write_json(folder / CONFIG, model.config.to_json())
    with atomic_path(folder / WEIGHTS) as partial:
        save_file(weights, partial)
        shutil.copymode(folder / CONFIG, partial)  # safetensors makes files that only their owner can read.
    if teachers:
        teachers.save(folder)
    _write_json(folder / CARD, asdict(card))


def _write_json(path: Path, content: dict[str, Any]) -> None:
    with atomic_path(path) as partial:
        partial.write_bytes(json.dumps(content, indent=1).encode() + b"\n")


def load_model(folder: Path) -> UniPoly:
    """Return a folder's model on the CPU, in evaluation mode."""
    model = UniPoly(read_config(folder))
    try:
        model.load_state_dict(load_file(folder / WEIGHTS))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise not_a_model(folder, WEIGHTS) from error
    return model.eval()
