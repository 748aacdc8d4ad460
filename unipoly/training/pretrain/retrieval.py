"""Cross-modal retrieval: can one modality's vector pick out the same polymer among another's?"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import torch
from torch import Tensor
from torch.nn import functional

from unipoly.models.model import UniPoly
from unipoly.models.reader import Reader, Sample
from unipoly.support.batching import batched


@dataclass(frozen=True)
class Retrieval:
    """How often the right polymer came first, and in the first ten, among ``candidates``."""

    query: str
    target: str
    candidates: int
    top_1: float
    top_10: float


@torch.no_grad()
def project_all(model: UniPoly, samples: Sequence[Sample], batch_size: int = 64) -> tuple[Tensor, Tensor]:
    """Return ``model.project`` for any number of samples."""
    reader = Reader(model.config)
    parts = [model.eval().project(reader.collate(batch)) for batch in batched(samples, batch_size)]
    return torch.cat([vectors for vectors, _ in parts]), torch.cat([present for _, present in parts])


def cross_modal_retrieval(model: UniPoly, samples: Sequence[Sample]) -> list[Retrieval]:
    """Score each ordered pair of modalities over the samples that have both. A tie counts against the model."""
    vectors, present = project_all(model, samples)
    vectors = functional.normalize(vectors, dim=-1)
    scores = []
    for (first, query), (second, target) in permutations(enumerate(model.config.modalities), 2):
        both = vectors[present[:, first] & present[:, second]]
        if len(both):
            cosines = both[:, first] @ both[:, second].T
            ranks = (cosines >= cosines.diagonal().unsqueeze(1)).sum(dim=1)
            top_1, top_10 = (round((ranks <= k).float().mean().item(), 4) for k in (1, 10))
            scores.append(Retrieval(query, target, len(both), top_1, top_10))
    return scores
