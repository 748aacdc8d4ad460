"""The objective of pretraining: the paper's cross-modal InfoNCE, and what the fused vector must hold."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from unipoly.models.caption_space import CaptionSpace
from unipoly.models.dense import NewsReader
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
DISGUISE = 0.5
WEIGHTS = {
    "contrastive": 1.0,
    "agreement": 0.2,
    "descriptors": 30.0,
    "fingerprint": 8.0,
    "similarity": 10.0,
    "caption": 20.0,
    "news": 2.0,
}


def drop_modalities(present: Tensor) -> Tensor:
    """Hide modalities of ``present`` [n, modalities] at random, keeping at least one in each row."""
    draws = torch.rand(present.shape, device=present.device).masked_fill(~present, -1.0)
    return (draws > MODALITY_DROPOUT) | (draws == draws.amax(dim=1, keepdim=True))


class Pretraining(nn.Module):
    """The model, with the linear read-outs that only pretraining needs.

    Fusion runs on three views of a batch. The structure view (text hidden) must predict the descriptors and the
    fingerprint, and its cosines must follow ``target_similarity``. A view with modalities
    dropped must predict them too, and agree with each modality's own vector. The captioned view has a polymer's own
    caption, that with a note added, or one of ``notes`` alone, and must move by what the text adds to the structure.
    """

    def __init__(self, model: UniPoly, notes: Sequence[Caption]) -> None:
        super().__init__()
        self.model, self.notes, self.reader = model, notes, Reader(model.config)
        width = model.config.width
        self.to_descriptors = nn.Linear(width, len(model.config.descriptors.names))
        self.to_counts = nn.Linear(width, BUCKETS)
        self.to_modalities = nn.Linear(width, width)
        self.space = model.fusion.captions or CaptionSpace(width)

    def forward(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        """Return each loss of ``WEIGHTS``, unweighted.

        With s and d the structure and dropped views [n, width] less their moves in ``CaptionSpace``, c the captioned
        view, and A, B and M the linear read-outs:

            descriptors = MSE(A s, descriptors) + 0.3 MSE(A d, descriptors)
            fingerprint = mean(1 - cos(B s, counts))
            agreement = mean over modalities of InfoNCE(M d, the modality's vector) + 5 mean(1 - cos(d, s))
            caption = caption_loss(c, s) + mean(|the structure view's move|²)
            news = the cross-entropy of a ``NewsReader``'s verdict on each sentence, if the model has one
        """
        device, size = self.model.device, len(examples)
        descriptors = to_device(np.stack([example.descriptors for example in examples]), device)
        counts = to_device(fold_counts([example.counts for example in examples], BUCKETS), device)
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
            return {
                "contrastive": cross_modal_loss(vectors, present),
                "agreement": torch.stack(agreement).mean() + 5 * drift,
                "descriptors": _errors(self.to_descriptors, structure, dropped, descriptors),
                "fingerprint": 1 - functional.cosine_similarity(self.to_counts(structure), counts).mean(),
                "similarity": similarity_loss(structure, target_similarity(descriptors, counts)),
                "caption": caption_loss(self.space, captioned, texts, structure[rows], news)
                + (stray**2).sum(dim=1).mean(),
            } | self._judge_sentences(captions)

    def _judge_sentences(self, captions: Sequence[Caption]) -> dict[str, Tensor]:
        """A new sentence goes up to ``DISGUISE`` of the way to another, so that all but offline ones count as new."""
        encoder, device = self.model.branch("text").encoder, self.model.device
        if not isinstance(encoder, NewsReader):
            return {}
        sentences = [caption.text["sentences"] for caption in captions]
        is_new = [np.arange(len(each)) >= caption.offline for each, caption in zip(sentences, captions, strict=True)]
        inputs, wanted = (to_device(np.concatenate(each, dtype=np.float32), device) for each in (sentences, is_new))
        ways = DISGUISE * wanted * torch.rand_like(wanted)
        inputs = inputs.lerp(inputs[torch.randperm(len(inputs))], ways[:, None])
        return {"news": functional.binary_cross_entropy_with_logits(encoder.judge(inputs)[:, 0], wanted)}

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
    """The mean squared error from the structure view, plus 0.3 of that from the dropped view."""
    return ((read_out(structure) - targets) ** 2 + 0.3 * (read_out(dropped) - targets) ** 2).mean()


def total_loss(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
