"""Choosing a torch device, and what depends on the choice."""

import numpy as np
import torch

from unipoly.errors import UnipolyError


def pick_device(name: str = "auto") -> torch.device:
    """Return the device ``name``. ``auto`` is CUDA, else Apple's MPS, else the CPU."""
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    if name == "auto":
        return torch.device(next(kind for kind, count in counts.items() if count))
    known = [kind for kind, count in counts.items() if count] + [f"cuda:{i}" for i in range(counts["cuda"])]
    if name not in known:
        raise UnipolyError(f"This machine has no device {name!r}. Choose one of: auto, {', '.join(known)}.")
    return torch.device(name)


def mixed_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """Return a context that computes in bfloat16 where the hardware does so natively, and in float32 elsewhere.

    Float16 is never used, because T5 overflows in it.
    """
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and native)


def to_device(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """Move an array. To CUDA it goes through pinned memory, so that the copy overlaps with work under way."""
    tensor = torch.from_numpy(array)
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)
