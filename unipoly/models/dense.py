"""Encoders of inputs that are vectors already."""

from torch import Tensor, nn

from unipoly.models.config import ModelConfig
from unipoly.models.layers import BatchNorm


class CountsEncoder(nn.Module):
    """A residual perceptron over folded Morgan counts [n, buckets] and scaled descriptors [n, descriptors]."""

    def __init__(self, config: ModelConfig, buckets: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.counts = nn.Sequential(nn.Linear(buckets, width, bias=False), BatchNorm(width))
        self.descriptors = nn.Linear(len(config.descriptors.names), width)
        self.mix = nn.Sequential(
            nn.Linear(width, width), nn.GELU(), nn.Dropout(config.dropout), nn.Linear(width, width)
        )

    def forward(self, counts: Tensor, descriptors: Tensor) -> Tensor:
        """Return h + MLP(h) [n, width], where h = BatchNorm(W counts) + Linear(descriptors)."""
        states = self.counts(counts) + self.descriptors(descriptors)
        return states + self.mix(states)


class Unchanged(nn.Module):
    """Passes on a vector that needs no encoder: Morgan bits, or the output of a frozen text model."""

    def __init__(self, config: ModelConfig, width: int, source: str | None = None) -> None:
        super().__init__()
        self.width = width

    def forward(self, vectors: Tensor) -> Tensor:
        return vectors.float()
