import pytest

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.substructure import matcher
from unipoly.errors import UnipolyError


@pytest.mark.parametrize(
    ("smarts", "smiles", "expected"),
    [
        ("C(=O)O[#6]", "*OCCCC(*)=O", True),
        ("OCCOCCOCCO", "*CCO*", True),
        ("OCO", "*CCO*", False),
        ("C" * 30, "*CC*", True),
        ("[CH3]", "*CC*", False),
        ("[OH]", "*CCO*", False),
        ("[!#6]", "*CC*", False),
        ("[C;!$(C(C)C)]", "*CC*", False),
        ("[F,Cl]", "*CC(*)Cl", True),
        ("[!F]", "*CC*", True),
        ("[#14]O[Si]", "*O[Si](*)(C)C", True),
        ("[Si]", "*CCO*", False),
        ("[R]", "*CCO*", False),
        ("C=CC=CC=C", "*=CC=*", True),
        ("C1=CC=CC=C1", "*CC(*)c1ccccc1", True),
        ("[H]OC=O", "*CC(*)C(=O)O", True),
        ("[H]OC=O", "*CC(*)C(=O)OC", False),
        ("[Na+]", "*CC(*)C(=O)[O-].[Na+]", True),
        ("C/C=C\\C", "*C/C=C\\C*", True),
        ("C/C=C\\C", "*C/C=C/C*", False),
        ("[!#6]", "*CC(*)C*", False),
    ],
)
def test_patterns_match_the_infinite_chain(smarts, smiles, expected):
    assert matcher(smarts)(canonical_smiles(smiles)) is expected


@pytest.mark.parametrize("smarts", ["", "C(=O", "C Cl", "ester"])
def test_a_bad_pattern_is_refused(smarts):
    with pytest.raises(UnipolyError, match="not valid SMARTS"):
        matcher(smarts)
