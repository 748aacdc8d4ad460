"""CXSMILES and molfiles say the same things, so most cases are read in both."""

import pytest
from rdkit import Chem
from rdkit.Chem import rdDepictor

from unipoly.chem.notations.molfile import molfile_text
from unipoly.chem.notations.registry import read_polymer

PLLA = "*O[C@@H](C)C(*)=O"
ETHYLENE_PROPYLENE = "*CCCC(*)C |Sg:n:1,2:{}:ht,Sg:n:3,4,6:{}:ht{}|"
BRACKETS = [
    ("*OCCO* |Sg:n:2,3,4:n:ht|", "*CCO*"),
    ("[H]OCCO[H] |Sg:n:1,2,3:n:ht|", "*CCO*"),
    ("*CC(*)C |Sg:n:0,1,2,3,4:n:ht|", "*CC(*)C"),
    ("*c1ccc(*)cc1 |Sg:n:1,2,3,4,6,7::|", "*c1ccc(*)cc1"),
    ("*CC(*)Cl |Sg:n:1,2,4:n:hh|", "*CC(Cl)C(Cl)C*"),
    ("CO[C@@H](C)C(O)=O |Sg:n:1,2,3,4,6:n:ht|", PLLA),
    ("CCC/C=C\\C |Sg:n:1,2,3,4:n:ht|", "*C/C=C\\C*"),
    ("C/C=C/CC/C=C/C |Sg:n:2,3,4,5:n:ht|", "*CC=CC*"),
    ("*CC(*)C(=O)[O-].[Na+] |Sg:n:1,2,4,5,6:n:ht|", "*CC(*)C(=O)[O-].[Na+]"),
    ("COCCS(=O)(=O)[O-].[Na+] |Sg:n:1,2,3:n:ht|", "*CCO*"),
    ("*NCC(*)=O |Sg:n:2:5:ht,Sg:n:1,2,3,5:n:ht|", "*NCCCCCC(*)=O"),
    ("*CC(*)C(=O)OCCOC |Sg:n:6,7,8:2:ht,Sg:n:1,2,4,5,6,7,8,9,10:n:ht|", "*CC(*)C(=O)OCCOCCOC"),
    ("CCOCCO |Sg:n:1:11:ht,Sg:n:2,3,4:n:ht|", "*CCO*"),
    ("*CCCC(*)OC(C)=O |Sg:n:1,2:m:ht,Sg:n:3,4,6,7,8,9:n:ht|", "*CC* + *CC(*)OC(C)=O"),
    (ETHYLENE_PROPYLENE.format(0.3, 0.7, ""), "*CC* 30 mol% + *CC(*)C"),
    (ETHYLENE_PROPYLENE.format(45, "n", ""), "*CC* + *CC(*)C"),
    (ETHYLENE_PROPYLENE.format(60, 140, ",Sg:blk:1,2,3,4,6::"), "block: *CC* 30 mol% + *CC(*)C"),
    (ETHYLENE_PROPYLENE.format("x", "y", ",Sg:alt:1,2,3,4,6::"), "alternating: *CC* + *CC(*)C"),
    (ETHYLENE_PROPYLENE.format("x", "y", ",Sg:n:1,2,3,4,6:n:ht"), "*CC* + *CC(*)C"),
]
LABELS_AND_STEREO = [
    ("*CC(*)C |$star_e;;;star_e;$|", "*CC(*)C"),
    ("[*]CC([*])C |$_R1;;;_R2;$|", "*CC(*)C"),
    ("[H]NCC(O)=O |$_R1;;;;_R2;$|", "*NCC(*)=O"),
    ("*C[C@H](C)C* |$star_e;;;;;star_e$|", "*C[C@H](C)C*"),
    ("*CC=CC* |c:2|", "*C/C=C\\C*"),
    (f"{PLLA} |a:2|", PLLA),
    (f"{PLLA} |&1:2|", "*OC(C)C(*)=O"),
    (f"{PLLA} |r|", "*OC(C)C(*)=O"),
    ("*O[C@@H](C)C(=O)O[C@@H](C)C(*)=O |&1:2,7|", "*OC(C)C(*)=O"),
    ("*O[C@@H](C)C(=O)O[C@H](C)C(*)=O |&1:2,7|", "*O[C@@H](C)C(=O)O[C@H](C)C(*)=O"),
    ("*[C@H]1CC[C@H](*)CC1 |&1:1,4|", "*[C@H]1CC[C@H](*)CC1"),
    ("*C[C@H](C)* |o1:2|", "*C[C@H](C)*"),
]


def molfiles(cxsmiles):
    options = Chem.SmilesParserParams()
    options.removeHs = False
    mol = Chem.MolFromSmiles(cxsmiles, options)
    rdDepictor.Compute2DCoords(mol)
    return Chem.MolToMolBlock(mol), Chem.MolToV3KMolBlock(mol)


@pytest.mark.parametrize(("text", "meant"), BRACKETS + LABELS_AND_STEREO)
def test_cxsmiles(text, meant):
    assert read_polymer(text).key == read_polymer(meant).key


@pytest.mark.parametrize(("text", "meant"), [*BRACKETS, ("*CC(*)Cl", "*CC(*)Cl"), (f"{PLLA} |&1:2|", "*OC(C)C(*)=O")])
def test_molfiles(text, meant):
    assert {read_polymer(molfile_text(block)).key for block in molfiles(text)} == {read_polymer(meant).key}


@pytest.mark.parametrize("symbol", ["*  ", "R# ", "R1 ", "A  ", "Zz "])
def test_the_end_atoms_of_a_molfile(symbol):
    block = molfiles("BrCC(Br)Cl")[0].replace("Br ", symbol)
    assert read_polymer(molfile_text(block)).key == "*CC(*)Cl"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (f"{PLLA} |o1:2|", "one of two enantiomers"),
        ("*CC(*)* |$;;;;Ph$|", "'Ph' in place of atoms"),
        ("*CC(*)* |$star_e;;;star_e;_R1$|", "'_R1' in place of atoms"),
        ("*CC* |Sg:n:1,9:n:ht|", "an atom that it lacks"),
        ("C=CC |Sg:mon:0,1,2::|", "monomer"),
        ("*NCC(*)=O |Sg:n:2:5:ht|", "whole unit"),
        ("*CC(*)C(=O)OCCOC |Sg:n:6,7,8:m:ht|", "whole unit"),
        ("*CC(*)C(=O)OCCOC |Sg:n:6,7,8:m:ht,Sg:n:1,2,4,5,6,7,8,9,10:n:ht|", "unstated length"),
        ("*CC(*)Cl |Sg:n:1,2:n:ht|", "cuts 3 bonds"),
        ("*CCCO* |Sg:n:1,2:n:ht,Sg:n:2,3,4:m:ht|", "overlap"),
        ("*CC(*)c1ccccc1.*Cl |m:10:4.5.6|", "variable order or position"),
        ("*CC(*)(C)(C)C |$;$|", "valence"),
    ],
)
def test_refusals(text, says, refusal):
    assert says in refusal(text)


def test_molfiles_that_hold_no_polymer(refusal):
    plain = molfiles("*CC(*)C")[0]
    assert "damaged" in refusal(plain[:150], molfile_text)
    assert "marks no repeat unit" in refusal(molfiles("C=CC")[0], molfile_text)
    assert "'Ph' in place of atoms" in refusal(plain.replace("M  END", "A    5\nPh\nM  END"), molfile_text)
