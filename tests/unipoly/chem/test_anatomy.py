import pytest

from unipoly.chem.anatomy import Anatomy, polymer_class
from unipoly.chem.chain import Chain
from unipoly.chem.identity import canonical_smiles

KAPTON = "*c1ccc(Oc2ccc(N3C(=O)c4cc5C(=O)N(*)C(=O)c5cc4C3=O)cc2)cc1"


@pytest.mark.parametrize(
    ("smiles", "expected"),
    [
        ("*CC*", "polyolefin"),
        ("*CC(*)c1ccccc1", "polystyrene"),
        ("*C(F)(F)C(*)(F)F", "fluoropolymer"),
        ("*CC(*)Cl", "poly(vinyl halide)"),
        ("*CC(*)(C)C(=O)OC", "polymethacrylate"),
        ("*CC(*)C(=O)OC", "polyacrylate"),
        ("*CC(*)OC(C)=O", "poly(vinyl ester)"),
        ("*CC(*)C(N)=O", "polyacrylamide"),
        ("*CC=C(C)C*", "polydiene"),
        ("*C1C2CCC(C2)C1*", "cyclic olefin polymer"),
        ("*=CC=*", "conjugated polymer"),
        ("*c1ccc(*)s1", "polythiophene"),
        ("*Cc1ccc(C*)cc1", "polyarylene"),
        ("*CO*", "polyacetal"),
        ("*CCCCCC[N+](*)(C)C.[Br-]", "ionene"),
        ("*CCCCn1cc[n+](*)c1.[Br-]", "ionene"),
        ("*CC(*)(C#N)C(=O)OCC", "polycyanoacrylate"),
        ("*c1ccc2c(c1)C(C)(C)c1cc(*)ccc1-2", "conjugated polymer"),
        ("*CCO*", "polyether"),
        ("*OC(C)C(*)=O", "polyester"),
        ("*NCCCCCC(*)=O", "polyamide"),
        ("*OCCOC(=O)NCCCCNC(*)=O", "polyurethane"),
        ("*NCCCCNC(*)=O", "polyurea"),
        ("*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1", "polycarbonate"),
        ("*Oc1ccc(Oc2ccc(C(=O)c3ccc(*)cc3)cc2)cc1", "polyketone"),
        ("*Oc1ccc(S(=O)(=O)c2ccc(*)cc2)cc1", "polysulfone"),
        ("*O[Si](*)(C)C", "polysiloxane"),
        ("*OC1C(CO)OC(*)C(O)C1O", "polysaccharide"),
        (KAPTON, "polyimide"),
    ],
)
def test_class_comes_from_the_backbone(smiles, expected):
    assert polymer_class(Chain(canonical_smiles(smiles))) == expected


@pytest.mark.parametrize("cut", ["*OCCCC(*)=O", "*CC(=O)OCC*", "*C(=O)CCCO*"])
def test_a_linkage_is_found_wherever_the_unit_is_cut(cut):
    anatomy = Anatomy(Chain(cut))
    assert anatomy.linkages == ("ester",)
    assert anatomy.side_groups == ()


def test_backbone_and_side_groups_are_told_apart():
    benzyl_acrylate = Anatomy(Chain("*CC(*)C(=O)OCc1ccccc1"))
    assert (benzyl_acrylate.linkages, benzyl_acrylate.backbone_rings) == ((), ())
    assert (benzyl_acrylate.side_groups, benzyl_acrylate.side_rings) == (("ester",), ("benzene",))
    kapton = Anatomy(Chain(KAPTON))
    assert (kapton.linkages, kapton.backbone_rings, kapton.side_groups) == (("imide", "ether"), ("benzene",), ())
