"""A quick estimate of non-bonded energy, for choosing where a rigid piece goes."""

import numpy as np

from unipoly.chem.geometry.forcefield import Parameters

SOFT_CORE = 1.0  # Å², added to squared distances: relaxation will ease a close contact.
BULK = 1.1  # Atoms count as a little larger, to leave room for the pieces still to come.
COULOMB = 150.0  # kcal Å / mol: screened, since a half-built molecule is not neutral.


class Contacts:
    """Soft 8-6 van der Waals and Coulomb energies, from a force field's radii, well depths and charges."""

    def __init__(self, parameters: Parameters, size: int) -> None:
        wells = np.array([parameters.van_der_waals(atom) for atom in range(size)])
        self.radii = BULK * wells[:, 0] / 2
        self.depths = np.sqrt(wells[:, 1])
        self.charges = np.array([parameters.charge(atom) for atom in range(size)])

    def energy(self, moving: list[int], fixed: list[int], squared: np.ndarray) -> np.ndarray:
        """Return the energy [poses] between two sets of atoms, from squared distances [poses, moving × fixed].

        Distances r are in Å. In kcal/mol, with s = r² + ``SOFT_CORE``, each pair adds

            ε (3 (R² / s)⁴ - 4 (R² / s)³) + COULOMB q_i q_j / √s

        R is ``BULK`` times the mean of the two atoms' well distances, and ε the geometric mean of their well depths.
        """
        new, old = np.array(moving)[:, None], np.array(fixed)
        inverse = 1 / (squared + SOFT_CORE)
        ratio = inverse * ((self.radii[new] + self.radii[old]) ** 2).ravel()
        steric = (ratio * ratio * ratio * (3 * ratio - 4)) @ (self.depths[new] * self.depths[old]).ravel()
        return steric + COULOMB * np.sqrt(inverse) @ (self.charges[new] * self.charges[old]).ravel()


def lowest(energies: np.ndarray) -> int:
    """Return the index of the best pose. Energies are rounded, so that numerical noise does not settle a tie."""
    return int(energies.round(2).argmin())
