import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers, rdMolTransforms

from unipoly.chem.chain import Chain
from unipoly.chem.geometry import conformer as module
from unipoly.chem.geometry.conformer import conformer_mol, make_conformer
from unipoly.chem.geometry.fragments import template
from unipoly.chem.identity import canonical_smiles

TYPICAL = [
    "*CC(*)c1ccccc1",
    "*CC(*)(C)C(=O)OCCCC",
    "*OCCOC(=O)c1ccc(C(*)=O)cc1",
    "*NCCCCCCNC(=O)CCCCC(*)=O",
    "*Nc1cccc(NC(=O)c2cccc(C(*)=O)c2)c1",
    "*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1",
    "*OCCCCOC(=O)Nc1ccc(Cc2ccc(NC(*)=O)cc2)cc1",
    "*OCC1CCC(COC(=O)CCC(*)=O)CC1",
    "*c1ccc(Oc2ccc(N3C(=O)c4cc5C(=O)N(*)C(=O)c5cc4C3=O)cc2)cc1",
]
AWKWARD = [
    "*C*",
    "*=CC=*",
    "*C#Cc1ccc(*)cc1",
    "*c1cc(*)c(*)cc1*",
    "*O[Sn](C)(C)OC(=O)CCC(*)=O",
    "*N=P(*)(Cl)Cl",
    "*CC(*)C(=O)O" + "C" * 60,
]
STEREO = [
    "*CC(*)C/C=C\\CCO",
    "*CC(*)C/C=C/CCO",
    "*CC(*)C/C(C)=C\\C",
    "*O[C@@H](CC)C(=O)N[C@H](CCO)C(*)=O",
    "*O[C@H](CC)C(=O)N[C@H](CCO)C(*)=O",
    "*OC[C@H]1CC[C@@H](C*)CC1",
    "*OC[C@H]1CC[C@H](C*)CC1",
]


def placed(smiles):
    chain = Chain(canonical_smiles(smiles))
    return conformer_mol(chain, make_conformer(chain))


def energy(mol):
    properties = rdForceFieldHelpers.MMFFGetMoleculeProperties(mol)
    return rdForceFieldHelpers.MMFFGetMoleculeForceField(mol, properties).CalcEnergy()


def dihedral(mol, smarts):
    atoms = mol.GetSubstructMatch(Chem.MolFromSmarts(smarts))
    return abs(rdMolTransforms.GetDihedralDeg(mol.GetConformer(), *atoms))


@pytest.mark.parametrize("smiles", TYPICAL + AWKWARD)
def test_bonds_are_whole_and_atoms_apart(smiles):
    mol = placed(smiles)
    distances = Chem.Get3DDistanceMatrix(mol)
    radii = np.array([Chem.GetPeriodicTable().GetRcovalent(atom.GetAtomicNum()) for atom in mol.GetAtoms()])
    ratios = distances / (radii[:, None] + radii)
    hops = Chem.GetDistanceMatrix(mol)
    assert ratios[hops == 1].min() > 0.75
    assert ratios[hops == 1].max() < 1.15
    assert distances[hops > 1].min() > 1.5


def test_energies_match_embedding_and_200_steps():
    excess = []
    for smiles in TYPICAL:
        mol = placed(smiles)
        ours = energy(mol)
        rdDistGeom.EmbedMolecule(mol, randomSeed=1)
        rdForceFieldHelpers.MMFFOptimizeMolecule(mol, maxIters=200)
        excess.append(ours - energy(mol))
    assert np.median(excess) < 2
    assert max(excess) < 8


def test_torsions_are_the_usual_ones():
    assert dihedral(placed("*NCCCCCC(=O)NCCCC(*)=O"), "[CH2][CX3][NH][CH2]") > 165
    assert dihedral(placed("*CC(*)CCCC"), "[CH2][CH2][CH2][CH2]") > 170
    assert 30 < dihedral(placed("*CC(*)c1ccc(-c2ccccc2)cc1"), "cc-cc") % 90 < 60


@pytest.mark.parametrize("smiles", STEREO)
def test_stereochemistry_is_kept_without_the_fallback(smiles, monkeypatch):
    monkeypatch.setattr(module, "embeddings", lambda mol: ())
    mol = placed(smiles)
    stated = Chem.MolToSmiles(mol)
    assert set(stated) & set("@/\\")
    Chem.RemoveStereochemistry(mol)
    Chem.AssignStereochemistryFrom3D(mol)
    assert Chem.MolToSmiles(mol) == stated


def test_distance_geometry_takes_over_when_there_are_no_pieces(monkeypatch):
    monkeypatch.setattr(module, "split", lambda mol, stereo: None)
    assert dihedral(placed("*CC(*)C/C=C\\CCO"), "CC=CC") < 15


def test_the_result_does_not_depend_on_what_was_cached():
    chains = [Chain(canonical_smiles(smiles)) for smiles in TYPICAL[2:7]]
    template.cache_clear()
    forwards = [make_conformer(chain).positions for chain in chains]
    template.cache_clear()
    backwards = [make_conformer(chain).positions for chain in reversed(chains)]
    for first, second in zip(forwards, reversed(backwards), strict=True):
        np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize(
    ("smiles", "ion", "partner", "reach"),
    [
        ("*CC(*)C(=O)[O-].[Na+]", "[Na+]", "[#8]", 2.6),
        ("*C(C(=O)[O-])C(*)CCCCCCCCC(=O)[O-].[K+].[K+]", "[O-]", "[K+]", 3.2),
        ("*CC(*)CCCCCC[N+](C)(C)C.F[B-](F)(F)F", "[B-]", "[N+]", 5.0),
    ],
)
def test_every_charge_has_its_counter_ion_beside_it(smiles, ion, partner, reach):
    mol = placed(smiles)
    rows, columns = (np.ravel(mol.GetSubstructMatches(Chem.MolFromSmarts(query))) for query in (ion, partner))
    nearest = Chem.Get3DDistanceMatrix(mol)[np.ix_(rows, columns)].min(axis=1)
    assert nearest.min() > 2
    assert nearest.max() < reach


def test_no_force_field_means_no_conformer_and_no_noise(capfd):
    assert make_conformer(Chain(canonical_smiles("*c1ccc(*)[se]1"))) is None
    assert capfd.readouterr().err == ""


def test_a_ring_too_large_to_embed_is_given_up():
    assert make_conformer(Chain(canonical_smiles("*CC(*)C1" + "C" * 100 + "1"))) is None
