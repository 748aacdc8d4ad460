"""Making a pretrained transformer quick at inference. It cannot be trained, saved or moved afterwards."""

from typing import Any

import torch
from torch import Tensor, nn

from unipoly.models.devices import has_bfloat16, mixed_precision


class PackedLinear(nn.Module):
    """A linear layer in oneDNN's own layout, as torch's compiler makes it. On an EPYC, float32 is twice as fast."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), None)
        self.bias = None if layer.bias is None else layer.bias.detach()

    def forward(self, rows: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows.to(self.weight.dtype), self.weight, self.bias, "none", [], "")


def quicken(encoder: Any, device: torch.device, mixed: bool) -> None:
    """Prepare a ``FirstToken`` or ``MeanPooled`` for ``device``. ``mixed`` allows bfloat16, if both of them suit it.

    Weights are rounded here, once, where autocast would round them for every batch. Only the transformer is: the
    projection that follows magnifies small differences between its outputs.
    """
    rounded = mixed and encoder.suits_bfloat16 and has_bfloat16(device)
    packed = device.type == "cpu" and torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2")
    for parent in [each for each in encoder.transformer.modules() if not isinstance(each, nn.Linear)]:
        for name in [name for name, child in parent.named_children() if isinstance(child, nn.Linear)]:
            layer = getattr(parent, name).to(torch.bfloat16 if rounded else torch.float32)
            setattr(parent, name, PackedLinear(layer) if packed else layer)
    if rounded:
        encoder.transformer.forward = mixed_precision(device)(encoder.transformer.forward)
    if rounded and device.type == "cpu":
        encoder.transformer.set_attn_implementation("eager")  # The fused kernel is slower there with T5's bias.
