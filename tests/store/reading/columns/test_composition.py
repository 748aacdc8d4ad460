import pytest

from unipoly.errors import UnipolyError

MIXTURE = "copolymer or blend"
BY_MOLE, BY_MASS = "{PS} 75 mol% + {PMMA} 25 mol%", "{PS} 75 wt% + {PMMA} 25 wt%"


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("SMILES A;SMILES B;wt% B", "{PS};{PMMA};25", BY_MASS),
        ("smiles;smiles2;mol% 2", "{PS};{PMMA};25,0 %", BY_MOLE),
        ("SMILES_0;SMILES_1;mol_frac_0;mol_frac_1", "[Th]CC([Lr])c1ccccc1;[Th]CC([Lr])(C)C(=O)OC;0.75;0.25", BY_MOLE),
        ("monoA;monoB;wA", "{PS};{PMMA};0.75", BY_MASS),
        ("First monomer;Second monomer;Weight fraction of first monomer", "styrene;MMA;0.75", BY_MASS),
        ("Monomer 1 name;Monomer 1 SMILES;Monomer 2;x1 (mol fraction)", "ours;C=Cc1ccccc1;MMA;0.75", BY_MOLE),
        ("Monomer 1;Monomer 2;Molar ratio", "styrene;MMA;3:1", BY_MOLE),
        ("Monomer 1;Monomer 2;Composition (wt%)", "styrene;MMA;3:1", BY_MASS),
        ("Monomer 1;Monomer 2;Composition", "styrene;MMA;75-25 w/w", BY_MASS),
        ("Monomer 1;Monomer 2;Composition;Composition unit", "styrene;MMA;[0.75, 0.25];mol", BY_MOLE),
        ("Monomer A;Monomer B;B:A (wt)", "styrene;MMA;25:75", BY_MASS),
        ("Monomer A;Monomer B;Styrene (mol%)", "MMA;St;75", BY_MOLE),
        ("M1;M2;M1/M2 (mol/mol)", "styrene;MMA;75/25", BY_MOLE),
        ("M1;M2;Feed mol% 1;Copolymer mol% 1", "styrene;MMA;50;75", BY_MOLE),
        ("Monomers;Composition (mol%)", "styrene, MMA;75/25", BY_MOLE),
        ("Monomers;Notes", "styrene 75 mol% + MMA 25 mol%;", BY_MOLE),
        ("BA (mol%);Styrene (mol%);MMA (mol%)", ";75;25", BY_MOLE),
        ("Name;St/MMA (wt%)", "x;75/25", BY_MASS),
        ("SMILES;MMA content (wt%)", "{PS};25", BY_MASS),
        ("SMILES;Comonomer;Comonomer content (mol%)", "{PS};MMA;25", BY_MOLE),
        ("SMILES;Monomer 1;Monomer 2;mol% 1", "*CC(c1ccccc1)CC(*)(C)C(=O)OC;styrene;MMA;75", BY_MOLE),
        ("SMILES;Monomer 2", "{PS};MMA", "{PS} + {PMMA}"),
        ("SMILES;monomer_1;monomer_2", "{PS};styrene;MMA", "{PS} + {PMMA}"),
        ("Polymer 1;Polymer 2;Blend ratio (w/w)", "{PS};{PMMA};75/25", f"blend: {BY_MASS}"),
        ("Block A;Block B;wt% A", "{PS};{PMMA};75", f"block: {BY_MASS}"),
        ("Name;SMILES 1;SMILES 2;wt% 1", "PS-g-PMMA;{PS};{PMMA};75", f"graft: {BY_MASS}"),
        ("SMILES 1;SMILES 2;kind", "{PS};{PMMA};alt", "alternating: {PS} + {PMMA}"),
        ("Name;SMILES;LA:GA (mol)", "x;*OC(C)C(*)=O;3:1", "*OC(C)C(*)=O 75 mol% + *OCC(*)=O 25 mol%"),
        ("Diol;Diacid", "ethylene glycol;terephthalic acid", "{PET}"),
        (
            "Diol;Diacid 1;Diacid 2;Diacid 2 (mol%)",
            "ethylene glycol;terephthalic acid;adipic acid;30",
            "{PET} 70 mol% + *OCCOC(=O)CCCCC(*)=O 30 mol%",
        ),
    ],
)
def test_layouts(check_polymers, headers, cells, expected):
    read = check_polymers(f"{headers};Tg (K)\n{cells};370\n", [expected])
    assert list(read.properties) == ["tg"]


def test_a_basis_above_the_monomers(check_polymers):
    check_polymers(",Composition (mol%),,Thermal\nSample,Styrene,MMA,Tg (K)\na,75,25,370\n", [BY_MOLE])


@pytest.mark.parametrize(
    "text",
    [
        "smiles1;smiles2;c1;c2\n{PS};{PMMA};3;1",
        "Monomer 1;Monomer 2;f1;F1\nstyrene;MMA;0.5;0.75",
        "SMILES;Weight 1;Weight 2\n{PS},{PMMA};0.75;0.25",
        "Sample;St;MMA\na;0.75;0.25",
        "smiles;notes\n{PS} 75% + {PMMA} 25%;x",
    ],
)
def test_an_unstated_basis_is_asked_for(plan, check_polymers, text):
    with pytest.raises(UnipolyError, match="--shares mol or --shares wt"):
        plan(text)
    check_polymers(text, [BY_MASS], shares="wt")


def test_no_question_hides_the_one_about_the_basis(plan):
    with pytest.raises(UnipolyError, match=r"(?s)--monomer butadiene.*--shares"):
        plan("Monomer A;Monomer B;x_A\nstyrene;butadiene;0.3")


def test_a_stated_basis_stands(check_polymers):
    check_polymers("smiles1;smiles2;mol% 1\n{PS};{PMMA};75", [BY_MOLE], shares="wt")


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Monomer A;Monomer B;Composition (mol%)\nstyrene;MMA;25", "Composition (mol%)"),
        ("SMILES_0;SMILES_1;comp_1\n{PS};{PMMA};25", "comp_1"),
        ("SMILES 1;SMILES 2;XYZ (mol%)\n{PS};{PMMA};25", "XYZ (mol%)"),
    ],
)
def test_a_share_of_an_unclear_unit_is_asked_for(plan, check_polymers, text, header):
    with pytest.raises(UnipolyError, match="=share2"):
        plan(text, shares="mol")
    check_polymers(text, [BY_MOLE], shares="mol", columns={header: "share2"})


def test_homopolymers_show_whose_share_a_column_gives(check_polymers):
    check_polymers("Monomer A;Monomer B;Composition (mol%)\nstyrene;MMA;25\nstyrene;;0", [BY_MOLE, "{PS}"])


def test_one_large_share_does_not_turn_fractions_into_percentages(plan, check_polymers):
    text = "smiles1;smiles2;x2\n{PS};{PMMA};0.25\n{PS};{PMMA};0.5\n{PS};{PMMA};7.5"
    with pytest.raises(UnipolyError, match="--unit x2=fraction"):
        plan(text, shares="mol")
    expected = [BY_MOLE, "{PS} 50 mol% + {PMMA} 50 mol%", "bad shares"]
    check_polymers(text, expected, shares="mol", units={"x2": "fraction"})


def test_bad_shares_cost_their_rows(check_polymers):
    shares = ("75;25", "75.75;25.25", "60;30", "-5;105", "many;25", "0;100", "100;")
    text = "smiles1;smiles2;wt% 1;wt% 2\n" + "".join(f"{{PS}};{{PMMA}};{cells}\n" for cells in shares)
    check_polymers(text, [BY_MASS, BY_MASS, *["bad shares"] * 3, "{PMMA}", "{PS}"])


def test_over_twenty_units_cost_the_row(check_polymers):
    headers, cells = zip(*((f"smiles{at}", f"*CC(*){'C' * at}") for at in range(1, 22)), strict=True)
    check_polymers(f"{';'.join(headers)}\n{';'.join(cells)}", ["too many units"])


def test_copolymers_far_down_a_table(plan):
    text = "SMILES;Weight 1;Weight 2;Tg (K)\n" + "{PS};1;;373\n" * 600 + "{PS},{PMMA};0.75;0.25;380\n"
    read = plan(text, shares="wt")
    assert (list(read.properties), list(read.rows())[-1].statement.shares) == (["tg"], (0.75, 0.25))


def test_a_row_without_its_first_unit_keeps_its_values(values):
    text = "smiles1;smiles2;mol% 1;mol% 2;prop;value\n{PS};{PP};50;50;Tg (K);300\n;{PP};0;100;Tm (K);430\n"
    assert values(text) == [("tg", 300), ("tm", 430)]


def test_roles_by_option(check_polymers):
    columns = {"a": "smiles1", "b": "Monomer 2", "c": "share2", "d": "kind"}
    text = "a;b;c;d\n{PS};MMA;25;block\n{PS};MMA;25;star\n"
    check_polymers(text, [f"block: {BY_MOLE}", "bad kind"], columns=columns, shares="mol")


def test_the_monomer_option(plan, check_polymers):
    text = 'Monomer,Tg (K)\nbutadiene,180\n"1,3-butadiene",180\nXY,350\nZ9,263\n'
    with pytest.raises(UnipolyError, match="--monomer butadiene=1,4"):
        plan(text)
    monomers = {"butadiene": "1,4", "xy": "C=CCl", "Z9": "*CC(*)C", "unused": "1,2"}
    read = check_polymers(text, ["*CC=CC*", "*CC=CC*", "*CC(*)Cl", "{PP}"], monomers=monomers)
    assert read.used_options == {"butadiene", "xy", "Z9"}


def test_a_salt_is_one_monomer(check_polymers):
    check_polymers("Monomer SMILES\nC=CCN.Cl\nC=CC.C=C\n", ["*CC(*)CN.Cl", "{PP} + {PE}"])


@pytest.mark.parametrize(
    ("header", "mixtures", "homopolymers"),
    [
        ("Polymer type", ["Copolymer", "random co-polymer", "BLEND", "terpolymer"], ["Homopolymer", "polyester", ""]),
        ("Type", ["block", "graft", "copolyester"], ["homo", "not a copolymer", "thermoplastic"]),
        ("Kind", ["gradient"], ["thermoplastic"]),
        ("Copolymer type", ["alternating", "periodic"], ["none", "-", "homopolymer"]),
        ("Composition", ["70:30", "0:100", "0.3", "30 mol%", "PS70/PB30"], ["100", "1", "100:0", "neat", "C3H6"]),
        ("Comonomer content (%)", ["1", "12,5"], ["0", ""]),
        ("comonomer wt%", ["20"], ["0"]),
        ("is_copolymer", ["TRUE", "1", "yes"], ["FALSE", "0", "No"]),
        ("Homopolymer", ["no"], ["yes"]),
        ("Sample", ["P(S-co-BA)", "blend-3"], ["A-b-c", "Block 1"]),
        (
            "Name",
            ["POLY(S-CO-BA)", "PS_b_PMMA", "PP/PS", "PP 50% + PS 50%", "SAN25", "poly(propylene-alt-CO)"],
            ["PEO/LiTFSI", "PEO/PEG", "Polypropylene / PP", "Nylon 6/6", "Poly-b-alanine", "PMDA/PDA", "PP-1"],
        ),
    ],
)
def test_one_unit_is_no_homopolymer_where_a_cell_says_otherwise(check_polymers, header, mixtures, homopolymers):
    text = f"smiles;{header}\n" + "".join(f"{{PP}};{cell}\n" for cell in mixtures + homopolymers)
    check_polymers(text, [MIXTURE] * len(mixtures) + ["{PP}"] * len(homopolymers))


@pytest.mark.parametrize(
    "text",
    [
        "SMILES;Ethylene (mol%)\n*CCCC(*)O;32",
        "SMILES;Comonomer;comonomer mol%\n*CC(c1ccccc1)CC(*)C#N;acrylonitrile;30",
        "SMILES 1;SMILES 2;mol% 1\n{PS};;80",
    ],
)
def test_a_unit_that_cannot_carry_its_shares_is_set_aside(check_polymers, text):
    check_polymers(text, [MIXTURE])


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("monomer_1;monomer_2", "OCCO;OC(=O)c1ccc(C(=O)O)cc1"),
        ("Monomer 1;Monomer 2;Monomer ratio", "ours;theirs;1:1"),
        ("Diol;Diacid;Molar ratio", "ours;theirs;1:1.02"),
        ("Name;Name 2", "poly[(ethylene glycol)-alt-(terephthalic acid)];Mylar"),
        ("PSMILES_2;Notes", "*OCCOC(=O)c1ccc(cc1)C(=O)OCCOC(=O)c1ccc(C(*)=O)cc1;x"),
        ("C1;C2;S (wt%);Water uptake (wt%);CO2 (mol%)", "17;51;1;2;3"),
    ],
)
def test_no_false_alarms(check_polymers, headers, cells):
    read = check_polymers(f"PSMILES;{headers}\n{{PET}};{cells}\n", ["{PET}"])
    assert next(read.rows()).statement is None


def test_monomers_beside_their_repeat_unit_are_its_synthesis(plan):
    (row,) = plan("smiles,monomer_1,monomer_2\n*CC(C)CC(*)C#N,C=CC,C=CC#N\n").rows()
    assert (row.structure, row.synthesis) == ("*CC(C)CC(*)C#N", {"monomer_1": "C=CC", "monomer_2": "C=CC#N"})


def test_the_end_of_a_series_does_not_take_the_copolymer_s_name(plan):
    (row,) = plan("Name;SMILES 1;SMILES 2;wt% 2\nP(S-co-EO) 100/0;{PS};{PEO};0\n").rows()
    assert (row.structure, row.names) == ("*CC(*)c1ccccc1", ())


def test_a_dyad_beside_its_comonomers_share_is_set_aside(values):
    assert values("smiles,GA (mol%),Tg (K)\n*OC(C)C(=O)OCC(*)=O,25,325\n") == [(None, "copolymer or blend")]


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_list_of_units_needs_no_quotes_where_commas_do_not_separate(plan, separator):
    text = "smiles;composition (wt%);Tg (K)\n{PS}, {PP};75/25;350\n".replace(";", separator)
    assert [row.stated().shares for row in plan(text).rows()] == [(75, 25)]
