"""The example file's structures agree with their names."""

import csv
import re
from collections import Counter
from pathlib import Path

import pytest
from rdkit import Chem

from unipoly.chem.identity import canonical_smiles

HERE = Path(__file__).parent


def read(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


POLYMERS = {row["name"]: row for row in read(HERE.parents[1] / "examples" / "polymers.csv")}
BALANCES = {row["name"]: row["balance"] for row in read(HERE / "monomers.csv")}


def atoms_of_balance(balance):
    """Count the atoms in a sum of formulas such as ``C2H6O2 + C8H6O4 - 2 H2O``."""
    atoms = Counter()
    for sign, factor, formula in re.findall(r"([+-]) (?:(\d+) )?(\w+)", f"+ {balance}"):
        for element, count in re.findall(r"([A-Z][a-z]?)(\d*)", formula):
            atoms[element] += int(f"{sign}{factor or 1}") * int(count or 1)
    return {element: count for element, count in atoms.items() if count}


def test_every_unit_has_the_formula_of_its_monomers():
    found = {}
    for name, row in POLYMERS.items():
        mol = Chem.AddHs(Chem.MolFromSmiles(row["smiles"]))
        found[name] = dict(Counter(atom.GetSymbol() for atom in mol.GetAtoms() if atom.GetAtomicNum()))
    assert found == {name: atoms_of_balance(balance) for name, balance in BALANCES.items()}


def test_structures_and_abbreviations_are_distinct():
    assert len({canonical_smiles(row["smiles"]) for row in POLYMERS.values()}) == len(POLYMERS) >= 150
    abbreviations = [row["abbreviation"] for row in POLYMERS.values() if row["abbreviation"]]
    assert len(set(abbreviations)) == len(abbreviations)


@pytest.mark.parametrize(
    ("name", "geometry"),
    [
        ("cis-1,4-Polybutadiene", Chem.BondStereo.STEREOZ),
        ("trans-1,4-Polybutadiene", Chem.BondStereo.STEREOE),
        ("cis-1,4-Polyisoprene", Chem.BondStereo.STEREOZ),
        ("trans-1,4-Polyisoprene", Chem.BondStereo.STEREOE),
    ],
)
def test_rubbers_have_the_geometry_in_their_name(name, geometry):
    mol = Chem.MolFromSmiles(POLYMERS[name]["smiles"].replace("*", "C"))
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    assert geometry in [bond.GetStereo() for bond in mol.GetBonds()]


@pytest.mark.parametrize("higher", ["Tm (°C)", "Td (°C)"])
def test_glass_transition_is_the_lowest_temperature(higher):
    both = [row for row in POLYMERS.values() if row["Tg (°C)"] and row[higher]]
    assert len(both) > 40
    assert [row["name"] for row in both if float(row["Tg (°C)"]) >= float(row[higher])] == []
