"""The graph encoder."""

import re

import torch
from torch import Tensor, nn
from torch_geometric.nn import GINConv

from unipoly.models.config import ModelConfig
from unipoly.models.inputs import ATOM_CATEGORIES, BOND_CATEGORIES
from unipoly.models.layers import BatchNorm, mean_by_owner

_MOLE_BERT_NAMES = {
    r"^x_embedding1\.": "atoms.0.",
    r"^x_embedding2\.": "atoms.1.",
    r"^gnns\.(\d+)\.mlp\.": r"convolutions.\1.nn.",
    r"^batch_norms\.": "norms.",
}


class Gin(nn.Module):
    """GIN with edge features (Hu et al., ICLR 2020) and a mean readout.

    Each layer computes ``MLP(Σ_j h_j + e_ij)`` over an atom's neighbours and itself. On the periodic graph that
    equals the same network run on the infinite chain.
    """

    def __init__(
        self,
        config: ModelConfig,
        width: int,
        hidden: int,
        layers: int,
        atom_features: int,
        bond_features: int,
        residual: bool,
    ) -> None:
        super().__init__()
        self.width = width
        self.residual = residual
        self.atoms = nn.ModuleList(nn.Embedding(size, width) for size in ATOM_CATEGORIES[:atom_features])
        for table in self.atoms.parameters():
            nn.init.normal_(table, std=0.1)
        bond_categories = sum(BOND_CATEGORIES[:bond_features])
        self.bonds = nn.ModuleList(nn.Linear(bond_categories, width, bias=False) for _ in range(layers))
        self.convolutions = nn.ModuleList(
            GINConv(nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width))) for _ in range(layers)
        )
        self.norms = nn.ModuleList(BatchNorm(width) for _ in range(layers))

    def forward(self, atoms: Tensor, bonds: Tensor, edges: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
        """Return [n, width] from the arrays of ``GraphInput.collate``.

        ``atoms`` [atoms, features] holds category indices. ``bonds`` [atoms, categories] counts each atom's bonds, its
        self-loop included, so that one linear map gives Σ_j e_ij. ``edges`` is [2, edges], ``owners`` [atoms] and
        ``sizes`` [n].
        """
        states = torch.stack([table(atoms[:, column]) for column, table in enumerate(self.atoms)]).sum(dim=0)
        for embed_bonds, convolve, norm in zip(self.bonds, self.convolutions, self.norms, strict=True):
            update = norm(convolve((states, states + embed_bonds(bonds.float())), edges))
            if self.residual or norm is not self.norms[-1]:
                update = update.relu()
            states = states + update if self.residual else update
        return mean_by_owner(states, owners, sizes)

    def adapt(self, published: dict[str, Tensor]) -> dict[str, Tensor]:
        """Rewrite weights in the layout of Mole-BERT and Hu et al. for this module."""
        weights = dict(published)
        for layer in range(len(self.convolutions)):
            weights.setdefault(f"convolutions.{layer}.eps", torch.zeros(1))
            tables = [f"gnns.{layer}.edge_embedding{number}.weight" for number in (1, 2)]
            if all(table in weights for table in tables):
                weights[f"bonds.{layer}.weight"] = torch.cat([weights.pop(table) for table in tables]).T
        for pattern, replacement in _MOLE_BERT_NAMES.items():
            weights = {re.sub(pattern, replacement, name): tensor for name, tensor in weights.items()}
        return weights
