"""Uni-Poly: an encoder and a projection for each modality, and their fusion."""

from pkgutil import resolve_name

import torch
from torch import Tensor, nn

from unipoly.models.config import ModelConfig
from unipoly.models.devices import to_device
from unipoly.models.fusion import Fusion
from unipoly.models.inputs import Arrays
from unipoly.models.knowledge_space import KnowledgeSpace
from unipoly.models.layers import BatchNorm
from unipoly.models.reader import Batch
from unipoly.models.registry import KINDS


class Projection(nn.Sequential):
    """Maps an encoder's output [n, inputs + passed] into the shared space. The last ``passed`` columns go unchanged."""

    def __init__(self, config: ModelConfig, inputs: int, passed: int) -> None:
        width = config.width - passed
        last = nn.ReLU() if config.rectify else nn.LayerNorm(width, elementwise_affine=False)
        super().__init__(nn.Linear(inputs, width), BatchNorm(width), last)
        self.inputs = inputs

    def forward(self, input: Tensor) -> Tensor:
        return torch.cat([super().forward(input[:, : self.inputs]), input[:, self.inputs :]], dim=1)


class Branch(nn.Module):
    """One modality's encoder, and its projection into the shared space.

    An encoder has a ``width``. It may add ``passed`` columns for fusion, and call only its first ``own`` its output.
    """

    def __init__(self, config: ModelConfig, modality: str) -> None:
        super().__init__()
        settings = config.encoders[modality]
        self.encoder = resolve_name(KINDS[settings.kind].encoder)(config, **settings.options)
        self.projection = Projection(config, self.encoder.width, getattr(self.encoder, "passed", 0))
        self.own = getattr(self.encoder, "own", self.encoder.width)

    def forward(self, **arrays: Tensor) -> tuple[Tensor, Tensor]:
        """Return the projection [n, width] and the encoder's own output [n, any]."""
        encoded = self.encoder(**arrays)
        return self.projection(encoded), encoded[:, : self.own]


class UniPoly(nn.Module):
    """The whole model, with fresh weights. ``unipoly.models.saving`` loads trained ones."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.branches = nn.ModuleDict({modality: Branch(config, modality) for modality in config.modalities})
        knowledge = None
        if config.subjects:
            slot = config.modalities.index("fingerprint")
            knowledge = KnowledgeSpace(len(config.modalities), config.width, slot, len(config.subjects))
        self.fusion = Fusion(
            len(config.modalities),
            config.width,
            config.heads,
            config.feed_forward,
            config.dropout,
            config.attention,
            config.pooling,
            config.even_captions,
            knowledge,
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
