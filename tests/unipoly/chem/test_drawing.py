from xml.etree import ElementTree

import pytest
from rdkit import Chem

from unipoly.chem.drawing import bracketed, structure_png, structure_svg
from unipoly.chem.identity import canonical_smiles


@pytest.mark.parametrize("smiles", ["*CC(*)c1ccccc1", "*=CC=*", "*CC(*)C*", "*S*", "*CC(*)C(=O)[O-].[Na+]"])
def test_each_end_gets_a_bracket_and_the_unit_an_n(smiles):
    (unit,) = Chem.GetMolSubstanceGroups(bracketed(canonical_smiles(smiles)))
    assert len(unit.GetBrackets()) == smiles.count("*")
    labels = list(ElementTree.fromstring(structure_svg(canonical_smiles(smiles))).itertext())
    assert "n" in labels
    assert "*" not in labels


def test_a_one_carbon_unit_is_drawn_doubled():
    assert structure_svg(canonical_smiles("*C(F)(F)*")).count(">F<") == 4


@pytest.mark.parametrize(
    "smiles", ["*C/C=C\\C*", "*C/C=C/C*", "*C/C=C(C)\\C*", "*O[C@@H](C)C(*)=O", "*O[C@H](C)C(*)=O"]
)
def test_the_drawing_shows_the_right_stereoisomer(smiles):
    drawn = Chem.MolFromMolBlock(Chem.MolToMolBlock(bracketed(canonical_smiles(smiles))))
    assert canonical_smiles(Chem.MolToSmiles(drawn)) == canonical_smiles(smiles)


def test_png():
    assert structure_png("*CCO*").startswith(b"\x89PNG")
