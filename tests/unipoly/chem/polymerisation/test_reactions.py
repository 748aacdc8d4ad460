"""Monomers give the polymers that are known to be made of them, or a question, or a true cause."""

import math
import pickle

import pytest

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.polymerisation.reactions import AmbiguousMonomer, Product, mole_shares, polymerise
from unipoly.errors import StructureError
from unipoly.library.monomers import read_monomer

KAPTON = "*c1ccc(Oc2ccc(N3C(=O)c4cc5C(=O)N(*)C(=O)c5cc4C3=O)cc2)cc1"
PET = "*OCCOC(=O)c1ccc(C(*)=O)cc1"
POLYCARBONATE = "*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1"


def smiles(sample):
    return [read_monomer(name).smiles for name in sample.split(" + ")]


@pytest.mark.parametrize(
    ("sample", "unit", "route"),
    [
        ("GMA", "*CC(*)(C)C(=O)OCC1CO1", "addition"),
        ("HEMA", "*CC(*)(C)C(=O)OCCO", "addition"),
        ("MAh", "*C1C(=O)OC(=O)C1*", "addition"),
        ("vinylene carbonate", "*C1OC(=O)OC1*", "addition"),
        ("NaSS", "*CC(*)c1ccc(S(=O)(=O)[O-])cc1.[Na+]", "addition"),
        ("TMSP", "*C(C)=C(*)[Si](C)(C)C", "addition"),
        ("chloroprene", "*CC=C(Cl)C*", "1,4-addition"),
        ("DADMAC", "*CC1C[N+](C)(C)CC1C*.[Cl-]", "cyclopolymerisation"),
        ("MDO", "*OCCCCCC(*)=O", "ring-opening"),
        ("AGE", "*CC(COCC=C)O*", "ring-opening"),
        ("L-lactide", "*O[C@@H](C)C(*)=O", "ring-opening"),
        ("Ala-NCA", "*N[C@@H](C)C(*)=O", "ring-opening"),
        ("EtOx", "*CCN(*)C(=O)CC", "ring-opening"),
        ("D4", "*O[Si](*)(C)C", "ring-opening"),
        ("cis-cyclooctene", "*=CCCCCCCC=*", "ring-opening metathesis"),
        ("3HT", "*c1cc(CCCCCC)c(*)s1", "oxidative coupling"),
        ("2,6-xylenol", "*Oc1c(C)cc(*)cc1C", "oxidative coupling"),
        ("11-aminoundecanoic acid", "*NCCCCCCCCCCC(*)=O", "polyamide"),
        ("EG + TPA", PET, "polyester"),
        ("DMT + EG", PET, "polyester"),
        ("fumaric acid + EG", "*OCCOC(=O)/C=C/C(*)=O", "polyester"),
        ("MAh + EG", "*OCCOC(=O)C=CC(*)=O", "polyester"),
        ("NCCCCCCN.Cl.Cl + adipoyl chloride", "*NCCCCCCNC(=O)CCCCC(*)=O", "polyamide"),
        ("PMDA + ODA", KAPTON, "polyimide"),
        ("PMDA + t-CHDA", "*[C@H]1CC[C@@H](CC1)N1C(=O)c2cc3C(=O)N(*)C(=O)c3cc2C1=O", "polyimide"),
        ("TMAC + PDA", "*Nc1ccc(N2C(=O)c3ccc(C(*)=O)cc3C2=O)cc1", "poly(amide-imide)"),
        ("DABA + TPC", "*Nc1cc(C(=O)O)cc(NC(=O)c2ccc(C(*)=O)cc2)c1", "polyamide"),
        ("HDI + BDO", "*OCCCCOC(=O)NCCCCCCNC(*)=O", "polyurethane"),
        ("HDI + EDA", "*NCCNC(=O)NCCCCCCNC(*)=O", "polyurea"),
        ("BPA + phosgene", POLYCARBONATE, "polycarbonate"),
        ("DPC + BPA", POLYCARBONATE, "polycarbonate"),
        ("PO + CO2", "*CC(C)OC(=O)O*", "alternating ring-opening"),
        ("EO + succinic anhydride", "*OCCOC(=O)CCC(*)=O", "alternating ring-opening"),
        ("BPA + ECH", "*Oc1ccc(C(C)(C)c2ccc(OCC(O)C*)cc2)cc1", "poly(hydroxy ether)"),
        ("HQ + 4,4'-difluorobenzophenone", "*Oc1ccc(Oc2ccc(C(=O)c3ccc(*)cc3)cc2)cc1", "poly(arylene ether)"),
        ("Na2S + p-dichlorobenzene", "*Sc1ccc(*)cc1", "polysulfide"),
        ("DAR + TPA", "*c1ccc(-c2nc3cc4nc(*)oc4cc3o2)cc1", "polybenzoxazole"),
        ("2,5-dibromothiophene + benzene-1,4-diboronic acid", "*c1ccc(-c2ccc(*)s2)cc1", "Suzuki coupling"),
    ],
)
def test_known_polymers(sample, unit, route):
    (product,) = polymerise(smiles(sample))
    assert (canonical_smiles(product.unit), product.route) == (canonical_smiles(unit), route)


def test_a_unit_is_one_monomer_and_a_given_unit_stays():
    assert polymerise(["C=C", "O=C1COC(=O)CO1", "*CCCC*"]) == [
        Product("*CC*", "addition", (0,)),
        Product("*OCC(=O)OCC(*)=O", "ring-opening", (1,)),
        Product("*CCCC*", "as given", (2,)),
    ]


@pytest.mark.parametrize(
    ("sample", "labels"),
    [
        ("BD + S", ["1,4", "cis-1,4", "trans-1,4", "1,2"]),
        ("isoprene", ["1,4", "cis-1,4", "trans-1,4", "1,2", "3,4"]),
        ("norbornene", ["addition", "ring-opening"]),
        ("GMA + EO", ["vinyl", "ring-opening"]),
        ("HAB + IPC", ["polybenzoxazole", "polyamide"]),
    ],
)
def test_two_ways_are_asked_about_and_each_answer_is_taken(sample, labels):
    monomers = smiles(sample)
    with pytest.raises(AmbiguousMonomer) as caught:
        polymerise(monomers)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.monomer, list(error.choices), error.cause) == (monomers[0], labels, "ambiguous monomer")
    for label, unit in error.choices.items():
        assert polymerise(monomers, {monomers[0]: label})[0].unit == unit
    with pytest.raises(AmbiguousMonomer):
        polymerise(monomers, {monomers[0]: "sideways"})


def test_an_answer_holds_for_any_spelling():
    assert polymerise(["C(=C)C=C"], {"C=CC=C": "cis-1,4"})[0].unit == r"*C/C=C\C*"


@pytest.mark.parametrize(
    ("sample", "route"),
    [
        ("NB + E", "addition"),
        ("NB + COE", "ring-opening metathesis"),
        ("MAh + S", "addition"),
        ("MAh + GMA", "addition"),
        ("CO + E", "addition"),
        ("itaconic acid + GMMA", "addition"),
        ("itaconic acid + BDO", "polyester"),
        ("GMA + CO2", "alternating ring-opening"),
        ("GMA + CL", "addition"),
    ],
)
def test_a_partner_settles_the_way(sample, route):
    assert polymerise(smiles(sample))[0].route == route


@pytest.mark.parametrize(
    ("sample", "cause"),
    [
        ("S + DVB", "cross-linker"),
        ("adipic acid + glycerol", "cross-linker"),
        ("MDA + DGEBA", "cross-linker"),
        ("tetrabromobisphenol A", "monomer without partner"),
        ("TPA + IPA", "monomer without partner"),
        ("DMPA + adipic acid", "monomer without partner"),
        ("PMDA + EG", "monomer without partner"),
        ("phthalic anhydride + ODA", "monomer without partner"),
        ("CO2 + S", "monomer without partner"),
        ("MAh + PG + S", "monomers of different reactions"),
        ("PMDA + ODA + MDI + BDO", "monomers of different reactions"),
        ("aniline + formaldehyde", "monomers of different reactions"),
        ("C=C.C=CC", "several monomers"),
        ("Cc1ccccc1", "no known polymerisation"),
        ("C=C1CCC2CC1C2(C)C", "no known polymerisation"),
    ],
)
def test_refusals(sample, cause):
    with pytest.raises(StructureError) as error:
        polymerise(smiles(sample))
    assert error.value.cause == cause


@pytest.mark.parametrize(
    ("sample", "shares", "expected"),
    [
        ("S + MMA", [3, 1], [0.75, 0.25]),
        ("TPA + IPA + EG", [70, 30, 100], [0.7, 0.3]),
        ("TPA + IPA + EG", [35, 15, 50], [0.7, 0.3]),
        ("EG + TPA + IPA", [math.nan, 70, 30], [0.7, 0.3]),
        ("EG + TPA + IPA", [100, 100, 0], [1, 0]),
        ("EG + TPA", [math.nan, math.nan], [1]),
        ("6FDA + ODA + BPDA + PDA", [80, 50, 20, 50], [0.4, 0.4, 0.1, 0.1]),
        ("PHBA + TPA + BP", [60, 20, 20], [0.75, 0.25]),
        ("PHBA + TPA + EG", [60, 40, math.nan], [0.6, 0.4]),
        ("PO + CHO + CO2", [70, 30, 100], [0.7, 0.3]),
        ("TPA + IPA + EG", [math.nan, math.nan, 100], [math.nan, math.nan]),
    ],
)
def test_mole_shares(sample, shares, expected):
    assert mole_shares(polymerise(smiles(sample)), shares) == pytest.approx(expected, nan_ok=True)


def test_an_excess_of_epoxide_is_not_taken_for_an_alternating_chain():
    with pytest.raises(StructureError, match="ether links"):
        mole_shares(polymerise(smiles("PO + CO2")), [80, 20])
