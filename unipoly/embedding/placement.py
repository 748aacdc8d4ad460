"""Deciding whether ONNX Runtime or torch runs a network."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version

import numpy as np

from unipoly.models.inputs import Arrays

Runner = Callable[[Arrays], Sequence[np.ndarray]]
"""Runs one network on its named inputs, and returns its outputs as float32."""

WORTH_AN_ACCELERATOR = 200


class Placement:
    """Where one network's work goes.

    Finding an accelerator means importing torch, which takes longer than a small job on the CPU. So ``auto`` stays
    on the CPU until it has been given ``WORTH_AN_ACCELERATOR`` polymers, and for good with a CPU build of torch.
    """

    def __init__(self, device: str) -> None:
        self.device = device
        self.seen = 0

    def choose(self, count: int, needs_torch: bool = False) -> str:
        """Return the device for the next ``count`` polymers."""
        self.seen += count
        small = self.seen < WORTH_AN_ACCELERATOR and not needs_torch
        if self.device == "cpu" or (self.device == "auto" and (small or _has_cpu_only())):
            return "cpu"
        from unipoly.models.devices import pick_device

        self.device = str(pick_device(self.device))
        return self.device


@cache
def _has_cpu_only() -> bool:
    return version("torch").endswith("+cpu")


def batch_budget(device: str) -> int:
    """Return how many tokens or atoms go in one batch. On a CPU, small batches stay in its cache."""
    return 512 if device == "cpu" else 32768
