"""A simulated GPU, which keeps CUDA's rules about devices and computes on the CPU.

torch's fake CUDA tensors cannot be indexed or moved in a build without CUDA, and `meta` tensors have no values for
training to branch on. Here every job runs whole, takes its branches for CUDA, and gives numbers that can be compared.
"""

import weakref
from dataclasses import replace

import pytest
import torch
from torch.overrides import TorchFunctionMode

CUDA = torch.device("cuda", 0)
MAY_MIX = {"copy_", "_has_compatible_shallow_copy_type", "__set__"}


def tensors_in(value):
    if isinstance(value, torch.Tensor):
        return [value]
    return [tensor for each in value for tensor in tensors_in(each)] if isinstance(value, list | tuple) else []


class SimulatedGpu(TorchFunctionMode):
    """A tensor is on the GPU if its storage is in ``held``. So is whatever is computed from one."""

    def __init__(self):
        super().__init__()
        self.held, self.operations = weakref.WeakSet(), 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, dict(kwargs or {})
        if function is torch.device or name == "_parse_to":
            return function(*args, **kwargs)
        inputs = tensors_in([*args, *kwargs.values()])
        there = any(map(self._holds, inputs))
        if name in ("to", "cpu", "cuda"):
            return self._move(name, *args, **kwargs)
        if there and name == "__get__" and function.__self__.__name__ in ("device", "is_cuda", "is_cpu"):
            return {"device": CUDA, "is_cuda": True, "is_cpu": False}[function.__self__.__name__]
        if there and name in ("numpy", "__array__", "pin_memory"):
            raise TypeError(f"Can't call {name} on a cuda:0 tensor. Use Tensor.cpu() first.")
        if name == "pin_memory":
            return args[0]
        if there and name not in MAY_MIX:
            indexes = name in ("__getitem__", "__setitem__")  # An index may be on the CPU.
            checked = tensors_in([args[0], *args[2:]]) if indexes else inputs
            if any(tensor.dim() and not self._holds(tensor) for tensor in checked):
                raise RuntimeError(f"{name} expected all tensors to be on the same device, but found cuda:0 and cpu.")
        if kwargs.get("device") is not None and (there := torch.device(kwargs["device"]).type == "cuda"):
            kwargs["device"] = "cpu"
        result = function(*args, **kwargs)
        if there and name not in MAY_MIX:
            self.operations += 1
            self.held.update(tensor.untyped_storage() for tensor in tensors_in(result))
        return result

    def _holds(self, tensor):
        return not tensor.is_mkldnn and tensor.untyped_storage() in self.held

    def _move(self, name, tensor, *args, copy=False, **kwargs):
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs) if name == "to" else (torch.device(name), None)
        if args and isinstance(args[0], torch.Tensor):
            device = CUDA if self._holds(args[0]) else device
        there = self._holds(tensor) if device is None else device.type == "cuda"
        layout = kwargs.get("memory_format", torch.preserve_format)
        moved = tensor.to(dtype or tensor.dtype, copy=copy or there != self._holds(tensor), memory_format=layout)
        if there:
            self.held.add(moved.untyped_storage())
        return moved


@pytest.fixture
def gpu(monkeypatch):
    """One GPU with bfloat16, for which the CPU's autocast stands in."""
    autocast = torch.autocast
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device=None: (9, 0))
    monkeypatch.setattr(torch, "autocast", lambda device_type, *args, **kwargs: autocast("cpu", *args, **kwargs))
    with SimulatedGpu() as simulated:
        yield simulated


@pytest.fixture(scope="session")
def model_folders(tiny_encoders, tmp_path_factory):
    """The shipped model, and one of the paper's architectures with small transformers."""
    from unipoly.embedding.embedder import resolve_model
    from unipoly.models.folder import ModelCard, read_config
    from unipoly.models.registry import PAPER
    from unipoly.models.saving import new_model, resolve_encoders, save_model

    compact, paper = resolve_model("compact"), tmp_path_factory.mktemp("paper")
    config = replace(resolve_encoders(PAPER, tiny_encoders), descriptors=read_config(compact).descriptors)
    torch.manual_seed(0)
    save_model(new_model(config), paper, ModelCard(steps=1))
    return {"compact": compact, "paper": paper}
