import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.notations.registry import read_polymer

# Each row is one backbone piece in its several drawings. No two rows are the same substance, in either direction.
PIECES = [
    ["C", "[CH2]"],
    ["O", "[O]"],
    ["c1ccc(cc1)", "C1=CC=C(C=C1)"],
    ["[C@H](C)"],
    ["C/C=C\\C"],
    ["S(=O)(=O)", "[S+2]([O-])([O-])", "[S+]([O-])(=O)"],
    ["S(=O)", "[S+]([O-])"],
    ["P(=O)(C)", "[P+]([O-])(C)"],
    ["C([N+](=O)[O-])", "C(N(=O)=O)"],
    ["C(ON=O)"],
    ["C(CN=[N+]=[N-])", "C(C[N-][N+]#N)"],
    ["C(C(=O)[O-])", "C(C([O-])=O)"],
    ["C(C(=O)O[Na])", "C(C(=O)[O-].[Na+])"],
    ["C(C(=O)O[Li])"],
    ["C(n1cc[n+](C)c1)", "C([n+]1ccn(C)c1)", "C(N1C=CN(C)[CH+]1)"],
    ["C(n1ccc[n+]1C)", "C([n+]1cccn1C)"],
    ["C(c1c[nH]cn1)", "C(c1cnc[nH]1)", "C(C1=CN=CN1)"],
    ["C(c1cn([2H])cn1)"],
    ["C(c1cn(C)cn1)"],
    ["C(c1cncn1C)"],
    ["C(c1nnn[nH]1)", "C(c1nn[nH]n1)"],
    ["C(C1=NCC(C)N1)", "C(C1=NC(C)CN1)"],
    ["C(c1ccc([O-])cc1)", "C([C-]1C=CC(=O)C=C1)"],
    ["C(C(=O)[CH-]C(C)=O)", "C(C([O-])=CC(C)=O)", "C(C(=O)C=C(C)[O-])"],
    ["C(C(=O)CC(C)=O)"],
    ["C(C(=O)C=C(C)O)"],
    ["CS(=O)(=O)[N-]S(=O)(=O)C", "CS([O-])(=O)=NS(=O)(=O)C", "CS(=O)(=O)N=S([O-])(=O)C"],
    ["CNC(=[NH2+])NC", "C[NH+]=C(N)NC", "CNC(N)=[NH+]C"],
    ["Cn1cc[n+](c1)C", "C[n+]1ccn(c1)C"],
    ["c1nnc([nH]1)", "c1n[nH]c(n1)", "c1[nH]nc(n1)"],
    ["c1nc2ccc(cc2[nH]1)", "c1[nH]c2ccc(cc2n1)"],
    ["c1n(C)c2ccc(cc2[n+]1C)", "c1[n+](C)c2ccc(cc2n1C)"],
    ["c1nc2cc3nc([nH]c3cc2[nH]1)", "c1nc2cc3[nH]c(nc3cc2[nH]1)", "c1[nH]c2cc3nc([nH]c3cc2n1)"],
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4), st.integers(1, 3), st.randoms(use_true_random=True))
def test_identity_survives_redrawing(pieces, copies, random):
    shift = random.randrange(len(pieces))
    redrawn = "[1*]" + "".join(map(random.choice, (pieces[shift:] + pieces[:shift]) * copies)) + "[2*]"
    (respelled,) = Chem.MolToRandomSmilesVect(
        Chem.MolFromSmiles(redrawn), 1, randomSeed=random.randint(1, 1000), allHsExplicit=random.random() < 0.3
    )
    canonical = canonical_smiles("*" + "".join(piece[0] for piece in pieces) + "*")
    assert canonical_smiles(respelled) == canonical
    assert canonical_smiles(canonical) == canonical


def test_identity_survives_brackets():
    for piece in PIECES[:8]:
        capped = f"FCO{piece[-1]}CCl"
        atoms = ",".join(map(str, range(1, Chem.MolFromSmiles(capped).GetNumAtoms() - 1)))
        assert read_polymer(f"{capped} |Sg:n:{atoms}:n:ht|").key == canonical_smiles(f"*CO{piece[0]}C*")


def test_true_isomers_stay_apart():
    assert len({canonical_smiles(f"*[SiH2]{piece[0]}[SiH2]O*") for piece in PIECES}) == len(PIECES)


@pytest.mark.parametrize(
    "unit",
    [
        "*CC(*)c1ccc(C[n+]2ccc(N(C)C)cc2)cc1",
        "*CC(*)c1cc([O-])ccc1[N+](=O)[O-]",
        "*CC(*)N(C)c1ccc2nc3ccc(N(C)C)cc3[s+]c2c1",
        "*CC(*)c1ccccc1-c1c2ccc(=O)cc2oc2cc([O-])ccc12",
        "*CC(*)NC(=[NH2+])NC(=[NH2+])NC",
        "*CC(*)c1nc(C#N)c(C)[n-]1",
        "*CC(*)c1ccc(-c2n(C)cc[n+]2C)cc1-c1n(C)cc[n+]1CC",
        "*CC(*)c1c(C)c2n(c1C)[B-](F)(F)[n+]1c(C)ccc1=C2C",
    ],
)
def test_the_resonance_forms_that_rdkit_lists_are_one(unit):
    forms = {Chem.MolToSmiles(form) for form in Chem.ResonanceMolSupplier(Chem.MolFromSmiles(unit), Chem.KEKULE_ALL)}
    assert len(forms) > 1
    assert {canonical_smiles(form) for form in forms} == {canonical_smiles(unit)}


@pytest.mark.parametrize(
    "unit",
    [
        "*CC(*)C(=O)[O-].[Na+]",
        "*CC(*)n1cc[n+](C)c1.[Br-]",
        "*CC(*)c1ccc(S(=O)(=O)[N-]S(=O)(=O)C(F)(F)F)cc1.[Li+]",
        "*CC(*)c1cc[n+]([O-])cc1",
        "*CC(*)C[n+]1ccc(N(C)C)cc1.[Cl-]",
        "*CC(*)C(=O)C=[N+]=[N-]",
        "*CC(*)c1nnn[nH]1",
        "*CC(*)c1cc2cccnc2[nH]1",
        "*c1ccc2[nH]c(*)nc2c1",
    ],
)
def test_the_usual_drawing_is_kept(unit):
    assert canonical_smiles(unit) == unit


def test_a_ladder_unit_has_one_drawing_too():
    assert canonical_smiles("*c1c(*)c(*)c2[nH]cnc2c1C*") == canonical_smiles("*c1c(*)c(*)c2nc[nH]c2c1C*")
