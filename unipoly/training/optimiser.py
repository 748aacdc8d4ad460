"""The optimiser that pretraining and finetuning share."""

import logging
import math
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from unipoly.errors import UnipolyError
from unipoly.models.devices import is_out_of_memory, saved_on_cpu

logger = logging.getLogger(__name__)

Losses = dict[str, Tensor]
"""Named scalars, of which the one called ``loss`` is minimised."""


class Optimiser:
    """AdamW (Loshchilov and Hutter, 2019) with gradients clipped to norm 1, a linear warm-up and a cosine decay.

    It trains all of ``module``, or torch's parameter ``groups``, each of which may have its own ``lr``. ``warmup`` is
    a share of ``total_steps``. With no weight decay this is the paper's Adam.
    """

    def __init__(
        self,
        module: nn.Module,
        learning_rate: float,
        total_steps: int,
        warmup: float = 0.0,
        weight_decay: float = 0.0,
        groups: list[dict[str, Any]] | None = None,
    ) -> None:
        self.module = module
        self.adam = torch.optim.AdamW(
            groups or module.parameters(), learning_rate, weight_decay=weight_decay, fused=True
        )
        self.parameters: list[Tensor] = [tensor for group in self.adam.param_groups for tensor in group["params"]]
        self.peak_rates = [group["lr"] for group in self.adam.param_groups]
        self.total_steps = total_steps
        self.warmup_steps = round(warmup * total_steps)
        self.steps = 0
        self.offloads = False

    def step(self, compute: Callable[[], Losses]) -> dict[str, float]:
        """Take one step down the gradient of what ``compute`` gives, and return that.

        Once the device has run out of memory, what the backward pass needs waits in main memory. That changes no
        result, as a smaller batch would: its polymers are each other's negatives, and share their batch statistics.
        The step that failed is taken again, so ``compute`` must seed its own random draws.
        """
        losses = self._backward(compute) if self.offloads else self._backward_or_offload(compute)
        for group, peak in zip(self.adam.param_groups, self.peak_rates, strict=True):
            group["lr"] = peak * self._schedule()
        nn.utils.clip_grad_norm_(self.parameters, max_norm=1.0, foreach=self.parameters[0].device.type != "mps")
        self.adam.step()
        self.adam.zero_grad()
        self.steps += 1
        return losses

    def _backward_or_offload(self, compute: Callable[[], Losses]) -> dict[str, float]:
        statistics = [buffer.clone() for buffer in self.module.buffers()]
        try:
            return self._backward(compute)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
        # Only here, outside the handler, has the traceback let go of the failed step's tensors.
        self.adam.zero_grad()
        for buffer, before in zip(self.module.buffers(), statistics, strict=True):
            buffer.copy_(before)
        logger.warning("The device ran out of memory. Training goes on more slowly, to the same result.")
        self.offloads = True
        return self._backward(compute)

    def _backward(self, compute: Callable[[], Losses]) -> dict[str, float]:
        with saved_on_cpu() if self.offloads else nullcontext():
            losses = compute()
        if not losses["loss"].isfinite():
            raise UnipolyError(f"Training diverged at step {self.steps + 1}. Try a lower learning rate.")
        losses["loss"].backward()
        return {name: value.item() for name, value in losses.items()}

    def _schedule(self) -> float:
        """The share of the peak rate at step t of T: (t + 1) / W in the W warm-up steps, then a cosine to zero.

        That is ½ (1 + cos(π (t - W) / (T - W))) (Loshchilov and Hutter, 2017).
        """
        if self.steps < self.warmup_steps:
            return (self.steps + 1) / self.warmup_steps
        done = (self.steps - self.warmup_steps) / max(1, self.total_steps - self.warmup_steps)
        return 0.5 * (1 + math.cos(math.pi * min(done, 1.0)))
