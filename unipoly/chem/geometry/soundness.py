"""What a relaxed geometry must satisfy before it is kept."""

import numpy as np
from rdkit import Chem

from unipoly.chem.geometry.forcefield import Parameters, place
from unipoly.chem.geometry.relax import Relaxed
from unipoly.chem.geometry.topology import Topology
from unipoly.chem.splice import CIS, TETRAHEDRAL, TRANS

MAX_FORCE = 40.0  # kcal/mol/Å. More means that the minimiser is stuck.
MAX_STRETCH = 0.2  # Å from the rest length. A bond threaded through a ring is longer.
CLOSEST_CONTACT = 1.2  # Å between any two atoms that share no bond
CLOSEST_HEAVY_CONTACT = 1.7


def is_sound(parameters: Parameters, topology: Topology, relaxed: Relaxed) -> bool:
    """Say whether the geometry is near a minimum, with whole bonds and no overlapping atoms."""
    if not relaxed.force < MAX_FORCE:  # Also false for NaN
        return False
    distances = np.sqrt(squared_distances(relaxed.positions, relaxed.positions).clip(0))
    first, second = topology.bonds.T
    rest = [parameters.bond_length(*bond) for bond in topology.bonds.tolist()]
    if (np.abs(distances[first, second] - rest) > MAX_STRETCH).any():
        return False
    distances[first, second] = distances[second, first] = np.inf
    np.fill_diagonal(distances, np.inf)
    heavy = topology.numbers > 1
    return bool((distances > np.where(heavy[:, None] & heavy, CLOSEST_HEAVY_CONTACT, CLOSEST_CONTACT)).all())


def squared_distances(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Return the squared distances [..., n, m] between points [..., n, 3] and points [m, 3]."""
    return (these**2).sum(axis=-1)[..., None] + (those**2).sum(axis=-1) - 2 * these @ those.T


def keeps_stereo(mol: Chem.Mol, positions: np.ndarray) -> bool:
    """Say whether the positions have every configuration that the molecule states."""
    double_bonds = (bond for bond in mol.GetBonds() if bond.GetStereo() in CIS + TRANS)
    if any(_is_cis(bond, positions) != (bond.GetStereo() in CIS) for bond in double_bonds):
        return False
    seen = Chem.Mol(mol)
    place(seen, positions)
    Chem.AssignAtomChiralTagsFromStructure(seen)
    for stated, found in zip(mol.GetAtoms(), seen.GetAtoms(), strict=True):
        if stated.GetChiralTag() not in TETRAHEDRAL:
            found.SetChiralTag(stated.GetChiralTag())
    # Whole molecules are compared, since inverting both centres of a symmetric ring changes nothing.
    return Chem.MolToSmiles(seen) == Chem.MolToSmiles(mol)


def _is_cis(bond: Chem.Bond, positions: np.ndarray) -> bool:
    """Say whether a double bond's two reference atoms lie on the same side of it."""
    before, after = positions[list(bond.GetStereoAtoms())]
    begin, end = positions[[bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()]]
    return bool(np.cross(end - begin, before - begin) @ np.cross(end - begin, after - end) > 0)
