import re

from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

from unipoly.library.molecules import all_molecules, find_molecule, molecule_smiles


def test_each_name_leads_to_its_own_molecule():
    assert all(find_molecule(name) is each for each in all_molecules() for name in (each.name, *each.other_names))


def test_each_structure_is_neutral_and_listed_once():
    structures = [molecule_smiles(each.smiles) for each in all_molecules()]
    assert len(set(structures) - {None}) == len(structures)
    assert {Chem.GetFormalCharge(Chem.MolFromSmiles(smiles)) for smiles in structures} == {0}


def test_the_formulas_of_gases_agree_with_their_structures():
    for gas in (each for each in all_molecules() if each.family == "gas" and each.name != "dimethyl ether"):
        formulas = (gas.other_names[0].removeprefix("i-"), CalcMolFormula(Chem.MolFromSmiles(gas.smiles)))
        assert len({frozenset(re.findall(r"[A-Z][a-z]?\d*", formula)) for formula in formulas}) == 1, gas.name
