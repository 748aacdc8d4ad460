"""Columns that tell a mixture from a homopolymer with the same mean descriptors, and one kind from another.

Saved heads ask for them by name, so a name keeps its meaning for good.
"""

import numpy as np

from unipoly.chem.statement import KINDS
from unipoly.heads.features.composition.arrangement import arrangements
from unipoly.heads.features.composition.shares import share_matrix, units_of
from unipoly.heads.features.composition.units import unit_descriptors
from unipoly.records import Descriptors

# How units differ in polarity, bonding, size, stiffness and frontier levels.
CONTRASTED = (
    "logp_per_volume",
    "polar_area_per_volume",
    "squared_bond_dipole_per_volume",
    "donors_per_volume",
    "acceptors_per_volume",
    "charged_fraction",
    "fluorine_fraction",
    "aromatic_fraction",
    "mass_per_volume",
    "log_cross_section",
    "rotatable_per_heavy_atom",
    "backbone_rotor_branching",
    "huckel_homo",
    "huckel_lumo",
)
NAMES = (
    *(f"is_{kind}" for kind in KINDS),
    "junction_share",
    "unit_diversity",
    *(f"variance_of_{name}" for name in CONTRASTED),
)


def composition_columns(smiles: np.ndarray) -> Descriptors:
    """The columns [polymers, names] of polymers given by their keys.

    With mass fractions w, the diversity is 1 - Σwᵢ², and the variance of a unit descriptor d is Σwᵢdᵢ² - (Σwᵢdᵢ)². For
    a homopolymer both are zero, as is the share of junctions.
    """
    polymers = arrangements(smiles)
    values = np.zeros((len(polymers), len(NAMES)), np.float32)
    values[np.arange(len(polymers)), [KINDS.index(polymer.kind) for polymer in polymers]] = 1
    rows = [row for row, polymer in enumerate(polymers) if len(polymer.units) > 1]
    mixed = [polymers[row] for row in rows]
    units = units_of(mixed)
    shares, described = share_matrix(mixed, units), unit_descriptors(units).select(CONTRASTED).astype(float)
    variances = (shares @ described**2 - (shares @ described) ** 2).round(12).clip(min=0)
    junctions = [polymer.junction_share for polymer in mixed]
    values[rows, len(KINDS) :] = np.c_[junctions, 1 - (shares**2).sum(axis=1), variances]
    return Descriptors(NAMES, values)
