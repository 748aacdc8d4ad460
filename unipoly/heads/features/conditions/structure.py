"""Descriptors of a small molecule, which may be a gas, an ion or a salt, and of how it meets a polymer.

Saved heads ask for them by name, so a name keeps its meaning for good.
"""

from functools import lru_cache

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdMolDescriptors, rdPartialCharges

from unipoly.chem.descriptors.bulk import (
    AROMATIC_SHRINKAGE,
    BOND_OVERLAP,
    BONDI_RADII,
    METAL_ELECTRONEGATIVITY,
    PAULING,
)
from unipoly.chem.fingerprint import BITS, FOLDER
from unipoly.labels.polymers import makeup
from unipoly.records import Descriptors

TABLE = Chem.GetPeriodicTable()
ELEMENTS = {
    "carbon": (6,),
    "nitrogen": (7,),
    "oxygen": (8,),
    "fluorine": (9,),
    "sulfur": (16,),
    "halogen": (17, 35, 53),
}
NOBLE_REFRACTION = {2: 0.52, 10: 1.0, 18: 4.14, 36: 6.27, 54: 10.2}  # cm³/mol. Crippen's scheme has none for them.
DENSITIES = ("refraction", "logp", "polar_area", "donors", "acceptors", "ionicity", "fluorine", "aromatic")
"""Amounts that are compared for each Å³, as solubility parameters are, between a molecule and a polymer."""


def molecule_descriptors(text: str) -> dict[str, float] | None:
    """By name. None if the text is a name, and no SMILES."""
    amounts = _amounts(text)
    if amounts is None:
        return None
    sizes = {f"log_{name}": float(np.log(amounts[name] + 1)) for name in ("mass", "volume", "refraction", "electrons")}
    counted = ("polar_area", "donors", "acceptors", "rings", "rotors", "branches", "multiple_bonds", "ions", "charges")
    return {
        **sizes,
        **{f"root_{name}": amounts[name] ** 0.5 for name in counted},
        **{f"{name}_per_volume": amounts[name] / amounts["volume"] for name in (*DENSITIES, *ELEMENTS, "charges")},
        **{name: amounts[name] for name in ("logp", "lowest_charge", "highest_charge", "dipole", "cation_radius")},
    }


def molecule_bits(text: str) -> np.ndarray:
    """Morgan bits of radius 2, uint8 [1024]. All are zero if the text is a name."""
    mol = _parse(text)
    return np.zeros(BITS, np.uint8) if mol is None else FOLDER.GetFingerprintAsNumPy(mol)


def contact_descriptors(polymers: np.ndarray, molecules: np.ndarray) -> Descriptors:
    """How unlike each polymer and molecule are, and how well one's hydrogen bonds match the other's: [pairs, names].

    The squared differences are the terms of Hansen's distance, with ``DENSITIES`` in place of solubility parameters.
    """
    chain = np.array([_chain_densities(key) for key in polymers]).reshape(-1, len(DENSITIES))
    guest = np.array([_densities(text) for text in molecules]).reshape(-1, len(DENSITIES))
    donors, acceptors = DENSITIES.index("donors"), DENSITIES.index("acceptors")
    bonds = np.sqrt(chain[:, [donors, acceptors]] * guest[:, [acceptors, donors]])
    names = (*(f"{name}_mismatch" for name in DENSITIES), "bonds_given", "bonds_taken")
    return Descriptors(names, np.hstack([np.abs(chain - guest), bonds]).astype(np.float32))


@lru_cache(maxsize=100_000)
def _chain_densities(key: str) -> np.ndarray:
    _, units, shares = makeup(key)
    return np.average([_densities(unit) for unit in units], axis=0, weights=shares)


def _densities(smiles: str) -> np.ndarray:
    amounts = _amounts(smiles)
    return np.array([amounts[name] / amounts["volume"] if amounts else 0.0 for name in DENSITIES])


@lru_cache(maxsize=20_000)
def _amounts(smiles: str) -> dict[str, float] | None:
    """Sums and extremes over the atoms of a molecule or a repeat unit. Volume is in Å³ (Zhao et al., 2003)."""
    if (parsed := _parse(smiles)) is None:
        return None
    mol = Chem.AddHs(parsed)
    rdPartialCharges.ComputeGasteigerCharges(mol)
    atoms = [atom for atom in mol.GetAtoms() if atom.GetAtomicNum()]
    numbers = [atom.GetAtomicNum() for atom in atoms]
    radii = np.array([BONDI_RADII.get(number) or TABLE.GetRvdw(number) for number in numbers])
    aromatic = sum(atom.GetIsAromatic() for atom in atoms)
    overlap = BOND_OVERLAP * sum(atom.GetDegree() for atom in atoms) / 2 + AROMATIC_SHRINKAGE * aromatic
    formal = np.array([atom.GetFormalCharge() for atom in atoms])
    partial = np.array([atom.GetDoubleProp("_GasteigerCharge") for atom in atoms])
    partial = np.where(np.isfinite(partial), partial, 0).clip(-1, 1)  # NaN near elements without parameters.
    ions = [abs(Chem.GetFormalCharge(part)) for part in Chem.GetMolFrags(mol, asMols=True, sanitizeFrags=False)]
    logp, refraction = rdMolDescriptors.CalcCrippenDescriptors(mol)
    polar = [atom for atom in atoms if atom.GetAtomicNum() in (7, 8)]
    bare_cations = radii[(formal > 0) & np.array([atom.GetDegree() == 0 for atom in atoms])]
    return {name: float(np.isin(numbers, members).sum()) for name, members in ELEMENTS.items()} | {
        "mass": sum(atom.GetMass() for atom in atoms),
        "volume": max(float(4 / 3 * np.pi * (radii**3).sum() - overlap), 1.0),
        "refraction": refraction + sum(NOBLE_REFRACTION.get(number, 0.0) for number in numbers),
        "electrons": sum(numbers),
        "logp": logp,
        "polar_area": rdMolDescriptors.CalcTPSA(parsed),
        "donors": sum(atom.GetTotalNumHs(includeNeighbors=True) for atom in polar),
        "acceptors": sum(atom.GetDegree() <= 2 for atom in polar),
        "ionicity": sum(_polarity(bond) ** 2 for bond in mol.GetBonds()),
        "aromatic": aromatic,
        "rings": rdMolDescriptors.CalcNumRings(parsed),
        "rotors": rdMolDescriptors.CalcNumRotatableBonds(parsed),
        "branches": sum(max(atom.GetDegree() - 2, 0) for atom in parsed.GetAtoms()),
        "multiple_bonds": sum(bond.GetBondTypeAsDouble() - 1 for bond in mol.GetBonds() if not bond.GetIsAromatic()),
        "ions": sum(charge > 0 for charge in ions),
        "charges": sum(ions),
        "lowest_charge": float(partial.min()),
        "highest_charge": float(partial[formal <= 0].max(initial=0)),
        "dipole": _dipole(mol),
        "cation_radius": float(bare_cations.max(initial=0)),
    }


def _parse(text: str) -> Chem.Mol | None:
    """RDKit would take the first word of a name such as "N methyl pyrrolidone" for the SMILES."""
    with rdBase.BlockLogs():
        mol = None if any(map(str.isspace, text)) else Chem.MolFromSmiles(text)
    return mol if mol is not None and any(atom.GetAtomicNum() for atom in mol.GetAtoms()) else None


def _polarity(bond: Chem.Bond) -> float:
    """The difference in Pauling's electronegativity along a bond. It is zero at the end of a repeat unit."""
    numbers = bond.GetBeginAtom().GetAtomicNum(), bond.GetEndAtom().GetAtomicNum()
    first, second = (PAULING.get(number, METAL_ELECTRONEGATIVITY) for number in numbers)
    return second - first if all(numbers) else 0.0


def _dipole(mol: Chem.Mol) -> float:
    """A stand-in for the dipole moment that needs no geometry: the largest unbalanced polarity around one atom.

    Equal bonds cancel around a linear, trigonal or tetrahedral centre, as in CO₂ and CCl₄, but not beside a lone pair.
    """
    largest = 0.0
    for atom in mol.GetAtoms():
        pulls = [_polarity(bond) * (1 if bond.GetBeginAtomIdx() == atom.GetIdx() else -1) for bond in atom.GetBonds()]
        if len(pulls) > 1:
            has_lone_pair = TABLE.GetNOuterElecs(atom.GetAtomicNum()) - atom.GetFormalCharge() > atom.GetTotalValence()
            largest = max(largest, float(np.ptp([*pulls, 0.0] if has_lone_pair else pulls)))
    return largest
