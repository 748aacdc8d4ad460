"""MMFF94, and UFF for molecules that it has no parameters for, behind one interface."""

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdForceFieldHelpers as helpers
from rdkit.ForceField.rdForceField import ForceField

NON_BONDED_REACH = 9.0  # Å. Pairs further apart at the start of a relaxation are left out of it.
Torsion = tuple[float, float, float]  # V1, V2, V3 in kcal/mol, as MMFF defines them
NO_TORSION = (0.0, 0.0, 0.0)


class Mmff:
    """The MMFF94 (Halgren, 1996) parameters of one molecule. Lengths are in Å, energies in kcal/mol, charges in e."""

    def __init__(self, mol: Chem.Mol) -> None:
        self.mol = Chem.Mol(mol)  # Atom typing rewrites aromaticity flags.
        self.properties = helpers.MMFFGetMoleculeProperties(self.mol)

    def bond_length(self, first: int, second: int) -> float:
        """Return a bond's rest length in Å."""
        return self.properties.GetMMFFBondStretchParams(self.mol, first, second)[2]

    def torsion(self, *atoms: int) -> Torsion:
        """Return the barriers of the dihedral through four atoms."""
        found = self.properties.GetMMFFTorsionParams(self.mol, *atoms)
        return found[1:] if found else NO_TORSION

    def van_der_waals(self, atom: int) -> tuple[float, float]:
        """Return the distance (Å) and depth (kcal/mol) of the well between two such atoms."""
        return self.properties.GetMMFFVdWParams(atom, atom)[:2]

    def charge(self, atom: int) -> float:
        """Return an atom's partial charge."""
        return self.properties.GetMMFFPartialCharge(atom)

    def field(self, positions: np.ndarray) -> ForceField:
        """Return the energy function, with the non-bonded pairs that are close at `positions`."""
        place(self.mol, positions)
        return helpers.MMFFGetMoleculeForceField(
            self.mol, self.properties, NON_BONDED_REACH, ignoreInterfragInteractions=False
        )


class Uff:
    """The UFF (Rappé et al., 1992) parameters of one molecule. Its methods and units are those of `Mmff`."""

    def __init__(self, mol: Chem.Mol) -> None:
        self.mol = Chem.Mol(mol)

    def bond_length(self, first: int, second: int) -> float:
        return helpers.GetUFFBondStretchParams(self.mol, first, second)[1]

    def torsion(self, *atoms: int) -> Torsion:
        """UFF shares one barrier among a bond's dihedrals: twofold if it is conjugated, else threefold."""
        barrier = helpers.GetUFFTorsionParams(self.mol, *atoms) or 0.0
        bond = self.mol.GetBondBetweenAtoms(atoms[1], atoms[2])
        share = barrier / ((bond.GetBeginAtom().GetDegree() - 1) * (bond.GetEndAtom().GetDegree() - 1))
        return (0.0, share, 0.0) if bond.GetIsConjugated() else (0.0, 0.0, share)

    def van_der_waals(self, atom: int) -> tuple[float, float]:
        return helpers.GetUFFVdWParams(self.mol, atom, atom)

    def charge(self, atom: int) -> float:
        return self.mol.GetAtomWithIdx(atom).GetFormalCharge()

    def field(self, positions: np.ndarray) -> ForceField:
        place(self.mol, positions)
        return helpers.UFFGetMoleculeForceField(self.mol, vdwThresh=2.5, ignoreInterfragInteractions=False)


Parameters = Mmff | Uff


def parameters_for(mol: Chem.Mol) -> Parameters | None:
    """Return the best force field that covers every atom of a molecule with explicit hydrogens, if any does."""
    mmff = Mmff(mol)
    if mmff.properties is not None:
        return mmff
    return Uff(mol) if helpers.UFFHasAllMoleculeParams(mol) else None


def place(mol: Chem.Mol, positions: np.ndarray) -> None:
    """Make `positions` [atoms, 3] the molecule's only conformer."""
    conformer = Chem.Conformer(mol.GetNumAtoms())
    conformer.SetPositions(np.ascontiguousarray(positions, dtype=np.float64))
    mol.RemoveAllConformers()
    mol.AddConformer(conformer, assignId=True)
