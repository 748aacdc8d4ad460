import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.explaining.contrasts import contrasts


@pytest.mark.parametrize(
    ("smiles", "group", "count", "having", "lacking"),
    [
        ("*CC(*)c1ccc(C#N)cc1", "nitrile", 1, None, "*CC(*)c1ccccc1"),
        ("*CC(*)c1ccc(C#N)cc1", "p-phenylene", 1, None, "*CC(*)C#N"),
        ("*CC(*)C(=O)OCCCC", "butyl", 1, None, "*CC(*)C(=O)OC"),  # Not the acid.
        ("*OCCOC(=O)c1ccc(C(*)=O)cc1", "ester", 2, None, "*CCOC(=O)c1ccc(*)cc1"),  # The cut parts one of them.
        ("*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1", "isopropylidene", 1, None, "*Oc1ccc(-c2ccc(OC(*)=O)cc2)cc1"),
        ("*Oc1c(C)cc(*)cc1C", "benzene", 1, "*Oc1ccc(*)cc1", "*CO*"),
        ("*CO*", "methylene", 1, "*CCO*", "*CO*"),  # No peroxide.
        ("*C/C=C(C)\\C*", "methyl", 1, None, "*C/C=C\\C*"),
        ("*C/C=C(C)/C*", "methyl", 1, None, "*C/C=C/C*"),
        ("*O[C@@H](CCCl)CC(*)=O", "chloro", 1, None, "*O[C@@H](CC)CC(*)=O"),
        ("*CC(*)c1ccc(S(=O)(=O)[O-])cc1.[Na+]", "sulfonate", 1, None, "*CC(*)c1ccccc1"),
        ("block: *CC* 30 mol% + *CC(*)(C)Cl", "chloro", 1, None, "block: *CC* 30 mol% + *CC(*)C"),
    ],
)
def test_a_pair_differs_by_its_group_alone(smiles, group, count, having, lacking):
    (pair,) = (each for each in contrasts(read_polymer(smiles)) if each.group == group)
    assert len(pair.sites) == count
    assert (pair.having.key, pair.lacking.key) == (read_polymer(having or smiles).key, read_polymer(lacking).key)


def test_each_unit_of_a_copolymer_is_left_out():
    pairs = contrasts(read_polymer("*CC* 50 mol% + *CC(*)Cl 25 mol% + *CCO*"))
    assert "methine" not in [pair.group for pair in pairs]
    lacking = {pair.fragment: pair.lacking.key for pair in pairs if pair.place == "unit"}
    assert len(lacking) == 3 and lacking["*CC*"] == read_polymer("*CC(*)Cl 50 mol% + *CCO*").key
