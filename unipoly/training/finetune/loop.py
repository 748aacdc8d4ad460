"""The finetuning loop: encoders, fusion and one MLP a property, trained end to end with early stopping.

A step's batch and random draws follow from its number, so a resumed run repeats exactly.
"""

import copy
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from unipoly.models.devices import is_out_of_memory, mixed_precision, to_device
from unipoly.models.model import UniPoly
from unipoly.models.reader import Batch, Reader, Sample
from unipoly.support.progress import Progress, silent
from unipoly.training.checkpoint import CHECKPOINT_SECONDS, load_checkpoint, save_checkpoint
from unipoly.training.optimiser import Losses, Optimiser
from unipoly.training.recipe import TrainingRecipe

INFERENCE_BATCH = 64


@dataclass(frozen=True)
class FinetuneRecipe(TrainingRecipe):
    """The settings of a finetuning run. ``learning_rate`` is the MLPs', and the defaults here are the paper's."""

    encoder_share: float = 1.0  # The pretrained weights' learning rate, as a share of the MLPs'.
    patience: int = 10  # Epochs without a better validation loss after which training stops.
    settling: float = 0.0  # The share of the epochs that early stopping passes over, as their losses are noisy.
    huber: float | None = None  # Errors beyond this many standard deviations count linearly. None: squared errors.
    modality_dropout: float = 0.0  # The chance that each modality of a training polymer is masked.
    keep_statistics: bool = False  # Whether batch normalisation keeps the statistics from pretraining.
    frozen: bool = False  # Whether encoders and projections stay as they are.


RECIPES = {
    "compact": FinetuneRecipe(
        epochs=30,
        batch_size=32,
        learning_rate=1.5e-3,
        warmup=0.1,
        weight_decay=0.01,
        encoder_share=0.1,
        settling=0.6,
        huber=0.5,
        modality_dropout=0.15,
        keep_statistics=True,
    ),
    "paper": FinetuneRecipe(epochs=100, batch_size=32, learning_rate=1e-4),
}


@dataclass(frozen=True)
class Labelled:
    """Prepared inputs and their z-scored targets, float32 [rows, properties], NaN where there is no label."""

    samples: Sequence[Sample]
    targets: np.ndarray
    conditions: np.ndarray | None = None  # float32 [rows, columns]: scaled

    def take(self, rows: np.ndarray) -> "Labelled":
        """The polymers at these positions."""
        conditions = None if self.conditions is None else self.conditions[rows]
        return Labelled([self.samples[row] for row in rows], self.targets[rows], conditions)


class PropertyNetwork(nn.Module):
    """Uni-Poly with the paper's 256-128-64-1 MLP for each property, which also reads ``conditions`` columns."""

    def __init__(self, model: UniPoly, properties: int, conditions: int = 0) -> None:
        super().__init__()
        self.model = model
        self.heads = nn.ModuleList(_head(model.config.width + conditions) for _ in range(properties)).to(model.device)

    def forward(self, batch: Batch, conditions: np.ndarray | None = None) -> tuple[Tensor, Tensor]:
        """Return z-scored predictions [n, properties] and the pooling weights [n, modalities]."""
        fused, weights = self.model(batch)
        if conditions is not None:
            fused = torch.cat([fused, to_device(conditions, self.model.device).to(fused.dtype)], dim=1)
        return torch.cat([head(fused) for head in self.heads], dim=1).float(), weights

    @torch.no_grad()
    def predict(
        self, samples: Sequence[Sample], reader: Reader, conditions: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Run ``forward`` in evaluation mode and float32, so that a result does not depend on its batch."""
        self.eval()
        outputs, start, size = [], 0, min(INFERENCE_BATCH, len(samples))
        while start < len(samples):
            rows = slice(start, start + size)
            try:
                outputs.append(self(reader.collate(samples[rows]), None if conditions is None else conditions[rows]))
                start += size
            except RuntimeError as error:
                if size == 1 or not is_out_of_memory(error):
                    raise
                size //= 2
        values, weights = (torch.cat(parts).cpu().numpy() for parts in zip(*outputs, strict=True))
        return values, weights


def _head(width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 1))


@dataclass(frozen=True)
class BestEpoch:
    """The regressor at its best epoch, counted from 1, and every epoch's mean losses."""

    regressor: PropertyNetwork
    best_epoch: int
    steps: int  # Taken up to the best epoch.
    training_losses: list[float]
    validation_losses: list[float]


def fit(
    model: UniPoly,
    training: Labelled,
    validation: Labelled,
    recipe: FinetuneRecipe,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> BestEpoch:
    """Train ``model`` where it lies. With a ``checkpoint``, save to that file as it goes, and go on from it.

    Pooling starts from equal weights, so that every encoder learns and the final weights reflect the properties.
    """
    torch.manual_seed(recipe.seed)
    nn.init.zeros_(model.fusion.score_weight)
    nn.init.zeros_(model.fusion.score_bias)
    conditions = 0 if training.conditions is None else training.conditions.shape[1]
    regressor, reader = PropertyNetwork(model, training.targets.shape[1], conditions), Reader(model.config)
    best = copy.deepcopy(regressor).cpu()
    saved = nn.ModuleDict({"current": regressor, "best": best})
    per_epoch = math.ceil(len(training.samples) / recipe.batch_size)
    optimiser = _optimiser(regressor, recipe, recipe.epochs * per_epoch)
    history: dict[str, list[float]] = {"training": [0.0] * recipe.epochs, "validation": []}
    if checkpoint and checkpoint.exists():
        history = load_checkpoint(checkpoint, saved, optimiser)
    checks, pace = history["validation"], _Pace()

    while len(checks) < recipe.epochs and len(checks) - _best_epoch(checks, recipe) < recipe.patience:
        epoch, place = divmod(optimiser.steps, per_epoch)
        order = np.random.default_rng([recipe.seed, epoch]).permutation(len(training.samples))
        batch = training.take(np.array_split(order, per_epoch)[place])
        losses = optimiser.step(partial(_training_loss, regressor, reader, batch, recipe, optimiser.steps))
        history["training"][epoch] += losses["loss"] / per_epoch
        epoch_ended = place + 1 == per_epoch
        if epoch_ended:
            checks.append(_validation_loss(regressor, reader, validation, recipe))
            if _best_epoch(checks, recipe) == len(checks):
                best.load_state_dict(regressor.state_dict())
        if checkpoint and pace.is_due(epoch_ended):
            pace.measure(lambda: save_checkpoint(checkpoint, saved, optimiser, history))
        progress("Finetuning", optimiser.steps, optimiser.total_steps)

    regressor.load_state_dict(best.state_dict())
    best_epoch = _best_epoch(checks, recipe)
    return BestEpoch(regressor.eval(), best_epoch, best_epoch * per_epoch, history["training"][: len(checks)], checks)


class _Pace:
    """When to save: every two minutes, and after an epoch unless saving would then take over a tenth of the time."""

    def __init__(self) -> None:
        self.saved_at, self.cost = time.monotonic(), 0.0

    def is_due(self, epoch_ended: bool) -> bool:
        elapsed = time.monotonic() - self.saved_at
        return elapsed > CHECKPOINT_SECONDS or (epoch_ended and elapsed > 10 * self.cost)

    def measure(self, save: Callable[[], None]) -> None:
        started = time.monotonic()
        save()
        self.saved_at = time.monotonic()
        self.cost = self.saved_at - started


def _best_epoch(validation_losses: list[float], recipe: FinetuneRecipe) -> int:
    """The settled epoch with the lowest loss, counted from 1. While none has settled, the latest."""
    passed_over = int(recipe.settling * recipe.epochs)
    settled = validation_losses[passed_over:]
    return passed_over + int(np.argmin(settled)) + 1 if settled else len(validation_losses)


def _optimiser(regressor: PropertyNetwork, recipe: FinetuneRecipe, steps: int) -> Optimiser:
    regressor.model.branches.requires_grad_(not recipe.frozen)
    pretrained = [tensor for tensor in regressor.model.parameters() if tensor.requires_grad]
    groups: list[dict[str, Any]] = [
        {"params": pretrained, "lr": recipe.learning_rate * recipe.encoder_share},
        {"params": list(regressor.heads.parameters())},
    ]
    return Optimiser(regressor, recipe.learning_rate, steps, recipe.warmup, recipe.weight_decay, groups)


def _training_loss(
    regressor: PropertyNetwork, reader: Reader, batch: Labelled, recipe: FinetuneRecipe, step: int
) -> Losses:
    rng = np.random.default_rng([recipe.seed, step, 1])
    torch.manual_seed(rng.integers(2**63))
    _training_mode(regressor, recipe)
    samples = [_drop_modalities(sample, recipe.modality_dropout, rng) for sample in batch.samples]
    device = regressor.model.device
    with mixed_precision(device, wanted=device.type == "cuda"):
        predicted, _ = regressor(reader.collate(samples), batch.conditions)
    loss = _losses(predicted, to_device(batch.targets, device), recipe.huber).sum() / np.isfinite(batch.targets).sum()
    return {"loss": loss}


def _training_mode(regressor: PropertyNetwork, recipe: FinetuneRecipe) -> None:
    regressor.train()
    if recipe.frozen:
        regressor.model.branches.eval()
    for module in regressor.modules():
        if recipe.keep_statistics and isinstance(module, nn.BatchNorm1d):
            module.eval()


def _drop_modalities(sample: Sample, chance: float, rng: np.random.Generator) -> Sample:
    """Mask each modality at random. A polymer that would lose them all keeps them all."""
    return {modality: arrays for modality, arrays in sample.items() if rng.random() >= chance} or sample


def _losses(predicted: Tensor, targets: Tensor, huber: float | None) -> Tensor:
    """Return the loss of each prediction [n, properties], zero where there is no label."""
    targets = torch.where(targets.isnan(), predicted.detach(), targets)
    if huber is None:
        return functional.mse_loss(predicted, targets, reduction="none")
    return functional.huber_loss(predicted, targets, reduction="none", delta=huber)


def _validation_loss(regressor: PropertyNetwork, reader: Reader, validation: Labelled, recipe: FinetuneRecipe) -> float:
    """The mean loss of each property, averaged over the properties, so that a rare one has an equal say."""
    predicted, _ = regressor.predict(validation.samples, reader, validation.conditions)
    losses = _losses(torch.from_numpy(predicted), torch.from_numpy(validation.targets), recipe.huber).numpy()
    return float(np.mean(losses.sum(axis=0) / np.isfinite(validation.targets).sum(axis=0)))
