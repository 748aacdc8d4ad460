"""The files of tests/cases/samples, with their right results."""

import pytest

from unipoly.chem.polymer import compose
from unipoly.errors import UnipolyError

SERIES = [f"{{PS}} {share} mol% + {{PBA}} {100 - share} mol%" for share in (80, 50, 20)]


def test_a_lab_series(case, check_polymers, settings):
    text = case("samples/lab_series.csv")
    read = check_polymers(text, [*SERIES, "{PS}", "{PS}", "{PS}"])
    assert settings(text)[3:] == [{"mn": (mass, "g/mol")} for mass in (3000, 100_000, 1500)]
    assert [column.role for column in read.columns] == ["id", "smiles1", "smiles2", "share1", "condition", "property"]
    assert {("kind", "not stated, so random"), ("shares", "mol%, from the header")} <= set(read.notes)


@pytest.mark.parametrize("columns", [{}, {"f_BA": "share2"}])
def test_a_second_unit(case, plan, check_polymers, values, columns):
    text = case("samples/second_unit.csv")
    with pytest.raises(UnipolyError, match=r"--shares mol.*--column f_BA=share2"):
        plan(text)
    check_polymers(text, ["{PS}", *SERIES], shares="mol", columns=columns)
    assert values(text, shares="mol", columns=columns)[0] == ("tg", 373.15)


def test_three_units(case, plan, check_polymers):
    text = case("samples/three_units.csv")
    with pytest.raises(UnipolyError, match="--shares"):
        plan(text)
    check_polymers(text, ["{PS}", "*CC(*)Cl 60 wt% + *CC(*)OC(C)=O 40 wt%", "{PP}"], shares="wt")


def test_units_in_one_cell(case, check_polymers):
    both, blend = "{PS} 75 wt% + {PAN} 25 wt%", "blend: {PS} 50 wt% + *Oc1c(C)cc(*)cc1C 50 wt%"
    read = check_polymers(case("samples/one_cell.csv"), [both, both, f"block: {both}", blend])
    assert compose(next(read.rows()).stated()).components[0].mole_fraction == pytest.approx(0.604, abs=0.001)


def test_monomers_by_name(case, check_polymers):
    expected = ["{PS} 70 mol% + {PBA} 30 mol%", "{PMMA} 50 mol% + {PBA} 50 mol%", "{PS}", "unknown monomer"]
    read = check_polymers(case("samples/by_name.csv"), expected)
    assert ("monomer BA", "n-butyl acrylate, *CC(*)C(=O)OCCCC") in read.notes
    assert "our new monomer" in list(read.rows())[3].set_aside


def test_a_dimer_with_shares(case, check_polymers):
    text = case("samples/dimer_with_shares.csv")
    read = check_polymers(text, ["copolymer or blend"] * 3)
    assert "--column SMILES=metadata" in next(read.rows()).set_aside
    check_polymers(text, [line.replace("mol", "wt") for line in SERIES], columns={"SMILES": "metadata"})


def test_solvents(case, settings):
    assert settings(case("samples/solvent_smiles.csv")) == [{"solvent": smiles} for smiles in ("Cc1ccccc1", "CO", "O")]


def test_conditions_of_decomposition(case, settings):
    usual = {"atmosphere": "nitrogen", "heating_rate": (10, "K/min"), "weight_loss": (5, "%")}
    expected = [usual, usual, usual | {"atmosphere": "air"}, usual | {"weight_loss": (50, "%")}]
    assert settings(case("samples/td_conditions.csv")) == expected
