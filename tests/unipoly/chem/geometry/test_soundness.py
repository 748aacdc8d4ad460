from dataclasses import replace

import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import rdForceFieldHelpers

from unipoly.chem.geometry.embedding import embeddings
from unipoly.chem.geometry.forcefield import parameters_for, place
from unipoly.chem.geometry.relax import relax
from unipoly.chem.geometry.soundness import is_sound, keeps_stereo
from unipoly.chem.geometry.topology import Topology


def relaxed(smiles):
    mol = Chem.AddHs(Chem.MolFromSmiles(smiles))
    parameters, topology = parameters_for(mol), Topology(mol)
    return mol, parameters, topology, relax(parameters, topology, next(embeddings(mol)), 1e-5)


def test_relaxation_ends_where_rdkit_finds_nothing_more_to_gain():
    mol, _, _, result = relaxed("CC(C)C(=O)OC")
    place(mol, result.positions)
    ((_, lowest),) = rdForceFieldHelpers.MMFFOptimizeMoleculeConfs(mol, maxIters=2000)
    assert result.energy == pytest.approx(lowest, abs=0.1)


@pytest.mark.parametrize("fault", ["stuck", "not a number", "stretched", "overlapping"])
def test_faults_are_caught(fault):
    _, parameters, topology, result = relaxed("O.N")
    assert is_sound(parameters, topology, result)
    positions = result.positions.copy()
    water = [0, *topology.neighbours[0]]
    if fault == "stretched":
        positions[water] = positions[0] + 1.4 * (positions[water] - positions[0])
    if fault == "overlapping":
        positions[water] += positions[1] - positions[0] + 0.5
    force = {"stuck": 500.0, "not a number": np.nan}.get(fault, result.force)
    assert not is_sound(parameters, topology, replace(result, positions=positions, force=force))


@pytest.mark.parametrize(("smiles", "isomer"), [("C[C@H](N)O", "C[C@@H](N)O"), ("C/C=C/C", "C/C=C\\C")])
def test_the_other_isomer_is_caught(smiles, isomer):
    mol, *_, result = relaxed(smiles)
    assert keeps_stereo(mol, result.positions)
    assert not keeps_stereo(mol, relaxed(isomer)[-1].positions)
