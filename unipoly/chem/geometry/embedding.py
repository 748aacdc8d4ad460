"""Geometries from distance geometry: slow, but it needs no starting point."""

from collections.abc import Iterator

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdDistGeom

MAX_ATOMS = 250  # An attempt's cost grows with the cube of the atom count.
ATTEMPT_BUDGET = 100_000  # For one seed: attempts times atoms squared
MAX_ATTEMPTS = 30
SEEDS = 6


def embeddings(mol: Chem.Mol) -> Iterator[np.ndarray]:
    """Yield a few unrelaxed geometries [atoms, 3] in Å, from fixed seeds and a bounded number of attempts.

    Methods take turns, the cheapest first: plain distance geometry; with known torsion preferences (srETKDGv3 of Wang,
    Witek, Landrum and Riniker, 2020); and from random coordinates, which suits long chains and strained rings.
    """
    size = mol.GetNumAtoms()
    if size > MAX_ATOMS:
        return
    mol = Chem.Mol(mol)
    for seed in range(1, SEEDS + 1):
        settings = rdDistGeom.srETKDGv3() if seed % 3 == 2 else rdDistGeom.EmbedParameters()
        settings.useRandomCoords = settings.ignoreSmoothingFailures = seed % 3 == 0
        settings.randomSeed = seed
        settings.maxIterations = min(ATTEMPT_BUDGET // size**2, MAX_ATTEMPTS)
        settings.embedFragmentsSeparately = False
        if rdDistGeom.EmbedMolecule(mol, settings) >= 0:
            yield mol.GetConformer().GetPositions()
