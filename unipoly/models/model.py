"""Uni-Poly: an encoder and a projection for each modality, and their fusion."""

from pkgutil import resolve_name

import torch
from torch import Tensor, nn

from unipoly.models.config import ModelConfig
from unipoly.models.devices import to_device
from unipoly.models.fusion import Fusion
from unipoly.models.inputs import Arrays
from unipoly.models.layers import BatchNorm
from unipoly.models.reader import Batch
from unipoly.models.registry import KINDS


class Branch(nn.Module):
    """One modality's encoder, and its projection into the shared space."""

    def __init__(self, config: ModelConfig, modality: str) -> None:
        super().__init__()
        settings = config.encoders[modality]
        self.encoder = resolve_name(KINDS[settings.kind].encoder)(config, **settings.options)
        self.projection = nn.Sequential(
            nn.Linear(self.encoder.width, config.width),
            BatchNorm(config.width),
            nn.ReLU() if config.rectify else nn.LayerNorm(config.width, elementwise_affine=False),
        )

    def forward(self, **arrays: Tensor) -> tuple[Tensor, Tensor]:
        """Return the projection [n, width] and the encoder's own output [n, any]."""
        encoded = self.encoder(**arrays)
        return self.projection(encoded), encoded


class UniPoly(nn.Module):
    """The whole model, with fresh weights. ``unipoly.models.saving`` loads trained ones."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.branches = nn.ModuleDict({modality: Branch(config, modality) for modality in config.modalities})
        self.fusion = Fusion(
            len(config.modalities),
            config.width,
            config.heads,
            config.feed_forward,
            config.dropout,
            config.attention,
            config.pooling,
            config.even_captions,
        )

    @property
    def device(self) -> torch.device:
        return self.fusion.score_bias.device

    def branch(self, modality: str) -> Branch:
        branch = self.branches[modality]
        assert isinstance(branch, Branch)
        return branch

    def project(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the modality vectors [n, modalities, width], zero where absent, and which are present."""
        shape = (batch.size, len(self.branches))
        vectors = torch.zeros(*shape, self.config.width, device=self.device)
        present = torch.zeros(shape, dtype=torch.bool, device=self.device)
        for modality, groups in batch.groups.items():
            slot, branch = self.config.modalities.index(modality), self.branch(modality)
            rows, items, shares = (to_device(array, self.device) for array in batch.mixing[modality])
            projected = branch.projection(torch.cat([branch.encoder(**self.tensors(arrays)) for arrays in groups]))
            vectors[:, slot].index_add_(0, rows, projected.float()[items] * shares.unsqueeze(1))
            present[rows, slot] = True
        return vectors, present

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the fused vectors [n, width] and the pooling weights [n, modalities]."""
        return self.fusion(*self.project(batch))

    def tensors(self, arrays: Arrays) -> dict[str, Tensor]:
        """Return an encoder's keyword arguments on the model's device."""
        return {name: to_device(array, self.device) for name, array in arrays.items()}
