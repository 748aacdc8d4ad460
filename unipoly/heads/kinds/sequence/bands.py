"""Band edges of chains in which two units alternate, as functions of the Hückel parameters.

An edge is the soft extreme, T·log Σ exp(±E/T), of the filled or empty levels E at k = 0 and π. By the Hellmann-Feynman
theorem its derivative by an orbital's energy is the edge's density c² on that atom, and that by a coupling is its bond
order 2cᵢcⱼ. So between diagonalisations an edge is one sparse product. Energies are in |β|.
"""

from dataclasses import dataclass

import numpy as np

from unipoly.chem.descriptors.huckel import SIGMA_STAR
from unipoly.heads.kinds.sequence.tape import Node, Sums

SOFTNESS = 0.1  # T
CENTRES = (-0.4, 0.3)  # The usual HOMO and LUMO of a conjugated chain, from which edges are measured.


@dataclass(frozen=True)
class Ring:
    """One cell of a chain, closed on itself by its last bond."""

    atoms: np.ndarray  # int [atoms]: positions among all energies
    bonds: np.ndarray  # int [bonds]: positions among all couplings
    pairs: np.ndarray  # int [bonds, 2]: positions among ``atoms``
    filled: int  # Levels.


@dataclass(frozen=True)
class Edge:
    """The HOMO or the LUMO of each chain, to first order about the parameters at which it was found."""

    densities: Sums  # [chains, atoms]
    orders: Sums  # [chains, bonds]
    offsets: np.ndarray  # float32 [chains, 1]

    def __call__(self, energies: Node, couplings: Node) -> Node:
        """The edges [chains, 1], for ``energies`` [atoms, 1] and ``couplings`` [bonds, 1]."""
        return self.densities @ energies + self.orders @ couplings + self.offsets


def band_edges(rings: list[Ring], energies: np.ndarray, couplings: np.ndarray) -> list[Edge]:
    """The HOMO and the LUMO about ``energies`` [atoms] and ``couplings`` [bonds]."""
    solved = zip(*(_solve(ring, energies[ring.atoms], couplings[ring.bonds]) for ring in rings), strict=True)
    levels, densities, orders = (np.vstack(each) for each in solved)
    atoms, bonds = _entries([ring.atoms for ring in rings]), _entries([ring.bonds for ring in rings])
    edges = []
    for side, centre in enumerate(CENTRES):
        by_atom = Sums(*atoms, densities[:, side], (len(rings), len(energies)))
        by_bond = Sums(*bonds, orders[:, side], (len(rings), len(couplings)))
        offsets = levels[:, side] - centre - by_atom.matrix @ energies - by_bond.matrix @ couplings
        edges.append(Edge(by_atom, by_bond, offsets.astype(np.float32)[:, None]))
    return edges


def _entries(columns: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.repeat(np.arange(len(columns)), [len(each) for each in columns]), np.concatenate(columns)


def _solve(ring: Ring, energies: np.ndarray, couplings: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Both edges [2], with their densities [atoms, 2] and bond orders [bonds, 2]."""
    size, (first, second) = len(energies), ring.pairs.T
    matrices = np.zeros((2, size, size))
    matrices[:, first[:-1], second[:-1]] = couplings[:-1]
    matrices[:, first[-1], second[-1]] += couplings[-1], -couplings[-1]
    levels, orbitals = np.linalg.eigh(matrices + matrices.transpose(0, 2, 1) + np.diag(energies))
    filled, empty = levels[:, : ring.filled], levels[:, ring.filled :]
    homo, lumo = filled.max(), empty.min(initial=SIGMA_STAR)
    weights = np.zeros((2, size, 2))
    weights[:, : ring.filled, 0] = np.exp((filled - homo) / SOFTNESS)
    weights[:, ring.filled :, 1] = np.exp((lumo - empty) / SOFTNESS)
    totals = weights.sum(axis=(0, 1))
    totals[1] += np.exp((lumo - SIGMA_STAR) / SOFTNESS)
    weights /= totals
    overlaps = orbitals[:, first] * orbitals[:, second]
    overlaps[1, -1] *= -1
    edges = np.array([homo, lumo]) + np.log(totals) * (SOFTNESS, -SOFTNESS)
    return edges, (orbitals**2 @ weights).sum(axis=0), 2 * (overlaps @ weights).sum(axis=0)
