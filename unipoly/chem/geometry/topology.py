"""A molecule's bonds as plain arrays, read from RDKit once."""

import numpy as np
from rdkit import Chem


class Topology:
    """Who is bonded to whom in a molecule with explicit hydrogens."""

    def __init__(self, mol: Chem.Mol) -> None:
        self.size: int = mol.GetNumAtoms()
        self.numbers = np.array([mol.GetAtomWithIdx(i).GetAtomicNum() for i in range(self.size)], dtype=np.uint8)
        self.bonds = np.argwhere(np.triu(Chem.GetAdjacencyMatrix(mol)))  # [bonds, 2]
        self.neighbours: list[list[int]] = [[] for _ in range(self.size)]
        for first, second in self.bonds.tolist():
            self.neighbours[first].append(second)
            self.neighbours[second].append(first)
        spans = [(i, k) for around in self.neighbours for i in around for k in around if i < k]
        self.angles = np.array(spans, dtype=np.int64).reshape(-1, 2)  # [angles, 2]: the two outer atoms
