"""The pretraining loop. A step's batch and random draws follow from its number, so a resumed run repeats exactly."""

import logging
import math
import time
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from unipoly.models.devices import mixed_precision
from unipoly.models.model import UniPoly
from unipoly.support.progress import Progress, silent
from unipoly.training.checkpoint import CHECKPOINT_SECONDS, load_checkpoint, save_checkpoint
from unipoly.training.optimiser import Losses, Optimiser
from unipoly.training.pretrain.examples import Caption, Example
from unipoly.training.pretrain.objectives import Pretraining, total_loss
from unipoly.training.recipe import TrainingRecipe

logger = logging.getLogger(__name__)


RECIPES = {
    "compact": TrainingRecipe(epochs=14, batch_size=128, learning_rate=2e-3, warmup=0.03, weight_decay=0.05),
    "paper": TrainingRecipe(epochs=10, batch_size=32, learning_rate=1e-5),
}


def run_pretraining(
    model: UniPoly,
    examples: Sequence[Example],
    notes: Sequence[Caption],
    recipe: TrainingRecipe,
    checkpoint: Path,
    progress: Progress = silent,
) -> tuple[int, list[dict[str, float]]]:
    """Train ``model`` where it lies, going on from ``checkpoint`` if that exists.

    Returns the number of steps, and each epoch's mean losses.
    """
    torch.manual_seed(recipe.seed)
    module = Pretraining(model, notes).to(model.device).train()
    per_epoch = math.ceil(len(examples) / recipe.batch_size)
    total = recipe.epochs * per_epoch
    optimiser = Optimiser(module, recipe.learning_rate, total, recipe.warmup, recipe.weight_decay)
    history = load_checkpoint(checkpoint, module, optimiser)["history"] if checkpoint.exists() else []
    saved_at = time.monotonic()
    for epoch in range(optimiser.steps // per_epoch, recipe.epochs):
        batches = np.array_split(np.random.default_rng([recipe.seed, epoch]).permutation(len(examples)), per_epoch)
        if len(history) == epoch:
            history.append({})
        for rows in batches[optimiser.steps % per_epoch :]:
            compute = partial(_losses, module, [examples[row] for row in rows], recipe.seed * total + optimiser.steps)
            for name, loss in optimiser.step(compute).items():
                history[epoch][name] = history[epoch].get(name, 0.0) + loss / per_epoch
            if optimiser.steps % per_epoch == 0 or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                save_checkpoint(checkpoint, module, optimiser, {"history": history})
                saved_at = time.monotonic()
            progress("Pretraining", optimiser.steps, total)
        logger.info("Epoch %d of %d: loss %.3f", epoch + 1, recipe.epochs, history[epoch]["loss"])
    model.eval()
    return total, history


def _losses(module: Pretraining, examples: list[Example], seed: int) -> Losses:
    torch.manual_seed(seed)
    device = module.model.device
    # On a CPU, the fused attention kernel's bfloat16 gradient alone takes a quarter of a step.
    attention = sdpa_kernel(SDPBackend.MATH) if device.type == "cpu" else nullcontext()
    with mixed_precision(device), attention:
        losses = module(examples)
    return {"loss": total_loss(losses)} | losses
