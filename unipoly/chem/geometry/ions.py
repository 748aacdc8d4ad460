"""Place counter-ions, and any other unbonded part, beside the chain."""

import numpy as np
from rdkit import Chem

from unipoly.chem.geometry.assembly import frame
from unipoly.chem.geometry.contacts import Contacts, lowest
from unipoly.chem.geometry.soundness import squared_distances

DISTANCES = np.array([2.4, 3.0, 3.6, 4.2, 5.0, 6.0, 8.0])  # Å between the two charged atoms
DIRECTIONS = 40


def gather(mol: Chem.Mol, contacts: Contacts, positions: np.ndarray, parts: list[list[int]]) -> None:
    """Move each part after the first, in `positions` [atoms, 3], next to an opposite charge that is still unpaired."""
    unpaired = [atom.GetFormalCharge() for atom in mol.GetAtoms()]
    placed = list(parts[0])
    for part in parts[1:]:
        charge = sum(unpaired[atom] for atom in part)
        anchor = max(part, key=lambda atom: charge * unpaired[atom])
        site = min(placed, key=lambda atom: charge * unpaired[atom])
        poses = positions[site] + _poses(positions[part] - positions[anchor])
        energies = [contacts.energy(part, placed, _flat_distances(shell, positions[placed])) for shell in poses]
        positions[part] = poses.reshape(-1, len(part), 3)[lowest(np.concatenate(energies))]
        paired = np.sign(charge) * min(abs(charge), abs(unpaired[site]))
        unpaired[site] += paired
        unpaired[anchor] -= paired
        placed += part


def _flat_distances(poses: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    return squared_distances(poses, fixed).reshape(len(poses), -1)


def _poses(points: np.ndarray) -> np.ndarray:
    """Return a part [atoms, 3] at each distance and direction from the origin, its bulk outwards: [d, n, atoms, 3]."""
    centre = points.mean(axis=0)
    upright = points @ frame(centre).T if centre @ centre > 0.01 else points
    lifted = upright + DISTANCES[:, None, None] * np.array([0.0, 0.0, 1.0])
    return lifted[:, None] @ np.array([frame(direction) for direction in _sphere(DIRECTIONS)])


def _sphere(count: int) -> np.ndarray:
    """Return evenly spread unit vectors [count, 3]: a Fibonacci lattice.

    Point j has a height evenly spaced from -1 to 1, and is turned by j golden angles, π (3 - √5).
    """
    height = np.linspace(-1, 1, count)
    around = np.sqrt(1 - height**2) * np.exp(1j * np.pi * (3 - 5**0.5) * np.arange(count))
    return np.stack([around.real, around.imag, height], axis=1)
