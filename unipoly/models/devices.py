"""Choosing a torch device, and what depends on the choice."""

import logging
import warnings
from functools import cache

import numpy as np
import torch

from unipoly.errors import UnipolyError

logger = logging.getLogger(__name__)

# Only torch's own CUDA allocator has an exception class for it. These are also MPS's, cuBLAS's, cuDNN's and the CPU's.
_NO_MEMORY = ("out of memory", "_ALLOC_FAILED", "can't allocate memory", "not enough memory")


def pick_device(name: str = "auto") -> torch.device:
    """Return the device ``name``. ``auto`` is the first that works of CUDA, Apple's MPS and the CPU."""
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    kinds = [kind for kind, count in counts.items() if count]
    if name == "auto":
        return torch.device(next(kind for kind in kinds if _works(kind)))
    known = kinds + [f"cuda:{index}" for index in range(counts["cuda"])]
    if name not in known:
        why = f" {_why_no_cuda()}" if name.startswith("cuda") and not counts["cuda"] else ""
        raise UnipolyError(f"This machine has no device {name!r}.{why} Choose one of: auto, {', '.join(known)}.")
    if fault := _fault(name):
        raise UnipolyError(f"The device {name} cannot be used: {fault}. Put that right, or give --device cpu.")
    return torch.device(name)


def _works(name: str) -> bool:
    if fault := _fault(name):
        _warn_once(f"The device {name} is passed over, as it cannot be used: {fault}.")
    return not fault


def _fault(name: str) -> str | None:
    """Why a device that torch counts cannot compute, if it cannot.

    The count comes from the driver alone. That may be too old for this build of torch, the build may have no kernels
    for the card, or another job may hold it. Only running a kernel shows all of these.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.ones(1, device=name).add(1).item()
    except Exception as error:  # What fails as CUDA starts is no RuntimeError.
        return str(error).strip().split("\n")[0].split(". ")[0].rstrip(".") or type(error).__name__
    return None


def _why_no_cuda() -> str:
    if not torch.backends.cuda.is_built():
        return f"torch {torch.__version__} is built without CUDA."
    return "No driver shows a GPU: see nvidia-smi and CUDA_VISIBLE_DEVICES."


@cache
def _warn_once(message: str) -> None:
    logger.warning(message)


def is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in _NO_MEMORY)


def mixed_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """Return a context that computes in bfloat16 where the hardware has it, and in float32 elsewhere.

    Float16 is never used, because T5 overflows in it.
    """
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and has_bfloat16(device))


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device computes in it natively."""
    if device.type == "cuda":
        return bool(torch.version.hip) or torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def to_device(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """Move an array. To CUDA it goes through pinned memory, so that the copy overlaps with work under way."""
    tensor = torch.from_numpy(array)
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def saved_on_cpu() -> torch.autograd.graph.saved_tensors_hooks:
    """Return a context in which what the backward pass needs waits in main memory.

    Unlike torch's ``save_on_cpu`` it leaves alone a tensor whose copy would have other strides, since CUDA's attention
    kernels refuse a mask that has lost its alignment.
    """

    def pack(tensor: torch.Tensor) -> tuple[torch.Tensor, torch.device]:
        is_dense = torch.empty_like(tensor, device="meta").stride() == tensor.stride()
        return tensor.detach().cpu() if is_dense else tensor.detach(), tensor.device

    return torch.autograd.graph.saved_tensors_hooks(pack, lambda packed: packed[0].to(packed[1]))
