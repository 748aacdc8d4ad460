"""Small pieces that several encoders share."""

from torch import Tensor, nn
from torch.nn import functional


class BatchNorm(nn.BatchNorm1d):
    """Batch normalisation that uses its running statistics for a lone row, such as a batch's only conformer."""

    def forward(self, input: Tensor) -> Tensor:
        if self.training and len(input) == 1:
            return functional.batch_norm(input, self.running_mean, self.running_var, self.weight, self.bias)
        return super().forward(input)


class AttentionBlock(nn.Module):
    """Multi-head self-attention and a feed-forward part, each with a residual and then a layer norm.

    Each head computes softmax(Q Kᵀ / √head_width) V (Vaswani et al., 2017). This is ``nn.TransformerEncoderLayer``,
    whose trace for ONNX would hold for one sequence length only.
    """

    def __init__(self, width: int, heads: int, feed_forward: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(nn.Linear(width, feed_forward), nn.ReLU(), nn.Linear(feed_forward, width))
        self.attention_norm, self.feed_forward_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        """Refine ``states`` [n, length, width]. No position attends to one that is not ``present`` [n, length]."""
        query, key, value = (
            part.reshape(part.shape[0], -1, self.heads, self.head_width).transpose(1, 2)
            for part in self.query_key_value(states).chunk(3, dim=-1)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, present[:, None, None, :])
        states = self.attention_norm(states + self.dropout(self.output(attended.transpose(1, 2).flatten(2))))
        return self.feed_forward_norm(states + self.dropout(self.feed_forward(states)))


def mean_by_owner(rows: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
    """Sum ``rows`` [r, d] into their ``owners`` [r] and divide by ``sizes`` [n]. Returns float32 [n, d]."""
    totals = sizes.new_zeros(sizes.shape[0], rows.shape[1])
    return totals.scatter_add(0, owners.unsqueeze(1).expand_as(rows), rows.float()) / sizes.unsqueeze(1)
