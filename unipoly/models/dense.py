"""Encoders of inputs that are vectors already."""

import torch
from torch import Tensor, nn

from unipoly.models.config import ModelConfig
from unipoly.models.layers import BatchNorm


class CountsEncoder(nn.Module):
    """A residual perceptron over folded Morgan counts [n, buckets] and scaled descriptors [n, descriptors]."""

    def __init__(self, config: ModelConfig, buckets: int, width: int) -> None:
        super().__init__()
        self.width, self.passed = width, len(config.subjects)
        self.counts = nn.Sequential(nn.Linear(buckets, width, bias=False), BatchNorm(width))
        self.descriptors = nn.Linear(len(config.descriptors.names), width)
        self.mix = nn.Sequential(
            nn.Linear(width, width), nn.GELU(), nn.Dropout(config.dropout), nn.Linear(width, width)
        )

    def forward(self, counts: Tensor, descriptors: Tensor, knowledge: Tensor | None = None) -> Tensor:
        """Return h + MLP(h) [n, width], where h = BatchNorm(W counts) + Linear(descriptors), and then ``knowledge``."""
        states = self.counts(counts) + self.descriptors(descriptors)
        states = states + self.mix(states)
        return states if knowledge is None else torch.cat([states, knowledge], dim=1)


class NewsReader(nn.Module):
    """Sets apart the sentences of a caption that say something new, so that a long caption does not drown them."""

    def __init__(self, config: ModelConfig, width: int, hidden: int, source: str) -> None:
        super().__init__()
        self.width, self.own = 2 * width, width
        self.judge = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, 1))

    def forward(self, vectors: Tensor, sentences: Tensor, owners: Tensor) -> Tensor:
        """Return each caption's vector [n, own] beside u / max(1, |u|), where u = Σ sigmoid(judge(s)) s.

        The sum is over its ``sentences`` [all sentences, own], whose captions ``owners`` names. The judge learns from a
        loss of its own, and gets no gradient from here.
        """
        news = self.judge(sentences).detach().float().sigmoid() * sentences
        total = torch.zeros_like(vectors).scatter_add(0, owners.unsqueeze(1).expand_as(news), news)
        return torch.cat([vectors, total / total.norm(dim=1, keepdim=True).clamp(min=1.0)], dim=1)


class Unchanged(nn.Module):
    """Passes on a vector that needs no encoder: Morgan bits, or the output of a frozen text model."""

    def __init__(self, config: ModelConfig, width: int, source: str | None = None) -> None:
        super().__init__()
        self.width = width

    def forward(self, vectors: Tensor) -> Tensor:
        return vectors.float()
