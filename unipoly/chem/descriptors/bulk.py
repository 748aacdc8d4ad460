"""Composition, packing, polarity and topological indices: sums of atomic contributions, made intensive."""

from dataclasses import dataclass

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors, rdPartialCharges

from unipoly.chem.cell import HORIZON, REACH, Cell, mean

TABLE = Chem.GetPeriodicTable()
ELEMENTS = {"carbon": 6, "nitrogen": 7, "oxygen": 8, "fluorine": 9, "silicon": 14, "phosphorus": 15, "sulfur": 16}
ELEMENTS |= {"chlorine": 17, "bromine": 35, "iodine": 53}
BONDI_RADII = {1: 1.2, 6: 1.7, 7: 1.55, 8: 1.52, 9: 1.47, 14: 2.1, 15: 1.8, 16: 1.8, 17: 1.75, 35: 1.85, 53: 1.98}
PAULING = {1: 2.2, 5: 2.04, 6: 2.55, 7: 3.04, 8: 3.44, 9: 3.98, 14: 1.9, 15: 2.19, 16: 2.58, 17: 3.16, 34: 2.55}
PAULING |= {35: 2.96, 53: 2.66}
METAL_ELECTRONEGATIVITY = 1.8
BOND_OVERLAP = 5.92  # Å³ that two bonded spheres share (Zhao, Abraham and Zissimos, 2003).
AROMATIC_SHRINKAGE = 2.45  # Å³ for each atom of an aromatic ring, from the same scheme.
CHARGE_BINS = (-0.35, -0.25, -0.15, -0.05, 0.0, 0.05, 0.1, 0.2)
LOGP_BINS = (-0.4, -0.2, 0.0, 0.1, 0.15, 0.25, 0.4)
STATE_BINS = (-0.4, 0.3, 0.7, 1.2, 1.6, 2.0, 4.7, 9.2)
LAGS = (1, 2, 3, 4, 6)


@dataclass(frozen=True)
class Contributions:
    """What each heavy atom adds, together with its hydrogens. All are float [atoms]."""

    mass: np.ndarray
    volume: np.ndarray
    area: np.ndarray
    polar_area: np.ndarray
    logp: np.ndarray
    refraction: np.ndarray
    charge: np.ndarray  # Of the heavy atom alone.
    hydrogen_charge: np.ndarray
    electronegativity: np.ndarray
    valence_electrons: np.ndarray  # Of the heavy atom alone.
    period: np.ndarray


def atom_contributions(cell: Cell) -> Contributions:
    """Compute Crippen, Labute, Ertl and Gasteiger terms on the segment, and keep those of the cell.

    Mass is in g/mol, volume in Å³ (see ``_volumes``), areas in Å², refraction in cm³/mol and charges in e. logP and
    refraction follow Wildman and Crippen (1999), with one value for a hydrogen on carbon and one for any other. Area
    follows Labute (2000), polar area Ertl, Rohde and Selzer (2000), and charges Gasteiger and Marsili (1980). The
    charges take ``REACH - 1`` iterations, so that the segment's ends do not reach the cell.
    """
    middle = slice(cell.middle.start, cell.middle.stop)
    numbers = cell.numbers.tolist()
    crippen = np.array(rdMolDescriptors._CalcCrippenContribs(cell.segment)[middle])
    rdPartialCharges.ComputeGasteigerCharges(cell.segment, nIter=REACH - 1)
    charges = [(atom.GetDoubleProp("_GasteigerCharge"), atom.GetDoubleProp("_GasteigerHCharge")) for atom in cell.atoms]
    charge, hydrogen_charge = np.clip(np.nan_to_num(charges), -1, 1).T  # NaN near elements without parameters.
    on_carbon = cell.numbers == 6
    return Contributions(
        mass=np.array([atom.GetMass() for atom in cell.atoms]) + 1.008 * cell.hydrogens,
        volume=_volumes(cell),
        area=np.array(list(rdMolDescriptors._CalcLabuteASAContribs(cell.segment)[0])[middle]),
        polar_area=np.array(rdMolDescriptors._CalcTPSAContribs(cell.segment)[middle]),
        logp=crippen[:, 0] + np.where(on_carbon, 0.123, -0.03) * cell.hydrogens,
        refraction=crippen[:, 1] + np.where(on_carbon, 1.057, 1.1) * cell.hydrogens,
        charge=charge,
        hydrogen_charge=hydrogen_charge,
        electronegativity=np.array([PAULING.get(number, METAL_ELECTRONEGATIVITY) for number in numbers]),
        valence_electrons=np.array([TABLE.GetNOuterElecs(number) for number in numbers], dtype=float),
        period=np.array([TABLE.GetRow(number) for number in numbers], dtype=float),
    )


def composition_descriptors(cell: Cell, atoms: Contributions) -> dict[str, float]:
    """Elements and bonds, per heavy atom and (as energies per atom need) per atom with hydrogens counted."""
    everything = cell.size + cell.hydrogens.sum()
    values = {f"{name}_fraction": mean(cell.numbers == number) for name, number in ELEMENTS.items()}
    values["other_element_fraction"] = 1 - sum(values.values())
    for name in ("carbon", "nitrogen", "oxygen", "fluorine", "sulfur"):
        values[f"{name}_of_all_atoms"] = (cell.numbers == ELEMENTS[name]).sum() / everything
    for name, order in {"single": 1, "aromatic": 1.5, "double": 2, "triple": 3}.items():
        values[f"{name}_bonds_per_atom"] = (cell.order == order).sum() / everything
    formal_charges = np.array([atom.GetFormalCharge() for atom in cell.atoms])
    return values | {
        "hydrogens_per_heavy_atom": mean(cell.hydrogens),
        "hydrogen_of_all_atoms": cell.hydrogens.sum() / everything,
        "bond_order_per_atom": (cell.order.sum() + cell.hydrogens.sum()) / everything,
        "mean_atomic_mass": atoms.mass.sum() / everything,
        "atoms_per_mass": everything / atoms.mass.sum(),
        "aromatic_fraction": mean(cell.aromatic),
        "sp3_carbon_fraction": mean((cell.numbers == 6) & (cell.degree + cell.hydrogens == 4)),
        "charged_fraction": mean(formal_charges != 0),
        "net_charge": mean(formal_charges),
        "mean_electronegativity": mean(atoms.electronegativity),
        "electronegativity_spread": atoms.electronegativity.std(),
        "highest_period": atoms.period.max(),
    }


def packing_descriptors(cell: Cell, atoms: Contributions) -> dict[str, float]:
    """Amounts per van der Waals volume, which density, refraction (Lorentz-Lorenz) and cohesion follow.

    ``X_per_volume`` is Σ X / Σ V over the cell, with V in Å³. Donors are hydrogens on N or O; acceptors are N and O
    with at most two neighbours. A bond's dipole is the difference of its atoms' partial charges, in e, and its ionicity
    the squared difference of their Pauling electronegativities. The cross-section is V for each backbone bond.
    """
    volume = atoms.volume.sum()
    polar = np.isin(cell.numbers, (7, 8))
    donors = (cell.hydrogens * polar).sum()
    acceptors = (polar & (cell.degree + cell.hydrogens <= 2)).sum()
    bond_dipoles = np.diff(atoms.charge[cell.pairs]).ravel()
    amounts = {
        "mass": atoms.mass.sum(),
        "refraction": atoms.refraction.sum(),
        "area": atoms.area.sum(),
        "polar_area": atoms.polar_area.sum(),
        "logp": atoms.logp.sum(),
        "valence_electrons": atoms.valence_electrons.sum() + cell.hydrogens.sum(),
        "donors": donors,
        "acceptors": acceptors,
        "squared_charge": (atoms.charge**2).sum(),
        "squared_bond_dipole": (bond_dipoles**2).sum(),
        "bond_ionicity": (np.diff(atoms.electronegativity[cell.pairs]) ** 2).sum(),
    }
    values = {f"{name}_per_volume": amount / volume for name, amount in amounts.items()}
    values |= {f"{name}_per_heavy_atom": amounts[name] / cell.size for name in ("mass", "refraction", "logp")}
    return values | {
        "volume_per_heavy_atom": volume / cell.size,
        "specific_refraction": amounts["refraction"] / amounts["mass"],
        "hydrogen_bonds_per_volume": min(donors, acceptors) / volume,
        "mass_per_backbone_bond": amounts["mass"] / cell.length,
        "log_cross_section": np.log(volume / cell.length),
        "side_mass_fraction": atoms.mass[~cell.backbone].sum() / amounts["mass"],
        "backbone_polar_area": mean(atoms.polar_area[cell.backbone]),
        "side_polar_area": mean(atoms.polar_area[~cell.backbone]),
        "backbone_logp": mean(atoms.logp[cell.backbone]),
        "side_logp": mean(atoms.logp[~cell.backbone]),
        "backbone_refraction": mean(atoms.refraction[cell.backbone]),
        "lowest_charge": atoms.charge.min(),
        "highest_charge": atoms.charge.max(),
        "mean_absolute_charge": mean(np.abs(atoms.charge)),
        "mean_backbone_charge": mean(atoms.charge[cell.backbone]),
        "mean_hydrogen_charge": atoms.hydrogen_charge.sum() / max(cell.hydrogens.sum(), 1),
        "highest_hydrogen_charge": (atoms.hydrogen_charge / np.maximum(cell.hydrogens, 1)).max(),
        "largest_bond_dipole": np.abs(bond_dipoles).max(initial=0),
    }


def index_descriptors(cell: Cell, atoms: Contributions) -> dict[str, float]:
    """Kier-Hall connectivity and electrotopological indices, binned surface areas and autocorrelations.

    With Z an atom's number, Zv its valence electrons, h its hydrogens, N its period and δ its heavy neighbours:

        chi_m = Σ over paths of m bonds of Π δ^(-1/2), per heavy atom (Kier and Hall, 1986)
        valence_chi_m: the same with (Zv - h) / (Z - Zv - 1) for δ
        I = ((2 / N)² (Zv - h) + 1) / δ
        estate_i = I_i + Σ_j (I_i - I_j) / (d_ij + 1)², over atoms within ``HORIZON`` bonds (Kier and Hall, 1990)

    ``X_area_k`` is the share of the surface whose atoms have X in bin k (after Labute, 2000).
    """
    simple = np.maximum(cell.degree, 1)
    free_electrons = np.maximum(atoms.valence_electrons - cell.hydrogens, 1)
    valence = free_electrons / np.maximum(cell.numbers - atoms.valence_electrons - 1, 1)
    values = {}
    for name, delta in {"chi": simple, "valence_chi": valence}.items():
        weights = delta**-0.5
        neighbour_pairs = (cell.neighbour_sum(weights) ** 2 - cell.neighbour_sum(weights**2)) / 2
        values[f"{name}_0"] = mean(weights)
        values[f"{name}_1"] = weights[cell.pairs].prod(axis=1).sum() / cell.size
        values[f"{name}_2"] = mean(weights * neighbour_pairs)

    intrinsic = ((2 / atoms.period) ** 2 * free_electrons + 1) / simple
    influence = np.where(cell.distances <= HORIZON, (cell.distances + 1) ** -2, 0).sum(axis=0)
    state = intrinsic + intrinsic * influence.sum(axis=1) - influence @ intrinsic
    values |= {"mean_estate": mean(state), "lowest_estate": state.min(), "highest_estate": state.max()}
    for name in ("carbon", "nitrogen", "oxygen", "sulfur"):
        values[f"{name}_estate"] = mean(state[cell.numbers == ELEMENTS[name]])

    binned = {"charge": (atoms.charge, CHARGE_BINS), "logp": (atoms.logp, LOGP_BINS), "estate": (state, STATE_BINS)}
    for name, (scale, edges) in binned.items():
        areas = np.bincount(np.digitize(scale.round(6), edges), atoms.area, len(edges) + 1) / max(atoms.area.sum(), 1)
        values |= {f"{name}_area_{index}": area for index, area in enumerate(areas)}
    return values | _autocorrelations(cell, atoms)


def _autocorrelations(cell: Cell, atoms: Contributions) -> dict[str, float]:
    """Σ p_i p_j over ordered pairs of atoms ``lag`` bonds apart, per heavy atom (Moreau and Broto, 1980).

    Atom i is in the cell, and j anywhere in the chain.
    """
    properties = {
        "crowding": np.ones(cell.size),
        "charge": atoms.charge + atoms.hydrogen_charge,
        "electronegativity": atoms.electronegativity - PAULING[6],
        "branching": cell.degree - 2.0,
    }
    stacked = np.array(list(properties.values()))
    values: dict[str, float] = {}
    for lag in LAGS:
        sums = ((stacked @ (cell.distances == lag).sum(axis=0)) * stacked).sum(axis=1) / cell.size
        values |= {f"{name}_at_{lag}_bonds": total for name, total in zip(properties, sums, strict=True)}
    return values


def _volumes(cell: Cell) -> np.ndarray:
    """Van der Waals volumes [atoms] in Å³, each with its hydrogens, and at least 1.

    Spheres of Bondi's (1964) radii, less ``BOND_OVERLAP`` for each bond, shared between its heavy atoms, and less
    ``AROMATIC_SHRINKAGE`` for an aromatic atom. This is the scheme of Zhao, Abraham and Zissimos (2003) atom by atom,
    without its term for aliphatic rings.
    """
    radii = np.array([BONDI_RADII.get(number) or TABLE.GetRvdw(number) for number in cell.numbers.tolist()])
    spheres = 4 / 3 * np.pi * (radii**3 + cell.hydrogens * BONDI_RADII[1] ** 3)
    overlaps = BOND_OVERLAP * (cell.degree / 2 + cell.hydrogens) + AROMATIC_SHRINKAGE * cell.aromatic
    return np.maximum(spheres - overlaps, 1.0)
