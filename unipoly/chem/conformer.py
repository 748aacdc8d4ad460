"""One relaxed geometry for each repeat unit."""

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers

from unipoly.chem.chain import Chain
from unipoly.records import Conformer


def make_conformer(chain: Chain) -> Conformer | None:
    """Return a force-field relaxed geometry of the capped unit, or None if there is no sound one."""
    mol = Chem.AddHs(chain.capped())
    if mol.GetNumAtoms() > 300:
        return None
    if rdDistGeom.EmbedMolecule(mol, maxAttempts=3, randomSeed=1, useRandomCoords=True) < 0:
        return None
    if not rdForceFieldHelpers.MMFFHasAllMoleculeParams(mol):
        return None
    rdForceFieldHelpers.MMFFOptimizeMolecule(mol, maxIters=60)
    numbers = np.array([atom.GetAtomicNum() for atom in mol.GetAtoms()], dtype=np.uint8)
    return Conformer(numbers, mol.GetConformer().GetPositions().astype(np.float32))


def conformer_mol(chain: Chain, conformer: Conformer) -> Chem.Mol:
    """Return the capped unit, with hydrogens, at the conformer's positions."""
    mol = Chem.AddHs(chain.capped())
    placed = Chem.Conformer(mol.GetNumAtoms())
    placed.SetPositions(conformer.positions.astype(np.float64))
    mol.AddConformer(placed)
    return mol
