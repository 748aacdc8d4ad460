import gzip
from pathlib import Path

import pytest
from rdkit import Chem

from unipoly.chem.notations.registry import read_polymer

CASES = Path(__file__).parents[3] / "cases" / "formats"
SDF = (CASES / "repeat_units.sdf").read_text()
STRUCTURES = [
    "*CC(*)C |$star_e;;;star_e;$|",
    "*CCCC(*)OC(C)=O |Sg:n:1,2:m:ht,Sg:n:3,4,6,7,8,9:n:ht|",
    "*O[C@@H](C)C(*)=O |&1:2|",
    "{[][$]CC[$],[$]CC(C)[$][]}",
    "{[][<]CCO[>], [<]CC(C)O[>]; [<][H],[>]O[]}",
    "[*:1]CC([*:2])Cl|1.0|<1-2:1:1",
    "*CC(*)c1ccccc1 70 mol% + *CC(*)C#N 30 mol%",
    "block: *CC(*)c1ccccc1 70,5 wt % + *CC(*)C#N",
    "*CC* + *CC(*)C",
]


def test_cases(plan, values):
    rows = list(plan((CASES / "cx_brackets.smi").read_bytes()).rows())
    assert [row.names for row in rows] == [("EVA",), ("PEG",), ("head-to-head PVC",), ("racemic PLA",)]
    assert rows[1].structure == "*OCCO* |Sg:n:2,3,4:n:ht|"
    assert values((CASES / "cx_cells_unquoted.csv").read_bytes()) == [("tg", 265), ("tg", 206)]


@pytest.mark.parametrize("structure", STRUCTURES)
def test_a_structure_stays_whole_without_quotes(plan, structure):
    for separator in ",;\t|":
        (row,) = plan(f"name~smiles~Tg (K)\nX~{structure}~300\n".replace("~", separator)).rows()
        assert (row.structure, row.names, row.set_aside_cause != "damaged row") == (structure, ("X",), True)
    for gap in " \t":
        rows = plan(f"{structure}{gap}poly(a, b) 2\n{structure}\n", name="a.smi").rows()
        assert [(row.structure, row.names) for row in rows] == [(structure, ("poly(a, b) 2",)), (structure, ())]
    assert [row.structure for row in plan(f"{structure}\n", name="a.smi").rows()] == [structure]


def test_bars_that_are_separators_stay_so(values):
    assert values("smiles |Tg (K)|note\n{PP} |263|a: b\n") == [("tg", 263)]


def v3000(text):
    records = (record.partition("M  END\n") for record in text.split("$$$$\n")[:-1])
    return "".join(f"{Chem.MolToV3KMolBlock(Chem.MolFromMolBlock(a + end))}{data}$$$$\n" for a, end, data in records)


@pytest.mark.parametrize(
    "change",
    [str.encode, v3000, lambda text: gzip.compress(text.encode()), lambda text: text.replace("\n", "\r\n"),
     lambda text: text.replace("$$$$\n", "$$$$\n\n"), lambda text: text.removesuffix("$$$$\n")],
)  # fmt: skip
def test_sdf(plan, change):
    rows = plan(change(SDF), name="a.sdf").rows()
    found = [
        (read_polymer(row.structure).key, row.names, row.readings[0].property, row.readings[0].value) for row in rows
    ]
    assert found == [
        (read_polymer("*CCO*").key, ("PEO",), "tg", 206),
        (read_polymer("*CC(*)Cl").key, ("PVC",), "tg", 354),
    ]


@pytest.mark.parametrize(("old", "new"), [("  6  5  0", " 16  5  0"), ("M  END\n", ""), (" O   0", " Qq  0")])
def test_a_bad_record_costs_that_record(plan, old, new):
    bad, good = plan(SDF.replace(old, new, 1)).rows()
    assert (bad.number, bad.structure, bool(bad.set_aside), bad.readings) == (1, "PEO", True, [])
    assert (good.names, good.readings[0].value) == (("PVC",), 354)


def test_a_lone_molfile_without_a_title(plan):
    (row,) = plan(SDF[3 : SDF.index(">")], name="a.mol").rows()
    assert (read_polymer(row.structure).key, row.names) == (read_polymer("*CCO*").key, ())
