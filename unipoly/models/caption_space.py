"""The directions of the fused space that are kept for what only a caption says."""

import math

import torch
from torch import Tensor, nn

# Saved models depend on these three.
CAPTION_AXES = 80
CAPTION_PULL = 0.45
_HALF_WAY = 0.15 * CAPTION_PULL  # Just above the moves of offline captions.


class CaptionSpace(nn.Module):
    """The last ``CAPTION_AXES`` vectors of the cosine basis (DCT-II), so that no column is idle without a caption."""

    axes: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        angles = torch.outer(torch.arange(width - CAPTION_AXES, width), torch.arange(width) + 0.5) * math.pi / width
        self.register_buffer("axes", math.sqrt(2 / width) * angles.cos(), persistent=False)

    def split(self, fused: Tensor) -> tuple[Tensor, Tensor]:
        """Return the part r [n, width] of ``fused`` off the axes, and the move m [n, axes] on them, in units of |r|."""
        along = fused @ self.axes.T
        rest = fused - along @ self.axes
        return rest, along / rest.norm(dim=1, keepdim=True)

    def forward(self, fused: Tensor) -> Tensor:
        """Return ``fused`` [n, width] with its move's length set to p |m|⁶ / (|m|⁶ + (0.15 p)⁶), p = ``CAPTION_PULL``.

        A faint move vanishes, and all clear ones are equally long. So a bare structure ranks captioned polymers as it
        ranks their structures, whatever the captions say.
        """
        rest, move = self.split(fused)
        length = move.norm(dim=1, keepdim=True)
        scale = CAPTION_PULL * length**5 / (length**6 + _HALF_WAY**6)
        return rest + (scale * rest.norm(dim=1, keepdim=True) * move) @ self.axes
