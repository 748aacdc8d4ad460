"""Band edges and polarisability of the infinite chain from a Hückel model.

Each heavy atom has one orbital at energy -h, in units of the resonance integral |β|. A saturated atom takes part as a
filled pseudo-orbital (hyperconjugation). The Bloch Hamiltonian is H(k) = H₀ + t·exp(ik) + c.c., where t is the one
bond between cells. With a single such bond, every band has its extremes at k = 0 or π. Heteroatom parameters are
rounded textbook values; none was fitted to a polymer property.
"""

import numpy as np
from rdkit import Chem

from unipoly.chem.cell import Cells, Columns
from unipoly.chem.descriptors.bands import SIGMA_STAR as SIGMA_STAR
from unipoly.chem.descriptors.bands import solve_bands
from unipoly.chem.descriptors.bulk import PAULING, Contributions, by_element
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
FRONTIER_ELEMENTS = (("nitrogen", 7), ("oxygen", 8), ("sulfur", 16))

_PARAMETERS = by_element(lambda number: [table.get(number, OTHER) for table in (ONE_ELECTRON, LONE_PAIR, SATURATED)])


def huckel_descriptors(cells: Cells, atoms: Contributions) -> Columns:
    """Frontier levels, their character, delocalisation energy, π charges and the π response to a field.

    Energies are in |β|. Each filled band holds two electrons, and ⟨·⟩ is the mean over an even grid of k in (0, π).
    With c the orbitals, E their levels, n and ε an atom's electrons and orbital energy, and V the cell's volume in Å³:

        charge_a = n_a - 2 ⟨Σ_filled |c_a|²⟩
        binding = Σ_a n_a ε_a - 2 ⟨Σ_filled E⟩
        polarisability = log(1 + 200 ⟨Σ |J|² / ΔE³⟩ / V)
        oscillator strength = ⟨Σ |J|² / ΔE⟩ / V

    The last two are sums over states, from each filled to each empty band. J is the element of the current along or
    across the chain, with lengths in bonds, and ΔE is the excitation energy plus ``DAMPING``.

    A band edge's density is the mean of |c_a|² over the states on its side of the gap, each counting exp(-distance from
    the edge / ``EDGE_WIDTH``). ``spread`` is its participation ratio, 1 / (atoms × Σ density²): 1 for a state that
    covers the cell evenly.
    """
    total, volume = cells.atoms.sum, cells.atoms.sum(atoms.volume)
    energies, couplings, electrons = huckel_parameters(cells, atoms)
    bands = solve_bands(cells, energies, couplings, np.ceil(total(electrons) / 2).astype(int))
    gap = np.maximum(bands.lumo - bands.homo, 0.0)
    charges = electrons - 2 * bands.occupation
    binding = total(electrons * energies) - 2 * bands.energy
    values = {
        "huckel_homo": bands.homo,
        "huckel_lumo": bands.lumo,
        "huckel_gap": gap,
        "huckel_inverse_gap": 1 / (gap + 0.5),
        "pi_binding_per_heavy_atom": binding / cells.size,
        "pi_binding_per_electron": binding / np.maximum(total(electrons == 1), 1),
        "pi_charge_spread": np.sqrt(cells.atoms.mean(charges**2)),
        "lowest_pi_charge": cells.atoms.min(charges),
        "highest_pi_charge": cells.atoms.max(charges),
    }
    for name, density, states in zip(("homo", "lumo"), bands.densities, bands.states, strict=True):
        values |= {f"{name}_on_{atom}": total(density * (cells.numbers == each)) for atom, each in FRONTIER_ELEMENTS}
        values |= {
            f"{name}_on_backbone": total(density * cells.backbone),
            f"{name}_on_aromatic": total(density * cells.aromatic),
            f"{name}_site_charge": total(density * atoms.charge),
            f"{name}_spread": total(density) / np.maximum(cells.size * total(density**2), 1e-9),
            f"{name}_states": np.sqrt(states / cells.size),
        }
    for name, response, strength in zip(("along", "across"), bands.responses, bands.strengths, strict=True):
        values[f"pi_polarisability_{name}"] = np.log1p(200 * response / volume)
        values[f"pi_oscillator_strength_{name}"] = strength / volume
    return values


def huckel_parameters(cells: Cells, atoms: Contributions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give orbital energies [atoms], couplings [bonds] and the electrons [atoms] that each atom brings.

    In |β|, an orbital lies at -h, lowered by ``INDUCTION`` times its neighbours' pull. A coupling is minus the product
    of its atoms' factors and its bond order's, times ``ORTHO_TWIST`` for each ortho substituent of a single bond.
    """
    neighbours = cells.degree + cells.hydrogens
    unsaturated = cells.network.of_atoms(Chem.Atom.GetTotalValence, int)[cells.network.own] > neighbours
    hypervalent = (neighbours >= 4) | ((neighbours == 3) & (cells.numbers == 16))
    beside_hypervalent = cells.bond_sum((cells.order == 2) & hypervalent[cells.pairs].any(axis=0)) > 0
    electrons = np.where(unsaturated & ~hypervalent & ~beside_hypervalent, 1, 2)
    depth, factor = _PARAMETERS[cells.numbers, np.where(electrons == 1, 0, 1 + (neighbours >= 4))].T
    pull = atoms.electronegativity - PAULING[6] + 2.0 * (hypervalent & unsaturated)
    couplings = -factor[cells.pairs].prod(axis=0) * np.interp(cells.order, *BOND_FACTORS)
    couplings *= np.where(cells.order == 1, ORTHO_TWIST ** ortho_substituents(cells), 1.0)
    return -depth - INDUCTION * cells.neighbour_sum(pull), couplings, electrons
