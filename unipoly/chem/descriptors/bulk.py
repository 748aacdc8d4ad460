"""Composition, packing, polarity and topological indices: sums of atomic contributions, made intensive."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors, rdPartialCharges

from unipoly.chem.cell import HORIZON, Cells, Columns
from unipoly.chem.descriptors.crippen import crippen_contributions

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
CHARGE_ITERATIONS = 5


def by_element(value: Callable[[int], object]) -> np.ndarray:
    """A table of floats to index with atomic numbers."""
    return np.array([value(number) for number in range(TABLE.GetMaxAtomicNumber() + 1)], dtype=float)


_ELECTRONEGATIVITIES = by_element(lambda number: PAULING.get(number, METAL_ELECTRONEGATIVITY))
_RADII = by_element(lambda number: BONDI_RADII.get(number) or TABLE.GetRvdw(number))
_VALENCE_ELECTRONS, _PERIODS = by_element(TABLE.GetNOuterElecs), by_element(TABLE.GetRow)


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


def atom_contributions(cells: Cells) -> Contributions:
    """Compute the Crippen, Labute, Ertl and Gasteiger terms of each atom in its chain.

    Mass is in g/mol, volume in Å³ (see ``_volumes``), areas in Å², refraction in cm³/mol and charges in e. logP and
    refraction follow Wildman and Crippen (1999), with one value for a hydrogen on carbon and one for any other. Area
    follows Labute (2000), polar area Ertl, Rohde and Selzer (2000), and charges Gasteiger and Marsili (1980). The
    charges take ``CHARGE_ITERATIONS`` iterations, so that they feel the atoms up to that many bonds away.
    """
    network, own = cells.network, cells.network.own

    def of_own_atoms(values: Iterable[Iterable[float]]) -> np.ndarray:
        return np.fromiter(chain.from_iterable(values), float)[own]

    areas = []
    for mol, size in zip(network.surrounded, network.atoms.sizes.tolist(), strict=True):
        rdPartialCharges.ComputeGasteigerCharges(mol, CHARGE_ITERATIONS)
        found = rdMolDescriptors._CalcLabuteASAContribs(mol)[0]
        areas.append(map(found.__getitem__, range(size)))  # Iterating over it is ten times slower.
    charges = [network.of_atoms(Chem.Atom.GetDoubleProp, float, f"_Gasteiger{of}Charge")[own] for of in ("", "H")]
    charge, hydrogen_charge = np.clip(np.nan_to_num(charges), -1, 1)  # NaN near elements without parameters.
    logp, refraction = crippen_contributions(network)[:, own]
    on_carbon = cells.numbers == 6
    return Contributions(
        mass=network.of_atoms(Chem.Atom.GetMass, float)[own] + 1.008 * cells.hydrogens,
        volume=_volumes(cells),
        area=of_own_atoms(areas),
        polar_area=of_own_atoms(map(rdMolDescriptors._CalcTPSAContribs, network.open_units)),
        logp=logp + np.where(on_carbon, 0.123, -0.03) * cells.hydrogens,
        refraction=refraction + np.where(on_carbon, 1.057, 1.1) * cells.hydrogens,
        charge=charge,
        hydrogen_charge=hydrogen_charge,
        electronegativity=_ELECTRONEGATIVITIES[cells.numbers],
        valence_electrons=_VALENCE_ELECTRONS[cells.numbers],
        period=_PERIODS[cells.numbers],
    )


def composition_descriptors(cells: Cells, atoms: Contributions) -> Columns:
    """Elements and bonds, per heavy atom and (as energies per atom need) per atom with hydrogens counted."""
    total, mean = cells.atoms.sum, cells.atoms.mean
    hydrogens, mass = total(cells.hydrogens), total(atoms.mass)
    everything = cells.size + hydrogens
    elements = {name: total(cells.numbers == number) for name, number in ELEMENTS.items()}
    values = {f"{name}_fraction": count / cells.size for name, count in elements.items()}
    values["other_element_fraction"] = 1 - sum(values.values(), np.zeros(len(mass)))
    for name in ("carbon", "nitrogen", "oxygen", "fluorine", "sulfur"):
        values[f"{name}_of_all_atoms"] = elements[name] / everything
    for name, order in {"single": 1, "aromatic": 1.5, "double": 2, "triple": 3}.items():
        values[f"{name}_bonds_per_atom"] = cells.bonds.sum(cells.order == order) / everything
    electronegativity = mean(atoms.electronegativity)
    return values | {
        "hydrogens_per_heavy_atom": hydrogens / cells.size,
        "hydrogen_of_all_atoms": hydrogens / everything,
        "bond_order_per_atom": (cells.bonds.sum(cells.order) + hydrogens) / everything,
        "mean_atomic_mass": mass / everything,
        "atoms_per_mass": everything / mass,
        "aromatic_fraction": mean(cells.aromatic),
        "sp3_carbon_fraction": mean((cells.numbers == 6) & (cells.degree + cells.hydrogens == 4)),
        "charged_fraction": mean(cells.formal_charges != 0),
        "net_charge": mean(cells.formal_charges),
        "mean_electronegativity": electronegativity,
        "electronegativity_spread": mean((atoms.electronegativity - electronegativity[cells.atoms.owner]) ** 2) ** 0.5,
        "highest_period": cells.atoms.max(atoms.period),
    }


def packing_descriptors(cells: Cells, atoms: Contributions) -> Columns:
    """Amounts per van der Waals volume, which density, refraction (Lorentz-Lorenz) and cohesion follow.

    ``X_per_volume`` is Σ X / Σ V over the cell, with V in Å³. Donors are hydrogens on N or O; acceptors are N and O
    with at most two neighbours. A bond's dipole is the difference of its atoms' partial charges, in e, and its ionicity
    the squared difference of their Pauling electronegativities. The cross-section is V for each backbone bond.
    """
    total, mean, backbone = cells.atoms.sum, cells.atoms.mean, cells.backbone
    volume, hydrogens = total(atoms.volume), total(cells.hydrogens)
    polar = (cells.numbers == 7) | (cells.numbers == 8)
    bond_dipoles = np.subtract(*atoms.charge[cells.pairs])
    amounts = {
        "mass": total(atoms.mass),
        "refraction": total(atoms.refraction),
        "area": total(atoms.area),
        "polar_area": total(atoms.polar_area),
        "logp": total(atoms.logp),
        "valence_electrons": total(atoms.valence_electrons) + hydrogens,
        "donors": total(cells.hydrogens * polar),
        "acceptors": total(polar & (cells.degree + cells.hydrogens <= 2)),
        "squared_charge": total(atoms.charge**2),
        "squared_bond_dipole": cells.bonds.sum(bond_dipoles**2),
        "bond_ionicity": cells.bonds.sum(np.subtract(*atoms.electronegativity[cells.pairs]) ** 2),
    }
    values = {f"{name}_per_volume": amount / volume for name, amount in amounts.items()}
    values |= {f"{name}_per_heavy_atom": amounts[name] / cells.size for name in ("mass", "refraction", "logp")}
    return values | {
        "volume_per_heavy_atom": volume / cells.size,
        "specific_refraction": amounts["refraction"] / amounts["mass"],
        "hydrogen_bonds_per_volume": np.minimum(amounts["donors"], amounts["acceptors"]) / volume,
        "mass_per_backbone_bond": amounts["mass"] / cells.length,
        "log_cross_section": np.log(volume / cells.length),
        "side_mass_fraction": total(atoms.mass * ~backbone) / amounts["mass"],
        "backbone_polar_area": mean(atoms.polar_area, backbone),
        "side_polar_area": mean(atoms.polar_area, ~backbone),
        "backbone_logp": mean(atoms.logp, backbone),
        "side_logp": mean(atoms.logp, ~backbone),
        "backbone_refraction": mean(atoms.refraction, backbone),
        "lowest_charge": cells.atoms.min(atoms.charge),
        "highest_charge": cells.atoms.max(atoms.charge),
        "mean_absolute_charge": mean(np.abs(atoms.charge)),
        "mean_backbone_charge": mean(atoms.charge, backbone),
        "mean_hydrogen_charge": total(atoms.hydrogen_charge) / np.maximum(hydrogens, 1),
        "highest_hydrogen_charge": cells.atoms.max(atoms.hydrogen_charge / np.maximum(cells.hydrogens, 1)),
        "largest_bond_dipole": cells.bonds.max(np.abs(bond_dipoles), initial=0),
    }


def index_descriptors(cells: Cells, atoms: Contributions) -> Columns:
    """Kier-Hall connectivity and electrotopological indices, binned surface areas and autocorrelations.

    With Z an atom's number, Zv its valence electrons, h its hydrogens, N its period and δ its heavy neighbours:

        chi_m = Σ over paths of m bonds of Π δ^(-1/2), per heavy atom (Kier and Hall, 1986)
        valence_chi_m: the same with (Zv - h) / (Z - Zv - 1) for δ
        I = ((2 / N)² (Zv - h) + 1) / δ
        estate_i = I_i + Σ_j (I_i - I_j) / (d_ij + 1)², over atoms within ``HORIZON`` bonds (Kier and Hall, 1990)

    ``X_area_k`` is the share of the surface whose atoms have X in bin k (after Labute, 2000).
    """
    mean = cells.atoms.mean
    simple = np.maximum(cells.degree, 1)
    free_electrons = np.maximum(atoms.valence_electrons - cells.hydrogens, 1)
    valence = free_electrons / np.maximum(cells.numbers - atoms.valence_electrons - 1, 1)
    values = {}
    for name, delta in {"chi": simple, "valence_chi": valence}.items():
        weights = 1 / np.sqrt(delta)
        neighbour_pairs = (cells.neighbour_sum(weights) ** 2 - cells.neighbour_sum(weights**2)) / 2
        values[f"{name}_0"] = mean(weights)
        values[f"{name}_1"] = cells.bonds.sum(weights[cells.pairs].prod(axis=0)) / cells.size
        values[f"{name}_2"] = mean(weights * neighbour_pairs)

    intrinsic = ((2 / atoms.period) ** 2 * free_electrons + 1) / simple
    differences = intrinsic * cells.shell_sizes - cells.shell_sums(intrinsic)
    state = sum((differences[steps] / (steps + 1) ** 2 for steps in range(1, HORIZON + 1)), intrinsic)
    values["mean_estate"] = mean(state)
    values |= {"lowest_estate": cells.atoms.min(state), "highest_estate": cells.atoms.max(state)}
    for name in ("carbon", "nitrogen", "oxygen", "sulfur"):
        values[f"{name}_estate"] = mean(state, cells.numbers == ELEMENTS[name])

    binned = {"charge": (atoms.charge, CHARGE_BINS), "logp": (atoms.logp, LOGP_BINS), "estate": (state, STATE_BINS)}
    surface = np.maximum(cells.atoms.sum(atoms.area), 1)
    for name, (scale, edges) in binned.items():
        areas = np.zeros((len(edges) + 1, len(surface)))
        np.add.at(areas, (np.digitize(scale.round(6), edges), cells.atoms.owner), atoms.area)
        values |= {f"{name}_area_{index}": share for index, share in enumerate(areas / surface)}
    return values | _autocorrelations(cells, atoms)


def _autocorrelations(cells: Cells, atoms: Contributions) -> Columns:
    """Σ p_i p_j over ordered pairs of atoms ``lag`` bonds apart, per heavy atom (Moreau and Broto, 1980).

    Atom i is in the cell, and j anywhere in the chain.
    """
    properties = {
        "charge": atoms.charge + atoms.hydrogen_charge,
        "electronegativity": atoms.electronegativity - PAULING[6],
        "branching": cells.degree - 2.0,
    }
    products = {"crowding": cells.shell_sizes}
    products |= {name: values * cells.shell_sums(values) for name, values in properties.items()}
    return {f"{name}_at_{lag}_bonds": cells.atoms.mean(each[lag]) for lag in LAGS for name, each in products.items()}


def _volumes(cells: Cells) -> np.ndarray:
    """Van der Waals volumes [atoms] in Å³, each with its hydrogens, and at least 1.

    Spheres of Bondi's (1964) radii, less ``BOND_OVERLAP`` for each bond, shared between its heavy atoms, and less
    ``AROMATIC_SHRINKAGE`` for an aromatic atom. This is the scheme of Zhao, Abraham and Zissimos (2003) atom by atom,
    without its term for aliphatic rings.
    """
    spheres = 4 / 3 * np.pi * ((_RADII**3)[cells.numbers] + cells.hydrogens * BONDI_RADII[1] ** 3)
    overlaps = BOND_OVERLAP * (cells.degree / 2 + cells.hydrogens) + AROMATIC_SHRINKAGE * cells.aromatic
    return np.maximum(spheres - overlaps, 1.0)
