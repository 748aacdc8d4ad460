import numpy as np
import pytest

from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES, named_descriptors
from unipoly.chem.descriptors.named import describe as describe_all
from unipoly.chem.fingerprint import chain_bits, chain_counts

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
