"""The directions of the fused space that are kept for what only a caption says."""

import math

import torch
from torch import Tensor, nn

# Saved models depend on these three.
CAPTION_AXES = 80
CAPTION_PULL = 0.45
_HALF_WAY = 0.15 * CAPTION_PULL  # Just above the moves of offline captions.


def last_axes(count: int, width: int) -> Tensor:
    """Return the last vectors [count, width] of the cosine basis (DCT-II). With these, no column is idle."""
    angles = torch.outer(torch.arange(width - count, width), torch.arange(width) + 0.5) * math.pi / width
    return math.sqrt(2 / width) * angles.cos()


class CaptionSpace(nn.Module):
    """The last ``CAPTION_AXES`` axes. The ``spared`` axes before them are cleared, for another use."""

    axes: Tensor

    def __init__(self, width: int, spared: int = 0) -> None:
        super().__init__()
        self.spared = spared
        self.register_buffer("axes", last_axes(spared + CAPTION_AXES, width), persistent=False)

    def split(self, fused: Tensor) -> tuple[Tensor, Tensor]:
        """Return the part r [n, width] of ``fused`` off the axes, and the move m [n, axes] on them, in units of |r|."""
        along = fused @ self.axes.T
        rest = fused - along @ self.axes
        return rest, along[:, self.spared :] / rest.norm(dim=1, keepdim=True)

    def join(self, rest: Tensor, move: Tensor) -> Tensor:
        """Undo ``split``, with the move's length set to p |m|⁶ / (|m|⁶ + (0.15 p)⁶), p = ``CAPTION_PULL``.

        A faint move vanishes, and all clear ones are equally long. So a bare structure ranks captioned polymers as it
        ranks their structures, whatever the captions say.
        """
        length = move.norm(dim=1, keepdim=True)
        scale = CAPTION_PULL * length**5 / (length**6 + _HALF_WAY**6)
        return rest + (scale * rest.norm(dim=1, keepdim=True) * move) @ self.axes[self.spared :]
