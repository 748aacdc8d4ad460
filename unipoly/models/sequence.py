"""The compact SMILES encoder."""

from torch import Tensor, nn

from unipoly.models.config import ModelConfig
from unipoly.models.layers import AttentionBlock, mean_by_owner
from unipoly.models.tokens import ATOM_VOCABULARY


class AtomTransformer(nn.Module):
    """A transformer over atom-level tokens, averaged over the tokens.

    Positions enter through a convolution over neighbouring tokens, so a group reads alike wherever it is written.
    """

    def __init__(self, config: ModelConfig, width: int, layers: int, heads: int, window: int) -> None:
        super().__init__()
        self.width = width
        self.embedding = nn.Embedding(ATOM_VOCABULARY, width, padding_idx=0)
        self.context = nn.Conv1d(width, width, kernel_size=5, padding=2)
        self.blocks = nn.ModuleList(AttentionBlock(width, heads, 2 * width, config.dropout) for _ in range(layers))

    def forward(self, tokens: Tensor, mask: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
        """Return [n, width] from the arrays of ``TokenInput.collate``.

        ``tokens`` and the bool ``mask`` are [windows, length]. ``owners`` [windows] names each window's polymer, and
        ``sizes`` [n] counts its tokens, so the mean is over all the tokens of a long SMILES.
        """
        states = self.embedding(tokens) * mask.unsqueeze(-1)
        states = states + self.context(states.transpose(1, 2)).transpose(1, 2).relu()
        for block in self.blocks:
            states = block(states, mask)
        return mean_by_owner((states * mask.unsqueeze(-1)).sum(dim=1), owners, sizes)
