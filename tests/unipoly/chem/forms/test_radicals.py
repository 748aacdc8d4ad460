import pytest

from unipoly.chem.chain import Chain
from unipoly.chem.identity import canonical_smiles
from unipoly.errors import StructureError


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("[Si](C[*:2])[*:1]", "*C[SiH2]*"),
        ("*[C]C(*)Cl", "*CC(*)Cl"),
        ("*C[CH]*", "*CC*"),
        ("*CC(*)[O]", "*CC(*)O"),
        ("*[N]CCCCCC(*)=O", "*NCCCCCC(*)=O"),
        ("*CC(*)c1ccc([O])cc1", "*CC(*)c1ccc(O)cc1"),
        ("*CC(*)C[N+](C)C", "*CC(*)C[NH+](C)C"),
        ("*C[Ge]*", "*[CH2][GeH2]*"),
    ],
)
def test_a_radical_is_shown_with_its_hydrogens(text, meant):
    with pytest.raises(StructureError) as raised:
        canonical_smiles(text)
    assert raised.value.cause == "radical"
    assert canonical_smiles(str(raised.value).split()[-1]) == canonical_smiles(meant)


@pytest.mark.parametrize(
    "text",
    [
        "*CC(*)C1CC(C)(C)N([O])C(C)(C)C1",
        "*N([O])c1ccc(*)cc1",
        "*CC(*)C1=NN(C)C(=O)N(C)[N]1",
        "*CC(*)c1cc(C(C)(C)C)c([O])c(C(C)(C)C)c1",
        "*[C](c1ccccc1)c1ccc(*)cc1",
        "*O[Sn]OCC*",
        "*[Ge]OCCO*",
        "*C#C[Pt]C#Cc1ccc(*)cc1",
        "*O[Si](*)(C)C",
        "*C[C](*)(C)C",
    ],
)
def test_stable_radicals_metals_and_full_atoms_are_kept(text):
    assert canonical_smiles(canonical_smiles(text)) == canonical_smiles(text)


def test_a_radical_that_is_already_stored_still_builds():
    assert Chain("*[C]C(*)Cl").oligomer(2).GetNumHeavyAtoms() == 6
