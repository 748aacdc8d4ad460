import pytest
from rdkit import Chem

from unipoly.chem.chain import Chain


def test_polystyrene():
    chain = Chain("*CC(*)c1ccccc1")
    assert (chain.formula, chain.heavy_atoms, len(chain.backbone)) == ("C8H8", 8, 2)
    assert chain.weight == pytest.approx(104.15, abs=0.01)


def test_the_backbone_takes_in_fused_rings_but_not_spiro_rings():
    assert len(Chain("*c1ccc(*)c2ccccc12").backbone) == 10
    assert len(Chain("*OC1(*)CCCCC1").backbone) == 2


def test_oligomer_atoms_come_unit_by_unit():
    mol, middle = Chain("*OC(Cl)C(*)F").segment(3)
    assert [atom.GetSymbol() for atom in mol.GetAtoms()] == ["O", "C", "Cl", "C", "F"] * 3 + ["*", "*"]
    assert middle == range(5, 10)


@pytest.mark.parametrize(
    ("unit", "count", "molecule"),
    [
        ("*C*", 3, "CCC"),
        ("*=C=*", 1, "C=C=C"),
        ("*/C=C/*", 3, "C/C=C/C=C/C=C/C"),
        ("*c1ccc(*)[nH]1", 1, "c1ccc[nH]1"),
        ("*O[C@@H](C)C(*)=O", 2, "O[C@@H](C)C(=O)O[C@@H](C)C=O"),
        ("*c1cc(*)c(*)cc1*", 2, "c1ccccc1"),
    ],
)
def test_capped(unit, count, molecule):
    assert Chem.MolToSmiles(Chain(unit).capped(count)) == Chem.CanonSmiles(molecule)


def test_formula_keeps_isotopes_and_ions():
    assert Chain("*C(*)([2H])[2H]").formula == "CD2"
    assert Chain("*CC(*)C(=O)[O-].[Na+]").formula == "C3H3NaO2"
