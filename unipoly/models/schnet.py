"""The geometry encoder."""

from torch import Tensor, nn
from torch_geometric.nn.models.schnet import GaussianSmearing, InteractionBlock

from unipoly.models.config import ModelConfig
from unipoly.models.inputs import SCHNET_ELEMENTS
from unipoly.models.layers import mean_by_owner

_ENERGY_HEAD = ("lin1.", "lin2.", "atomref.", "initial_atomref", "atomic_mass")


class SchNet(nn.Module):
    """PyG's SchNet (Schütt et al., 2018) up to its atom states, with a mean readout.

    Each layer adds ``MLP(Σ_j (W h_j) ⊙ filter(d_ij))`` to h_i. The filter is a network over Gaussians of the distance,
    times ½ (1 + cos(π d / cutoff)). It sees only distances, so pose does not matter.
    """

    def __init__(
        self, config: ModelConfig, width: int, filters: int, layers: int, gaussians: int, cutoff: float, neighbours: int
    ) -> None:
        super().__init__()
        self.width = width
        self.embedding = nn.Embedding(SCHNET_ELEMENTS, width, padding_idx=0)
        self.distance_expansion = GaussianSmearing(0.0, cutoff, gaussians)
        self.interactions = nn.ModuleList(InteractionBlock(width, gaussians, filters, cutoff) for _ in range(layers))

    def forward(self, atoms: Tensor, edges: Tensor, distances: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
        """Return [n, width] from the arrays of ``GeometryInput.collate``.

        ``atoms`` [atoms] holds atomic numbers. ``edges`` is [2, edges], ``distances`` [edges] in Å, ``owners`` [atoms]
        and ``sizes`` [n].
        """
        states = self.embedding(atoms)
        expanded = self.distance_expansion(distances)
        expanded = expanded.masked_fill(expanded < 1e-12, 0.0)  # Denormal numbers slow a CPU's products many times.
        for interact in self.interactions:
            states = states + interact(states, edges, distances, expanded)
        return mean_by_owner(states, owners, sizes)

    def adapt(self, published: dict[str, Tensor]) -> dict[str, Tensor]:
        """Take the weights of a PyG ``SchNet``, less the head that turns atom states into an energy."""
        centres = self.distance_expansion.offset
        if not centres.allclose(published.get("distance_expansion.offset", centres).float()):
            raise RuntimeError("it was trained with another cutoff")
        return {name: tensor for name, tensor in published.items() if not name.startswith(_ENERGY_HEAD)}
