import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors, rdPartialCharges

from unipoly.chem.cell import Cells
from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.bulk import CHARGE_ITERATIONS, atom_contributions
from unipoly.chem.descriptors.crippen import crippen_contributions
from unipoly.chem.descriptors.groups import GROUPS, PLACED_GROUPS
from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES, named_descriptors
from unipoly.chem.descriptors.named import describe as describe_all
from unipoly.chem.fingerprint import FOLDER, chain_bits, chain_counts
from unipoly.chem.network import Network
from unipoly.chem.patterns import Patterns

SPELLINGS = [
    ("*C*", "*CCC*"),
    ("*CCO*", "*COCCOC*"),
    ("*CC(*)c1ccccc1", "*C(c1ccccc1)CC(c1ccccc1)C*"),
    ("*OCCOC(=O)c1ccc(C(*)=O)cc1", "*c1ccc(cc1)C(=O)OCCOC(*)=O"),
    ("*NCCCCCC(*)=O", "*CCC(=O)NCCCCCC(=O)NCCC*"),
    ("*=CC=*", "*C=CC=C*"),
    ("*c1ccc(*)s1", "*c1ccc(s1)-c1ccc(*)s1"),
    ("*C/C=C(/C)C*", "*C/C=C(/C)CC/C=C(/C)C*"),
    ("*Oc1cc(C)c(*)c(C)c1", "*c1c(C)cc(cc1C)Oc1c(C)cc(O*)cc1C"),
    ("*CC(*)C(=O)[O-].[Na+]", "*C(C*)C(=O)[O-].[Na+]"),
    (
        "*Oc1ccc(cc1)N1C(=O)c2cc3C(=O)N(c4ccc(*)cc4)C(=O)c3cc2C1=O",
        "*N1C(=O)c2cc3C(=O)N(c4ccc(Oc5ccc(*)cc5)cc4)C(=O)c3cc2C1=O",
    ),
]
# Integrals over the Brillouin zone are sampled on a grid that depends on the length of the cell.
SAMPLED = np.array([name.startswith(("pi_", "homo_", "lumo_")) and name != "pi_fraction" for name in DESCRIPTOR_NAMES])


def chain_descriptors(chain):
    return describe_all([chain]).values[0]


def chain_fingerprints(chain):
    return chain_counts(chain), chain_bits(chain)


def describe(smiles):
    return named_descriptors(Chain(smiles))


@pytest.mark.parametrize(("first", "second"), SPELLINGS)
def test_descriptors_ignore_cut_and_repetition(first, second):
    one, other = chain_descriptors(Chain(first)), chain_descriptors(Chain(second))
    same = np.where(SAMPLED, np.isclose(one, other, atol=0.03, rtol=0.03), np.isclose(one, other, atol=1e-4))
    assert [(DESCRIPTOR_NAMES[index], one[index], other[index]) for index in np.flatnonzero(~same)] == []


@pytest.mark.parametrize(("first", "second"), SPELLINGS)
def test_fingerprints_ignore_cut_and_repetition(first, second):
    (counts, bits), (other_counts, other_bits) = chain_fingerprints(Chain(first)), chain_fingerprints(Chain(second))
    np.testing.assert_array_equal(counts.keys, other_counts.keys)
    np.testing.assert_allclose(counts.values, other_counts.values, rtol=1e-6)
    np.testing.assert_array_equal(bits, other_bits)


def test_counts_tell_backbone_from_side_chain_and_bits_do_not():
    methylene_in_side_chain = chain_fingerprints(Chain("*CC(*)CCCCCCCCCC"))
    methylene_only_in_side_chain = chain_fingerprints(Chain("*O[Si](*)(C)CCCCCCCCCC"))
    polyethylene = chain_fingerprints(Chain("*C*"))
    assert np.intersect1d(polyethylene[0].keys, methylene_in_side_chain[0].keys).size == 1
    assert np.intersect1d(polyethylene[0].keys, methylene_only_in_side_chain[0].keys).size == 0
    np.testing.assert_array_equal(polyethylene[1] & methylene_only_in_side_chain[1], polyethylene[1])


@pytest.mark.parametrize(
    "smiles",
    [
        "*c1ccc(*)[se]1",
        "*O[Sn](C)(C)OC(=O)CCC(*)=O",
        "*CC(*)C(=O)[O-].[Na+]",
        "*c1cc(*)c(*)cc1*",
        "*C(*)(*)*",
        "*N(*)*",
        "*S*",
        "*=C=*",
        "*C#C*",
        "*[Pt](*)(P(C)(C)C)P(C)(C)C",
        "*C([2H])([2H])*",
        "*CC(*)[C]([CH2])C",
        "*B(*)c1ccccc1",
    ],
)
def test_unusual_units_get_finite_features(smiles):
    values = chain_descriptors(Chain(smiles))
    counts, bits = chain_fingerprints(Chain(smiles))
    assert values.shape == (len(DESCRIPTOR_NAMES),)
    assert np.isfinite(values).all()
    assert np.abs(values).max() < 1e4
    assert counts.values.sum() > 0
    assert bits.shape == (128,)


def test_polyacetylene_has_the_textbook_gap():
    assert describe("*C=C*")["huckel_gap"] == pytest.approx(2 * (1.1 - 0.88))


def test_gap_opens_as_conjugation_is_broken():
    units = ["*C=C*", "*c1ccc(*)cc1", "*c1cccc(*)c1", "*CC(*)c1ccccc1", "*C*"]
    gaps = [describe(smiles)["huckel_gap"] for smiles in units]
    assert gaps[:3] == sorted(gaps[:3])
    assert gaps[1] < gaps[3] < gaps[4]


def test_shape_descriptors_read_the_backbone():
    para, meta = describe("*Oc1ccc(*)cc1"), describe("*Oc1cccc(*)c1")
    assert (para["para_linkages"], para["meta_linkages"]) == (1 / 5, 0)
    assert (meta["para_linkages"], meta["meta_linkages"]) == (0, 1 / 4)
    assert describe("*CC(*)(C)C")["symmetric_geminal"] == 0.5
    assert describe("*CC(*)(C)C(=O)OC")["asymmetric_geminal"] == 0.5
    assert describe("*C/C=C\\C*")["cis_backbone"] == describe("*C/C=C/C*")["trans_backbone"] == 0.25
    assert describe("*C/C=C(/C)C*")["cis_backbone"] == 0.25


def test_packing_follows_known_densities():
    units = ["*C*", "*CC(*)c1ccccc1", "*OCCOC(=O)c1ccc(C(*)=O)cc1", "*C(*)(F)F"]
    packing = [describe(smiles)["mass_per_volume"] for smiles in units]
    assert packing == sorted(packing)


VARIED = [
    *(smiles for pair in SPELLINGS for smiles in pair),
    "*=c1ccc(=*)s1",
    "*c1cc(*)c(*)cc1*",
    "*N(*)*",
    "*C([2H])([2H])O*",
    "*CC(*)C1CO1",
    "*CC(*)c1cc[n+](C)cc1.[I-]",
    "*Oc1ccc(cc1)S(=O)(=O)c1ccc(*)cc1[N+](=O)[O-]",
    "*C1CC2CC1C(*)C2C#N",
    "*N=P(*)(Cl)OCC(F)(F)F",
    "*NC(=S)Nc1ccc2[nH]c(*)nc2c1",
]


def test_values_do_not_depend_on_the_batch(monkeypatch):
    alone = np.array([chain_descriptors(Chain(smiles)) for smiles in VARIED])
    np.testing.assert_array_equal(describe_all(list(map(Chain, VARIED))).values, alone)
    monkeypatch.setattr("unipoly.chem.descriptors.named.MOST_PAIRS", 500)
    np.testing.assert_array_equal(describe_all(list(map(Chain, VARIED[::-1]))).values, alone[::-1])


def test_atoms_are_as_rdkit_finds_them_in_the_middle_of_a_long_chain():
    chains = [chain for chain in map(Chain, VARIED) if chain.linear]
    cells = Cells(chains)
    atoms = atom_contributions(cells)
    found = np.c_[crippen_contributions(cells.network).T[cells.network.own], atoms.area, atoms.polar_area, atoms.charge]
    expected, conjugated = [], 0
    for chain in chains:
        mol, middle = chain.segment(12)
        rdPartialCharges.ComputeGasteigerCharges(mol, CHARGE_ITERATIONS)
        charges = np.nan_to_num([atom.GetDoubleProp("_GasteigerCharge") for atom in mol.GetAtoms()]).clip(-1, 1)
        areas = list(rdMolDescriptors._CalcLabuteASAContribs(mol)[0]), rdMolDescriptors._CalcTPSAContribs(mol)
        expected.append(np.column_stack([rdMolDescriptors._CalcCrippenContribs(mol), *areas, charges])[middle])
        own = (bond for bond in mol.GetBonds() if min(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) in middle)
        conjugated += sum(bond.GetIsConjugated() for bond in own)
    np.testing.assert_allclose(found, np.vstack(expected), atol=1e-9)
    assert cells.conjugated.sum() == conjugated


@pytest.mark.parametrize("smiles", VARIED)
def test_bits_are_those_of_the_middle_of_a_long_chain(smiles):
    mol, middle = Chain(smiles).segment(12)
    expected = FOLDER.GetFingerprintAsNumPy(mol, fromAtoms=list(middle))
    np.testing.assert_array_equal(np.unpackbits(chain_bits(Chain(smiles))), expected)


def test_groups_are_found_where_rdkit_finds_them():
    smarts = [*PLACED_GROUPS.values(), *GROUPS.values(), "C(C)(C)CCCCC"]
    chains = [chain for chain in map(Chain, VARIED) if chain.linear]
    network, expected = Network(chains), []
    for mol, middle in (chain.segment(12) for chain in chains):
        anchors = [mol.GetSubstructMatches(Chem.MolFromSmarts(f"[$({each})]")) for each in smarts]
        expected += [[(atom,) in found for found in anchors] for atom in middle]
    np.testing.assert_array_equal(Patterns(smarts).anchors(network)[network.own], expected)


@pytest.mark.parametrize("smarts", ["C1CC1", "[C;$(C=O)]", "C" * 9])
def test_a_pattern_that_cannot_be_matched_is_refused(smarts):
    with pytest.raises(ValueError, match="cannot be matched"):
        Patterns([smarts])
