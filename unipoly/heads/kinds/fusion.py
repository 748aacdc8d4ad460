"""The ``fusion`` head: the paper's attention fusion and 256-128-64-1 regressor, trained on stored modality vectors."""

import threading
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from unipoly.heads.features.design import Design
from unipoly.heads.kinds.mlp import CHECKS, HUBER, schedule
from unipoly.heads.kinds.task import Fit, Task
from unipoly.models.fusion import Fusion

EPOCHS = 15
STEPS = (120, 5000)  # The least and the most.
RATE = 1e-3
PREDICTION_BATCH = 1024
SEEDED = threading.Lock()  # Initial weights and dropout draw on torch's one global generator.


class FusionRegressor(nn.Module):
    """Maps modality vectors [n, modalities, width], NaN where absent, and conditions [n, columns] to a value [n]."""

    def __init__(self, modalities: int, width: int, conditions: int = 0) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.fusion = Fusion(modalities, width)
        self.regressor = nn.Sequential(
            nn.Linear(width, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 1)
        )
        if conditions:
            self.conditions = nn.Sequential(nn.Linear(conditions, width), nn.SiLU(), nn.Linear(width, width))

    def forward(self, vectors: Tensor, conditions: Tensor) -> Tensor:
        present = ~vectors[:, :, 0].isnan()
        present |= ~present.any(dim=1, keepdim=True)  # With nothing to attend to, attend to zeros.
        fused, _ = self.fusion(self.norm(vectors.nan_to_num()), present)
        if conditions.shape[1]:
            fused = fused + self.conditions(conditions)
        return self.regressor(fused).squeeze(-1)

    @torch.no_grad()
    def predict(self, vectors: Tensor, conditions: Tensor) -> np.ndarray:
        """Run in batches, without dropout."""
        self.eval()
        batches = zip(vectors.split(PREDICTION_BATCH), conditions.split(PREDICTION_BATCH), strict=True)
        return torch.cat([self(*batch) for batch in batches]).double().numpy()


@dataclass(frozen=True)
class FusionNetworks:
    """The mean of several regressors."""

    shape: list[int]  # Modalities, width and columns of conditions.
    members: list[dict[str, np.ndarray]]

    @cached_property
    def networks(self) -> list[FusionRegressor]:
        """The members, ready to run."""
        with torch.device("meta"):
            networks = [FusionRegressor(*self.shape) for _ in self.members]
        for network, weights in zip(networks, self.members, strict=True):
            network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, assign=True)
        return networks

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [rows]."""
        tensors = _tensors(design)
        return np.mean([network.predict(*tensors) for network in self.networks], axis=0)


def fit(task: Task) -> Fit:
    """Train one regressor for each holdout."""
    vectors, conditions = _tensors(task.design)
    targets = torch.tensor(task.targets, dtype=torch.float32)
    with SEEDED, torch.random.fork_rng(devices=[]):
        torch.manual_seed(task.seed)
        members = [_train(vectors, conditions, targets, task.without(rows), rows) for rows in task.holdouts]
    model = FusionNetworks([*vectors.shape[1:], conditions.shape[1]], members)
    pairs = zip(model.networks, task.holdouts, strict=True)
    held_out = [network.predict(vectors[rows], conditions[rows]) for network, rows in pairs]
    return Fit(model, np.concatenate(held_out))


def _tensors(design: Design) -> tuple[Tensor, Tensor]:
    vectors = np.stack(list(design.modalities.values()), axis=1)
    return torch.from_numpy(vectors).float(), torch.tensor(design.conditions)


def _train(
    vectors: Tensor, conditions: Tensor, targets: Tensor, rows: np.ndarray, holdout: np.ndarray
) -> dict[str, np.ndarray]:
    """Minimise the Huber loss on ``rows``, and keep the weights that did best on ``holdout``."""
    network = FusionRegressor(vectors.shape[1], vectors.shape[2], conditions.shape[1])
    batch = int(np.clip(len(rows) // 32, 16, 128))
    steps = int(np.clip(EPOCHS * len(rows) // batch, *STEPS)) // CHECKS * CHECKS
    optimiser = torch.optim.AdamW(network.parameters(), RATE, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: schedule(step, steps))
    best, least_error = {}, np.inf
    for step, chosen in enumerate(torch.from_numpy(rows)[torch.randint(len(rows), (steps, batch))], start=1):
        network.train()
        optimiser.zero_grad()
        nn.functional.huber_loss(network(vectors[chosen], conditions[chosen]), targets[chosen], delta=HUBER).backward()
        optimiser.step()
        rates.step()
        if step % (steps // CHECKS) == 0:
            error = np.abs(network.predict(vectors[holdout], conditions[holdout]) - targets[holdout].numpy()).mean()
            if error < least_error:
                best, least_error = {name: value.numpy().copy() for name, value in network.state_dict().items()}, error
    return best
