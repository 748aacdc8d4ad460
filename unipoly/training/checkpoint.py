"""A training run's whole state, in one safetensors file that is replaced atomically."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from unipoly.errors import UnipolyError
from unipoly.models.saving import cpu_weights
from unipoly.support.files import atomic_path
from unipoly.training.optimiser import Optimiser

CHECKPOINT_SECONDS = 120.0
_ADAM = "adam/"


def save_checkpoint(path: Path, module: nn.Module, optimiser: Optimiser, state: dict[str, Any]) -> None:
    """Save the weights, the optimiser, and the caller's ``state``, which must fit in JSON."""
    tensors = cpu_weights(module)
    for index, moments in optimiser.adam.state_dict()["state"].items():
        tensors |= {f"{_ADAM}{index}/{name}": tensor.cpu().contiguous() for name, tensor in moments.items()}
    with atomic_path(path) as partial:
        save_file(tensors, partial, metadata={"state": json.dumps(state), "steps": str(optimiser.steps)})


def load_checkpoint(path: Path, module: nn.Module, optimiser: Optimiser) -> dict[str, Any]:
    """Restore ``module`` and ``optimiser`` in place, and return the state saved with them."""
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
        tensors = load_file(path)
        module.load_state_dict({name: tensor for name, tensor in tensors.items() if not name.startswith(_ADAM)})
    except (OSError, SafetensorError, RuntimeError) as error:
        raise UnipolyError(f"{path} is not a checkpoint of this run. Start again in a new folder.") from error
    moments: dict[int, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        if key.startswith(_ADAM):
            _, index, name = key.split("/")
            moments[int(index)][name] = tensor.clone()  # Or the file stays mapped, and Windows cannot replace it.
    optimiser.adam.load_state_dict(optimiser.adam.state_dict() | {"state": dict(moments)})
    optimiser.steps = int(metadata["steps"])
    return json.loads(metadata["state"])
