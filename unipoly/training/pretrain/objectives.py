"""Pretraining losses: the paper's cross-modal InfoNCE, and an objective for the fused vector. None reads a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from unipoly.models.devices import to_device
from unipoly.models.inputs import fold_counts
from unipoly.models.model import UniPoly
from unipoly.models.reader import Batch, Sample
from unipoly.records import Counts

TEMPERATURE = 0.07
BUCKETS = 2048
MODALITY_DROPOUT = 0.5
STRAY_CAPTIONS = 0.3
NEIGHBOUR_TEMPERATURE = 0.1
FINGERPRINT_SHARE = 0.25
WEIGHTS = {
    "contrastive": 1.0,
    "agreement": 0.2,
    "descriptors": 40.0,
    "fingerprint": 8.0,
    "similarity": 10.0,
    "consistency": 5.0,
}


@dataclass(frozen=True)
class Example:
    """A polymer's inputs, with the computed targets that its fused vector learns."""

    sample: Sample
    descriptors: np.ndarray  # float32 [descriptors], scaled
    counts: Counts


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
    """Return the similarity [n, n] that fused cosines learn: a descriptor kernel blended with count cosines.

    For scaled descriptors x [n, D] and unit count vectors c [n, buckets], with s = ``FINGERPRINT_SHARE``:

        (1 - s) exp(-|x_i - x_j|² / D) + s c_i · c_j
    """
    distances = torch.cdist(descriptors, descriptors) ** 2 / descriptors.shape[1]
    return (1 - FINGERPRINT_SHARE) * torch.exp(-distances) + FINGERPRINT_SHARE * counts @ counts.T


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


def drop_modalities(present: Tensor) -> Tensor:
    """Hide modalities of ``present`` [n, modalities] at random, keeping at least one in each row."""
    draws = torch.rand(present.shape, device=present.device).masked_fill(~present, -1.0)
    return (draws > MODALITY_DROPOUT) | (draws == draws.amax(dim=1, keepdim=True))


class Pretraining(nn.Module):
    """The model, with the linear read-outs that only pretraining needs.

    Fusion runs on three views of a batch. The structure view (text hidden) must predict the descriptors and the
    fingerprint, and its cosines must follow ``target_similarity``. The captioned view, in which some captions are
    another polymer's, must stay close to it. So must a view with modalities dropped, which must also agree with
    each modality's own vector.
    """

    def __init__(self, model: UniPoly) -> None:
        super().__init__()
        self.model = model
        width = model.config.width
        self.to_descriptors = nn.Linear(width, len(model.config.descriptors.names))
        self.to_counts = nn.Linear(width, BUCKETS)
        self.to_modalities = nn.Linear(width, width)

    def forward(self, batch: Batch, examples: Sequence[Example]) -> dict[str, Tensor]:
        """Return each loss of ``WEIGHTS``, unweighted.

        Besides ``cross_modal_loss`` and ``similarity_loss``, with s, d and c the structure, dropped and captioned views
        [n, width], and A, B and M the linear read-outs:

            descriptors = MSE(A s, descriptors) + 0.3 MSE(A d, descriptors)
            fingerprint = mean(1 - cos(B s, counts))
            agreement = mean over modalities of InfoNCE(M d, the modality's vector)
            consistency = 0.2 mean(1 - cos(d, s)) + 4 mean(1 - cos(c, s)), with no gradient through s
        """
        device = self.model.device
        descriptors = to_device(np.stack([example.descriptors for example in examples]), device)
        counts = to_device(fold_counts([example.counts for example in examples], BUCKETS), device)
        vectors, present = self.model.project(batch)
        structure, dropped, captioned, has_text = self._views(vectors, present)
        with torch.autocast(device.type, enabled=False):
            anchor = structure.detach()
            drift = 1 - functional.cosine_similarity(
                torch.cat([dropped, captioned]), torch.cat([anchor, anchor[has_text]])
            )
            shared = self.to_modalities(dropped)
            agreement = [
                info_nce(shared[has], modality[has])
                for modality, has in zip(vectors.unbind(dim=1), present.T, strict=True)
                if has.any()
            ]
            errors = [functional.mse_loss(self.to_descriptors(view), descriptors) for view in (structure, dropped)]
            return {
                "contrastive": cross_modal_loss(vectors, present),
                "agreement": torch.stack(agreement).mean(),
                "descriptors": errors[0] + 0.3 * errors[1],
                "fingerprint": 1 - functional.cosine_similarity(self.to_counts(structure), counts).mean(),
                "similarity": similarity_loss(structure, target_similarity(descriptors, counts)),
                "consistency": 0.2 * drift[: batch.size].mean()
                + 4 * drift[batch.size :].sum() / has_text.sum().clamp(min=1),
            }

    def _views(self, vectors: Tensor, present: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Return the structure, dropped and captioned views, and which polymers the last one covers."""
        text = self.model.config.modalities.index("text")
        has_text = present[:, text]
        without_text = present.clone()
        without_text[:, text] = False
        captioned = vectors[has_text]
        stray = torch.rand(len(captioned), 1, device=vectors.device) < STRAY_CAPTIONS
        captioned[:, text] = torch.where(stray, captioned[:, text].roll(1, dims=0), captioned[:, text])
        fused, _ = self.model.fusion(
            torch.cat([vectors, vectors, captioned]),
            torch.cat([without_text, drop_modalities(present), present[has_text]]),
        )
        structure, dropped, with_text = fused.float().split([len(vectors), len(vectors), len(captioned)])
        return structure, dropped, with_text, has_text


def total_loss(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
