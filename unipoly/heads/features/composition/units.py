"""What heads read of one repeat unit: its descriptors, and its atoms and bonds."""

from dataclasses import dataclass

import numpy as np
from rdkit import Chem

from unipoly.chem.cell import Cells
from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.bulk import PAULING, Contributions, atom_contributions
from unipoly.chem.descriptors.huckel import huckel_parameters
from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES
from unipoly.chem.parsing import strip_labels
from unipoly.chem.sequences import link
from unipoly.featurise.features import features_of
from unipoly.heads.features.composition.once import once_each
from unipoly.records import Descriptors

MOST_UNITS = 20_000


@dataclass(frozen=True)
class UnitGraph:
    """A monomeric unit with its Hückel model, in |β|. The last bond is the one that leads on to the next unit."""

    atoms: np.ndarray  # float32 [atoms, features]
    energies: np.ndarray  # float [atoms]
    electrons: int
    pairs: np.ndarray  # int [bonds, 2]: the last is the atom at which the chain leaves, and that at which it enters
    bonds: np.ndarray  # float [bonds, 2]: the order less one, and whether it is in a ring
    couplings: np.ndarray  # float [bonds]: the last is zero for a ladder or branched unit
    length: int  # Backbone bonds.


def unit_descriptors(units: list[str]) -> Descriptors:
    """The descriptors [units, names] of each unit's homopolymer."""
    values = np.array([each.descriptors.values for each in features_of(units)], np.float32)
    return Descriptors(DESCRIPTOR_NAMES, values.reshape(-1, len(DESCRIPTOR_NAMES)))


@once_each(MOST_UNITS)
def unit_graphs(smiles: str) -> UnitGraph:
    """The graph of each canonical unit, cut and turned as it enters a copolymer."""
    monomeric = link(smiles)
    order = sorted(range(monomeric.mol.GetNumAtoms()), key=lambda atom: atom != monomeric.ends[0])
    cell = Cells([Chain(strip_labels(Chem.MolToSmiles(Chem.RenumberAtoms(monomeric.mol, order), canonical=False)))])
    contributions = atom_contributions(cell)
    energies, couplings, electrons = huckel_parameters(cell, contributions)
    linear, length = bool(cell.linear[0]), int(cell.length[0])
    pairs, bonds = cell.pairs.T, np.c_[cell.order - 1, cell.ring_bond]
    if not linear:
        pairs, bonds, couplings = np.r_[pairs, [[0, 0]]], np.r_[bonds, [[0, 0]]], np.r_[couplings, 0]
    alone = np.diag(energies)
    alone[tuple(pairs[:-1].T)] = alone[tuple(pairs[:-1].T[::-1])] = couplings[:-1]
    filled = np.linalg.eigh(alone)[1][:, : (electrons.sum() + 1) // 2]
    ends = np.bincount(pairs[-1], minlength=len(energies)) * linear
    columns = [*_atom_columns(cell, contributions), ends, electrons == 1, 3 * (electrons - 2 * (filled**2).sum(axis=1))]
    return UnitGraph(np.array(columns, np.float32).T, energies, electrons.sum(), pairs, bonds, couplings, length)


def _atom_columns(cell: Cells, contributions: Contributions) -> list[np.ndarray]:
    """Features [atoms] of about unit size. Saved networks read them by position, so they never change."""
    network = cell.network
    smallest_ring = network.smallest_ring[network.own]
    return [
        *(cell.numbers == number for number in (6, 7, 8, 9, 14, 15, 16, 17, 35, 53)),
        *(cell.degree == count for count in (1, 2, 3, 4)),
        *(cell.hydrogens == count for count in (1, 2, 3)),
        *(smallest_ring == size for size in (5, 6)),
        *(cell.bond_sum(cell.order == order) for order in (2, 3)),
        np.bincount(network.ring_members, minlength=len(network.own))[network.own] > 1,
        cell.formal_charges,
        cell.aromatic,
        contributions.electronegativity - PAULING[6],
        contributions.period - 2,
        3 * contributions.charge,
    ]
