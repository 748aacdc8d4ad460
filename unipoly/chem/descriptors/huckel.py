"""Band edges and polarisability of the infinite chain from a Hückel model.

Each heavy atom has one orbital at energy -h, in units of the resonance integral |β|. A saturated atom takes part as a
filled pseudo-orbital (hyperconjugation). The Bloch Hamiltonian is H(k) = H₀ + t·exp(ik) + c.c., where t is the one
bond between cells. With a single such bond, every band has its extremes at k = 0 or π. Heteroatom parameters are
rounded textbook values; none was fitted to a polymer property.
"""

import numpy as np

from unipoly.chem.cell import Cell, mean
from unipoly.chem.descriptors.bulk import PAULING, Contributions
from unipoly.chem.descriptors.shape import ortho_substituents

# Atomic number -> (h, coupling factor), for an atom that gives one electron, and for one that gives a lone pair.
ONE_ELECTRON = {6: (0.0, 1.0), 7: (0.5, 1.0), 8: (1.0, 1.0), 14: (0.0, 0.75), 15: (0.2, 0.77), 16: (0.45, 0.75)}
LONE_PAIR = {7: (1.4, 0.9), 8: (2.1, 0.7), 9: (2.7, 0.55), 15: (0.75, 0.76), 16: (1.1, 0.7), 17: (1.7, 0.5)}
LONE_PAIR |= {34: (1.0, 0.6), 35: (1.5, 0.4), 53: (1.2, 0.35)}
SATURATED = {6: (2.4, 0.6), 14: (1.7, 0.55), 32: (1.6, 0.55), 50: (1.5, 0.55)}
OTHER = (2.4, 0.4)
BOND_FACTORS = ((1.0, 1.5, 2.0, 3.0), (0.88, 1.0, 1.1, 1.25))  # Bond alternation: coupling against bond order.
ORTHO_TWIST = 0.85  # What each ortho substituent leaves of the coupling across a single bond.
INDUCTION = 0.12  # Shift of h for each unit of electronegativity that the neighbours have above carbon.
SIGMA_STAR = 2.2  # The lowest empty level of a saturated chain.
SAMPLED_BONDS = 24  # The k grid is that of a ring with at least twice this many backbone bonds.
EDGE_WIDTH = 0.1
FRONTIER_ELEMENTS = (("nitrogen", 7), ("oxygen", 8), ("sulfur", 16))
DAMPING = 0.2  # Added to excitation energies, to keep the response of a gapless chain finite.


def huckel_descriptors(cell: Cell, atoms: Contributions) -> dict[str, float]:
    """Frontier levels, their character, delocalisation energy, π charges and the π response to a field.

    Energies are in |β|. Each filled band holds two electrons, and ⟨·⟩ is the mean over an even grid of k in (0, π).
    With c the orbitals, E their levels, n and ε an atom's electrons and orbital energy, and V the cell's volume in Å³:

        charge_a = n_a - 2 ⟨Σ_filled |c_a|²⟩
        binding = Σ_a n_a ε_a - 2 ⟨Σ_filled E⟩
        polarisability = log(1 + 200 ⟨Σ |J|² / ΔE³⟩ / V)
        oscillator strength = ⟨Σ |J|² / ΔE⟩ / V

    The last two are sums over states, from each filled to each empty band. J is the element of the current along or
    across the chain, with lengths in bonds, and ΔE is the excitation energy plus ``DAMPING``.
    """
    energies, couplings, electrons = huckel_parameters(cell, atoms)
    filled = int(np.ceil(electrons.sum() / 2))
    edges = np.linalg.eigvalsh(_bloch(cell, couplings, np.array([0, np.pi])).real + np.diag(energies))
    values = _band_edges(edges, filled)

    points = -(-SAMPLED_BONDS // cell.length) if cell.linear else 1
    waves = (np.arange(points) + 0.5) * np.pi / points
    hopping = _bloch(cell, couplings, waves)
    levels, orbitals = np.linalg.eigh(hopping + np.diag(energies))
    weights = np.abs(orbitals) ** 2  # [k, atom, band]
    charges = electrons - 2 * weights[:, :, :filled].sum(axis=2).mean(axis=0)
    binding = electrons @ energies - 2 * levels[:, :filled].sum() / points
    values |= {
        "pi_binding_per_heavy_atom": binding / cell.size,
        "pi_binding_per_electron": binding / max((electrons == 1).sum(), 1),
        "pi_charge_spread": np.sqrt(mean(charges**2)),
        "lowest_pi_charge": charges.min(),
        "highest_pi_charge": charges.max(),
    }
    values |= _frontier("homo", cell, atoms, -levels[:, :filled], weights[:, :, :filled])
    values |= _frontier("lumo", cell, atoms, levels[:, filled:], weights[:, :, filled:])

    excitations = levels[:, None, filled:] - levels[:, :filled, None] + DAMPING
    for name, steps in _bond_steps(cell).items():
        current = _bloch(cell, 1j * couplings * steps, waves)
        strengths = np.abs(orbitals[:, :, :filled].conj().transpose(0, 2, 1) @ current @ orbitals[:, :, filled:]) ** 2
        response = (strengths / excitations**3).sum() / points / atoms.volume.sum()
        values[f"pi_polarisability_{name}"] = np.log1p(200 * response)
        values[f"pi_oscillator_strength_{name}"] = (strengths / excitations).sum() / points / atoms.volume.sum()
    return values


def huckel_parameters(cell: Cell, atoms: Contributions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give orbital energies [atoms], couplings [bonds] and the electrons [atoms] that each atom brings.

    In |β|, an orbital lies at -h, lowered by ``INDUCTION`` times its neighbours' pull. A coupling is minus the product
    of its atoms' factors and its bond order's, times ``ORTHO_TWIST`` for each ortho substituent of a single bond.
    """
    neighbours = cell.degree + cell.hydrogens
    unsaturated = np.array([atom.GetTotalValence() for atom in cell.atoms]) > neighbours
    hypervalent = (neighbours >= 4) | ((neighbours == 3) & (cell.numbers == 16))
    beside_hypervalent = cell.bond_sum((cell.order == 2) & hypervalent[cell.pairs].any(axis=1)) > 0
    electrons = np.where(unsaturated & ~hypervalent & ~beside_hypervalent, 1, 2)
    tables = [
        ONE_ELECTRON if count == 1 else SATURATED if full else LONE_PAIR
        for count, full in zip(electrons, neighbours >= 4, strict=True)
    ]
    pairs = zip(tables, cell.numbers.tolist(), strict=True)
    depth, factor = np.array([table.get(number, OTHER) for table, number in pairs]).T
    pull = atoms.electronegativity - PAULING[6] + 2.0 * (hypervalent & unsaturated)
    couplings = -factor[cell.pairs].prod(axis=1) * np.interp(cell.order, *BOND_FACTORS)
    couplings *= np.where(cell.order == 1, ORTHO_TWIST ** ortho_substituents(cell), 1.0)
    return -depth - INDUCTION * cell.neighbour_sum(pull), couplings, electrons


def _bloch(cell: Cell, elements: np.ndarray, waves: np.ndarray) -> np.ndarray:
    """Build the Hermitian matrices [k, atoms, atoms] that have ``elements`` [bonds] along the bonds."""
    phased = np.tile(elements.astype(complex), (len(waves), 1))
    if cell.linear:
        phased[:, -1] *= np.exp(1j * waves)
    matrices = np.zeros((len(waves), cell.size, cell.size), dtype=complex)
    np.add.at(matrices, (np.arange(len(waves))[:, None], cell.pairs[:, 0], cell.pairs[:, 1]), phased)
    return matrices + matrices.conj().transpose(0, 2, 1)


def _bond_steps(cell: Cell) -> dict[str, np.ndarray]:
    """How far each bond leads along the chain and away from it: [bonds] each, in bonds."""
    along = np.diff(cell.along[cell.pairs]).ravel()
    if cell.linear:
        along[-1] = 1.0
    return {"along": along, "across": np.diff(cell.across[cell.pairs]).ravel()}


def _band_edges(levels: np.ndarray, filled: int) -> dict[str, float]:
    """HOMO, LUMO and gap in |β|, from ``levels`` [k, bands]. The LUMO is never above ``SIGMA_STAR``."""
    homo = levels[:, :filled].max()
    lumo = levels[:, filled:].min(initial=SIGMA_STAR)
    gap = max(lumo - homo, 0.0)
    return {"huckel_homo": homo, "huckel_lumo": lumo, "huckel_gap": gap, "huckel_inverse_gap": 1 / (gap + 0.5)}


def _frontier(name: str, cell: Cell, atoms: Contributions, depths: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """Describe the states near a band edge. ``depths`` [k, bands] grow away from the gap.

    ``weights`` [k, atoms, bands] are |c|². The density [atoms] is their mean over states, each counting
    exp(-distance from the edge / ``EDGE_WIDTH``). ``spread`` is its participation ratio, 1 / (atoms × Σ density²): 1
    for a state that covers the cell evenly.
    """
    edge = depths.min(initial=SIGMA_STAR + 2)
    nearness = np.exp((edge - depths) / EDGE_WIDTH)
    density = np.einsum("kab,kb->a", weights, nearness) / max(nearness.sum(), 1.0)
    values = {f"{name}_on_{element}": density[cell.numbers == number].sum() for element, number in FRONTIER_ELEMENTS}
    return values | {
        f"{name}_on_backbone": density[cell.backbone].sum(),
        f"{name}_on_aromatic": density[cell.aromatic].sum(),
        f"{name}_site_charge": density @ atoms.charge,
        f"{name}_spread": density.sum() / max(cell.size * (density**2).sum(), 1e-9),
        f"{name}_states": np.exp(-depths / 0.4).sum() ** 0.5 / (len(depths) * cell.size) ** 0.5,
    }
