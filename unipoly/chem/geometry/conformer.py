"""One relaxed geometry for each repeat unit.

Polymers reuse few building blocks. So the capped unit is cut at its rotatable bonds, each piece's relaxed shape is
looked up, the pieces are joined at their best torsions, and the whole is relaxed with MMFF94 (UFF where MMFF has no
parameters). Distance geometry is the fallback. Effort is bounded by counts of steps and attempts, never by a clock,
so the result depends on the unit alone.
"""

from collections.abc import Iterator

import numpy as np
from rdkit import Chem, rdBase

from unipoly.chem.chain import Chain
from unipoly.chem.geometry.assembly import Assembly
from unipoly.chem.geometry.embedding import embeddings
from unipoly.chem.geometry.forcefield import Parameters, parameters_for, place
from unipoly.chem.geometry.fragments import split
from unipoly.chem.geometry.ions import gather
from unipoly.chem.geometry.relax import relax
from unipoly.chem.geometry.soundness import is_sound, keeps_stereo
from unipoly.chem.geometry.topology import Topology
from unipoly.chem.identity import has_stereo
from unipoly.records import Conformer

TOLERANCE = 0.005  # kcal/mol an atom: see `relax`


def make_conformer(chain: Chain) -> Conformer | None:
    """Return a relaxed geometry of the capped unit, with its stereochemistry, or None if no sound one is found.

    Positions are float32 [atoms, 3] in Å, hydrogens included, with their mean at the origin.
    """
    mol = Chem.AddHs(chain.capped())
    stereo = has_stereo(chain.smiles)
    with rdBase.BlockLogs():  # RDKit reports each atom type that UFF lacks.
        parameters = parameters_for(mol)
        if parameters is None:
            return None
        topology = Topology(mol)
        for start in _starts(mol, parameters, topology, stereo):
            relaxed = relax(parameters, topology, start, TOLERANCE)
            if is_sound(parameters, topology, relaxed) and (not stereo or keeps_stereo(mol, relaxed.positions)):
                centred = relaxed.positions - relaxed.positions.mean(axis=0)
                return Conformer(topology.numbers, centred.astype(np.float32))
    return None


def _starts(mol: Chem.Mol, parameters: Parameters, topology: Topology, stereo: bool) -> Iterator[np.ndarray]:
    """Yield geometries [atoms, 3] to relax: grown from the largest piece, from the smallest, then embedded whole."""
    pieces = split(mol, stereo)
    if pieces:
        pieces.sort(key=lambda piece: -len(piece.atoms))
        for order in (pieces, pieces[::-1]):
            assembly = Assembly(parameters, topology, order)
            parts = assembly.build()
            if len(parts) > 1:
                gather(mol, assembly.contacts, assembly.positions, sorted(parts, key=len, reverse=True))
            yield assembly.positions
    yield from embeddings(mol)


def conformer_mol(chain: Chain, conformer: Conformer) -> Chem.Mol:
    """Return the capped unit, with hydrogens, at the conformer's positions."""
    mol = Chem.AddHs(chain.capped())
    place(mol, conformer.positions)
    return mol
