"""The objective of pretraining: the paper's cross-modal InfoNCE, and what the fused vector must hold."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from unipoly.models.caption_space import CaptionSpace
from unipoly.models.devices import to_device
from unipoly.models.inputs import fold_counts
from unipoly.models.model import UniPoly
from unipoly.models.reader import Reader
from unipoly.training.pretrain.examples import Caption, Example
from unipoly.training.pretrain.losses import (
    caption_loss,
    cross_modal_loss,
    info_nce,
    similarity_loss,
    target_similarity,
)

BUCKETS = 2048
MODALITY_DROPOUT = 0.5
NOTED_SHARE = 0.4
WEIGHTS = {
    "contrastive": 1.0,
    "agreement": 0.2,
    "descriptors": 30.0,
    "fingerprint": 8.0,
    "knowledge": 20.0,
    "similarity": 10.0,
    "caption": 20.0,
}


def drop_modalities(present: Tensor) -> Tensor:
    """Hide modalities of ``present`` [n, modalities] at random, keeping at least one in each row."""
    draws = torch.rand(present.shape, device=present.device).masked_fill(~present, -1.0)
    return (draws > MODALITY_DROPOUT) | (draws == draws.amax(dim=1, keepdim=True))


class Pretraining(nn.Module):
    """The model, with the linear read-outs that only pretraining needs.

    Fusion runs on three views of a batch. The structure view (text hidden) must predict the descriptors, the
    fingerprint and the teachers' values, and its cosines must follow ``target_similarity``. A view with modalities
    dropped must predict them too, and agree with each modality's own vector. The captioned view has a polymer's own
    caption, that with a note added, or one of ``notes`` alone, and must move by what the text adds to the structure.
    """

    def __init__(self, model: UniPoly, teachers: int, notes: Sequence[Caption]) -> None:
        super().__init__()
        self.model, self.notes, self.reader = model, notes, Reader(model.config)
        width = model.config.width
        self.to_descriptors = nn.Linear(width, len(model.config.descriptors.names))
        self.to_counts = nn.Linear(width, BUCKETS)
        self.to_knowledge = nn.Linear(width, teachers)
        self.to_modalities = nn.Linear(width, width)
        self.space = CaptionSpace(width)

    def forward(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        """Return each loss of ``WEIGHTS``, unweighted.

        With s and d the structure and dropped views [n, width] less their moves in ``CaptionSpace``, c the captioned
        view, and A, B, K and M the linear read-outs:

            descriptors = MSE(A s, descriptors) + 0.3 MSE(A d, descriptors)
            knowledge = the same with K and the teachers' values, of which Tg counts as much as all together
            fingerprint = mean(1 - cos(B s, counts))
            agreement = mean over modalities of InfoNCE(M d, the modality's vector) + 5 mean(1 - cos(d, s))
            caption = caption_loss(c, s) + mean(|the structure view's move|²)
        """
        device, size = self.model.device, len(examples)
        descriptors = to_device(np.stack([example.descriptors for example in examples]), device)
        counts = to_device(fold_counts([example.counts for example in examples], BUCKETS), device)
        knowledge = to_device(np.stack([example.knowledge for example in examples]), device)
        rows, captions = self._draw_captions(examples)
        news = to_device(np.stack([caption.news for caption in captions]), device)
        samples = [example.sample for example in examples] + [{"text": caption.text} for caption in captions]
        projected, has = self.model.project(self.reader.collate(samples))
        vectors, present = projected[:size], has[:size]
        texts = projected[size:, self.model.config.modalities.index("text")]
        structure, dropped, captioned = self._views(vectors, present, rows, texts)
        with torch.autocast(device.type, enabled=False):
            (structure, stray), (dropped, _) = self.space.split(structure), self.space.split(dropped)
            shared = self.to_modalities(dropped)
            agreement = [
                info_nce(shared[has], modality[has])
                for modality, has in zip(vectors.unbind(dim=1), present.T, strict=True)
                if has.any()
            ]
            drift = 1 - functional.cosine_similarity(dropped, structure.detach()).mean()
            taught = _errors(self.to_knowledge, structure, dropped, knowledge)
            return {
                "contrastive": cross_modal_loss(vectors, present),
                "agreement": torch.stack(agreement).mean() + 5 * drift,
                "descriptors": _errors(self.to_descriptors, structure, dropped, descriptors).mean(),
                "fingerprint": 1 - functional.cosine_similarity(self.to_counts(structure), counts).mean(),
                "knowledge": (taught[0] + taught.mean()) / 2,
                "similarity": similarity_loss(structure, target_similarity(descriptors, counts, knowledge)),
                "caption": caption_loss(self.space, captioned, texts, structure[rows], news)
                + (stray**2).sum(dim=1).mean(),
            }

    def _draw_captions(self, examples: Sequence[Example]) -> tuple[list[int], list[Caption]]:
        """Return rows of the batch, and a caption for each: own captions, one noted form of each, and lone notes."""
        drawn = [(row, each.captions[0]) for row, each in enumerate(examples) if each.captions]
        drawn += [(row, _any(each.captions[1:])) for row, each in enumerate(examples) if each.captions[1:]]
        drawn += [(row, _any(self.notes)) for row in range(max(1, round(NOTED_SHARE * len(examples))))]
        return [row for row, _ in drawn], [caption for _, caption in drawn]

    def _views(self, vectors: Tensor, present: Tensor, rows: list[int], texts: Tensor) -> tuple[Tensor, ...]:
        """Return the structure and dropped views, and that of ``rows`` with the text vectors ``texts``."""
        is_text = torch.tensor([name == "text" for name in self.model.config.modalities], device=vectors.device)
        fused, _ = self.model.fusion.pool(
            torch.cat([vectors, vectors, torch.where(is_text[:, None], texts[:, None], vectors[rows])]),
            torch.cat([present & ~is_text, drop_modalities(present), present[rows] | is_text]),
        )
        return fused.float().split([len(vectors), len(vectors), len(rows)])


def _any(captions: Sequence[Caption]) -> Caption:
    return captions[int(torch.randint(len(captions), ()))]


def _errors(read_out: nn.Module, structure: Tensor, dropped: Tensor, targets: Tensor) -> Tensor:
    """Each column's mean squared error from the structure view, plus 0.3 of that from the dropped view."""
    return ((read_out(structure) - targets) ** 2 + 0.3 * (read_out(dropped) - targets) ** 2).mean(dim=0)


def total_loss(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
