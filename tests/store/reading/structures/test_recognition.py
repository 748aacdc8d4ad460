import subprocess
import sys
import time

import pytest

from unipoly_store.reading.structures.recognition import looks_like_repeat_unit


@pytest.mark.parametrize(
    "cell",
    [
        "*CC(*)C(=O)[O-].[Na+]",
        "[R1]CCO[R2]",
        "[Cu]OCC[Au]",
        "[Cs]CC[Cs]",
        "[e]Oc1cc([d])c([g])cc1O[t]",
        "CO{[>][<]CCO[>],[<]CC(C)O[>][<]}[H]",
        "{$CC$}",
        "*CC(*)C |$star_e;;;star_e;$|",
        "COCCOC |Sg:n:2,3,4:n:ht|",
        "[*:1]CC[*:2].[*:3]CCO[*:4]|0.5|0.5|<1-3:0.5:0.5<2-4:0.5:0.5~20",
        "block: *CC* 30 mol% + *CC(*)C 70 mol%",
        "*CC* 30 mol% + *CC(*)C 70 wt%",
        "*CC*, *CCO*",
        "*CC*-b-*CCO*",
    ],
)
def test_every_notation_is_known(cell):
    assert looks_like_repeat_unit(cell)


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "poly{2-[(methacryloyl)oxy]ethanol}",
        "PS-b-PMMA",
        "styrene 70 mol% + acrylonitrile 30 mol%",
        "**Note** see above",
        "[Li+].[Cl-]",
        "[Na]OC(=O)C(=O)O[Na]",
        "C=Cc1ccccc1",
        "CCO |(0,0,;1,1,;2,0,)|",
        '{"Tg": [373]}',
        "*CC*,373",
        "*CC* 373",
        "*CC*|373|K",
        "*CC*\t70\t*CCO*\t30",
        "*CC* |$star_e;;;star_e$|,195",
        "{[][$]CC[$][]},195",
    ],
)
def test_names_molecules_and_whole_lines_are_not_units(cell):
    assert not looks_like_repeat_unit(cell)


@pytest.mark.parametrize("piece", ["{", "[", "+", "*C* 1", " 1:*", "[Cu]", "|1"])
def test_a_long_cell_is_quick(piece):
    start = time.process_time()
    for length in (19_000, 300_000):
        looks_like_repeat_unit(piece * (length // len(piece)) + "?")
    assert time.process_time() - start < 2


def test_it_loads_no_rdkit():
    code = "import sys, unipoly_store.reading.structures.recognition; assert 'rdkit' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
