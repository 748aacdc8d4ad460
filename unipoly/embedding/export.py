"""Exporting a torch module to ONNX."""

import warnings
from pathlib import Path

import torch
from torch import nn

from unipoly.models.inputs import Arrays
from unipoly.support.files import atomic_path


class _Positional(nn.Module):
    def __init__(self, module: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.module, self.names = module, names

    def forward(self, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return self.module(**dict(zip(self.names, tensors, strict=True)))


def export(module: nn.Module, example: Arrays, path: Path) -> None:
    """Trace ``module`` on ``example`` and write it to ``path``, with every axis of every input left free."""
    names = list(example)
    with atomic_path(path) as partial, warnings.catch_warnings(action="ignore"), torch.enable_grad():
        torch.onnx.export(
            _Positional(module, names).eval(),
            tuple(torch.from_numpy(array) for array in example.values()),
            partial,
            input_names=names,
            dynamic_axes={name: list(range(array.ndim)) for name, array in example.items()},
            opset_version=18,
            dynamo=False,
        )
