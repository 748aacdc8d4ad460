"""Fusion of the modality vectors into one, for any subset of the modalities."""

import torch
from torch import Tensor, nn

from unipoly.models.caption_space import CaptionSpace
from unipoly.models.config import Pooling
from unipoly.models.knowledge_space import KnowledgeSpace
from unipoly.models.layers import AttentionBlock


class Fusion(nn.Module):
    """Multi-head attention across modalities, then attention pooling (equations 8 to 10 of the paper).

    The attention block has residuals, layer norms and a feed-forward part. Pooling weighs the refined vector H_r
    of modality r by ``softmax_r(w_r · H_r + b_r)``. ``attention=False`` and ``pooling="mean"`` are the paper's two
    ablations of this module. ``even_captions`` ends with ``CaptionSpace``, and then with
    ``knowledge`` if that is given. The paper has neither.
    """

    def __init__(
        self,
        modalities: int = 5,
        width: int = 256,
        heads: int = 8,
        feed_forward: int = 512,
        dropout: float = 0.1,
        attention: bool = True,
        pooling: Pooling = "attention",
        even_captions: bool = False,
        knowledge: KnowledgeSpace | None = None,
    ) -> None:
        super().__init__()
        self.block = AttentionBlock(width, heads, feed_forward, dropout)
        self.score_weight = nn.Parameter(torch.zeros(modalities, width))
        self.score_bias = nn.Parameter(torch.zeros(modalities))
        self.attention = attention
        self.pooling = pooling
        self.knowledge = knowledge
        self.captions = CaptionSpace(width, knowledge.size if knowledge else 0) if even_captions else None

    def forward(self, vectors: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Return the fused vectors [n, width] and the pooling weights [n, modalities].

        ``vectors`` is [n, modalities, width]. ``present`` is bool [n, modalities], with at least one modality in
        each row. The vector of an absent modality may hold anything, NaN included, and gets weight zero.
        """
        pooled, weights = self.pool(vectors, present)
        if self.captions is None:
            return pooled, weights
        rest, move = self.captions.split(pooled)
        return self.captions.join(self.knowledge(rest, vectors, present) if self.knowledge else rest, move), weights

    def pool(self, vectors: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """The same without the teachers' values, and before captions are evened, which passes little gradient."""
        absent = ~present
        if self.knowledge:
            vectors = self.knowledge.hide(vectors)
        vectors = vectors.masked_fill(absent.unsqueeze(-1), 0.0)
        if self.attention:
            vectors = self.block(vectors, present)
        scores = (vectors * self.score_weight).sum(dim=-1) + self.score_bias
        if self.pooling == "mean":
            scores = torch.zeros_like(scores)
        weights = scores.masked_fill(absent, -torch.inf).softmax(dim=-1)
        return (weights.unsqueeze(-1) * vectors).sum(dim=1), weights
