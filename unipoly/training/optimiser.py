"""The optimiser that pretraining and finetuning share."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from unipoly.errors import UnipolyError


class Optimiser:
    """AdamW (Loshchilov and Hutter, 2019) with gradients clipped to norm 1, a linear warm-up and a cosine decay.

    ``parameters`` is a module, or torch's parameter groups, each of which may have its own ``lr``. ``warmup`` is a
    share of ``total_steps``. With no weight decay this is the paper's Adam.
    """

    def __init__(
        self,
        parameters: nn.Module | list[dict[str, Any]],
        learning_rate: float,
        total_steps: int,
        warmup: float = 0.0,
        weight_decay: float = 0.0,
    ) -> None:
        groups = parameters.parameters() if isinstance(parameters, nn.Module) else parameters
        self.adam = torch.optim.AdamW(groups, learning_rate, weight_decay=weight_decay, fused=True)
        self.parameters: list[Tensor] = [tensor for group in self.adam.param_groups for tensor in group["params"]]
        self.peak_rates = [group["lr"] for group in self.adam.param_groups]
        self.total_steps = total_steps
        self.warmup_steps = round(warmup * total_steps)
        self.steps = 0

    def step(self, loss: Tensor) -> None:
        """Take one step down the gradient of ``loss``."""
        if not loss.isfinite():
            raise UnipolyError(f"Training diverged at step {self.steps + 1}. Try a lower learning rate.")
        for group, peak in zip(self.adam.param_groups, self.peak_rates, strict=True):
            group["lr"] = peak * self._schedule()
        loss.backward()
        nn.utils.clip_grad_norm_(self.parameters, max_norm=1.0, foreach=loss.device.type != "mps")
        self.adam.step()
        self.adam.zero_grad()
        self.steps += 1

    def _schedule(self) -> float:
        """The share of the peak rate at step t of T: (t + 1) / W in the W warm-up steps, then a cosine to zero.

        That is ½ (1 + cos(π (t - W) / (T - W))) (Loshchilov and Hutter, 2017).
        """
        if self.steps < self.warmup_steps:
            return (self.steps + 1) / self.warmup_steps
        done = (self.steps - self.warmup_steps) / max(1, self.total_steps - self.warmup_steps)
        return 0.5 * (1 + math.cos(math.pi * min(done, 1.0)))
