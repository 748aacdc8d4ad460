"""The directions of the fused space that are kept for the teachers' values, which reach them by a fixed formula.

The values ride in the last columns of the fingerprint's vector, where the networks do not see them. So no weight
learns from a teacher, and a polymer's vector is as blind to its label as the teacher that serves it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from unipoly.models.caption_space import CAPTION_AXES, last_axes

# Saved models depend on these.
SHARES = {"structure": 0.44, "tg": 0.46, "subjects": 0.1}
FREQUENCIES = (0.35, 1.05, 1.75, 2.45)  # Radians for each standard deviation of Tg.


class KnowledgeSpace(nn.Module):
    """The ``size`` axes before the captions'. ``slot`` is the modality whose vector ends with ``subjects`` z-scores."""

    axes: Tensor
    columns: Tensor
    frequencies: Tensor

    def __init__(self, modalities: int, width: int, slot: int, subjects: int) -> None:
        super().__init__()
        self.slot, self.subjects, self.length = slot, subjects, width**0.5
        self.size = 2 * len(FREQUENCIES) + subjects
        columns = torch.zeros(modalities, width, dtype=torch.bool)
        columns[slot, -subjects:] = True
        self.register_buffer("columns", columns, persistent=False)
        self.register_buffer("axes", last_axes(self.size + CAPTION_AXES, width)[: self.size], persistent=False)
        self.register_buffer("frequencies", torch.tensor(FREQUENCIES), persistent=False)

    def hide(self, vectors: Tensor) -> Tensor:
        """Return ``vectors`` [n, modalities, width] with zeros for the z-scores."""
        return vectors.masked_fill(self.columns, 0.0)

    def forward(self, rest: Tensor, vectors: Tensor, present: Tensor) -> Tensor:
        """Add the z-scores z in ``vectors`` to ``rest`` [n, width], which is off these axes.

        The dot product of two results, over the width, is a blend by ``SHARES`` of

            cos(rest, rest′),  Σ_f w_f cos(f (z_Tg - z′_Tg)),  z · z′ / subjects

        With weights w_f ∝ exp(-f² / 2) that sum to 1, the second is close to exp(-(z_Tg - z′_Tg)² / 2): these are
        Fourier features (Rahimi and Recht, 2007) at even steps. Without the modality, only the first is left.
        """
        has = present[:, self.slot, None]
        scores = vectors[:, self.slot, -self.subjects :].masked_fill(~has, 0.0)
        angles = scores[:, :1] * self.frequencies
        heights = (SHARES["tg"] * (-(self.frequencies**2) / 2).softmax(dim=0)).sqrt()
        parts = [heights * angles.cos(), heights * angles.sin(), (SHARES["subjects"] / self.subjects) ** 0.5 * scores]
        known = torch.cat(parts, dim=1).masked_fill(~has, 0.0) @ self.axes
        return self.length * (SHARES["structure"] ** 0.5 * functional.normalize(rest) + known)
