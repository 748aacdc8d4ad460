"""The losses of pretraining, as functions of tensors."""

from itertools import combinations

import torch
from torch import Tensor
from torch.nn import functional

from unipoly.models.caption_space import CAPTION_PULL, CaptionSpace

TEMPERATURE = 0.07
NEIGHBOUR_TEMPERATURE = 0.1


def info_nce(first: Tensor, second: Tensor) -> Tensor:
    """Return InfoNCE on cosines, averaged over both directions. Row i of each [n, d] is the same polymer.

    One direction is the mean over i of -log softmax_j(cos(a_i, b_j) / ``TEMPERATURE``) at j = i (van den Oord, Li and
    Vinyals, 2018).
    """
    logits = functional.normalize(first) @ functional.normalize(second).T / TEMPERATURE
    rows = torch.arange(len(first), device=first.device)
    return (functional.cross_entropy(logits, rows) + functional.cross_entropy(logits.T, rows)) / 2


def cross_modal_loss(vectors: Tensor, present: Tensor) -> Tensor:
    """Return InfoNCE averaged over all ordered pairs of modalities, each over the polymers that have both.

    ``vectors`` is [n, modalities, d], and ``present`` bool [n, modalities].
    """
    losses = []
    modalities = vectors.unbind(dim=1)
    for first, second in combinations(range(len(modalities)), 2):
        both = present[:, first] & present[:, second]
        if both.any():
            losses.append(info_nce(modalities[first][both], modalities[second][both]))
    return torch.stack(losses).mean()


def target_similarity(descriptors: Tensor, counts: Tensor) -> Tensor:
    """Return the similarity [n, n] that the structure's cosines learn: (exp(-|x_i - x_j|² / d) + c_i · c_j) / 2.

    x are scaled descriptors [n, d], and c unit count vectors [n, buckets].
    """
    return (torch.exp(-(torch.cdist(descriptors, descriptors) ** 2) / descriptors.shape[1]) + counts @ counts.T) / 2


def similarity_loss(fused: Tensor, target: Tensor) -> Tensor:
    """Match cosines to ``target`` [n, n], in value and in each polymer's ranking of its neighbours.

    With C the cosines of ``fused`` [n, d], the loss is 5 mean((C - target)²) + mean_i KL(p_i ‖ q_i). p_i and q_i are
    the softmax over j ≠ i of row i of ``target`` and of C, at ``NEIGHBOUR_TEMPERATURE``.
    """
    unit = functional.normalize(fused)
    cosines = unit @ unit.T
    itself = 1e4 * torch.eye(len(fused), device=fused.device)
    ranked, wanted = ((scores / NEIGHBOUR_TEMPERATURE - itself).log_softmax(dim=1) for scores in (cosines, target))
    ranking = functional.kl_div(ranked, wanted, reduction="batchmean", log_target=True)
    return 5 * functional.mse_loss(cosines, target) + ranking


def caption_loss(space: CaptionSpace, captioned: Tensor, texts: Tensor, structure: Tensor, news: Tensor) -> Tensor:
    """Ask a caption to move the fused vector within ``space`` by its ``news`` [n, axes], and in no other way.

    A row of ``captioned`` [n, d] splits into its rest r and its move m. With s its row of ``structure``
    [n, d], through which no gradient passes, and p = ``CAPTION_PULL``, the loss is the mean of

        |m - p news|² + 2 (|m| - p |news|)² + 8 (1 - cos(r, s)) + 0.3 (|news| - cos(t, news))

    where t is the move of the text's own vector, a row of ``texts`` [n, d]. Without that last term, attention can
    shut the text out before its projection has learned anything.
    """
    rest, move = space.split(captioned)
    wanted = CAPTION_PULL * news
    length = (move.norm(dim=1) - wanted.norm(dim=1)) ** 2
    drift = 1 - functional.cosine_similarity(rest, structure.detach())
    heard = news.norm(dim=1) - functional.cosine_similarity(space.split(texts)[1], news)
    return (((move - wanted) ** 2).sum(dim=1) + 2 * length + 8 * drift + 0.3 * heard).mean()
