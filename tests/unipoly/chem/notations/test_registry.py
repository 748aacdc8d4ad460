import csv
from pathlib import Path

import pytest

from unipoly.chem.notations.registry import read_polymer, read_statement

CASES = Path(__file__).parents[3] / "cases" / "notations"


@pytest.mark.parametrize(
    ("name", "column", "notation", "meant"),
    [
        ("bigsmiles", 1, "BigSMILES", ["*CCO*", "*CC(*)C"]),
        ("ce_th", 1, "placeholder ends", ["*CC(*)C", "*CCO*"]),
        ("r_ends", 1, "placeholder ends", ["*CC(*)C", "*CCO*"]),
        ("ladder_letters", 1, "ladder letters", ["*Oc1cc(*)c(*)cc1O*", "*CCO*"]),
        ("wdmpnn", 0, "wD-MPNN", ["*CC(*)C 30 mol% + *CC*", "*CC(*)Cl"]),
    ],
)
def test_case_files(name, column, notation, meant):
    texts = [row[column] for row in csv.reader((CASES / f"{name}.csv").read_text().splitlines()[1:])]
    assert read_statement(texts[0]).notation == notation
    assert [read_polymer(text).key for text in texts] == [read_polymer(text).key for text in meant]


@pytest.mark.parametrize("text", ["[X]CCO[X]", "[R']CCO[R'']", "*CCO[R]", "[Cu]OCC[Au]", "[R:1]CCO[R:2]"])
def test_placeholder_ends(text):
    assert read_polymer(text).key == "*CCO*"


def test_placeholders_in_the_one_line_form():
    assert read_polymer("[Th]CC[Lr] 40 wt% + [Th]CCO[Lr]").key == "*CCO* 60 wt% + *C* 40 wt%"


def test_what_may_be_no_end_is_not_taken_for_one(refusal):
    assert "write '*C#C*'" in refusal("[Cu]C#C[Cu]")
    assert "[R] is no element" in refusal("*CC(*)[R]")
    assert "[R1] is no element" in refusal("[R1]CC([R2])C(=O)O[R3]")
    assert "no ends" in refusal("[Na]OC(=O)CCC(=O)O[K]")
    assert "Au" in read_polymer("*CC(*)S[Au]").key
