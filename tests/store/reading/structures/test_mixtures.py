import pytest


@pytest.mark.parametrize(
    ("header", "mixtures", "homopolymers"),
    [
        ("Polymer type", ["Copolymer", "random co-polymer", "BLEND", "terpolymer"], ["Homopolymer", "polyester", ""]),
        ("Type", ["block", "graft", "copolyester"], ["homo", "not a copolymer", "thermoplastic"]),
        ("Copolymer type", ["alternating", "periodic"], ["none", "-", "homopolymer"]),
        ("Composition", ["70:30", "50/50", "0.3", "30 mol%", "PS/PMMA", "PS70/PB30"], ["100", "1", "100:0",
         "neat", "C3H6"]),
        ("Comonomer content (%)", ["1", "12,5"], ["0", ""]),
        ("is_copolymer", ["TRUE", "1", "yes"], ["FALSE", "0", "No"]),
        ("Homopolymer", ["no"], ["yes"]),
        ("Comonomer", ["ethylene"], ["none"]),
    ],
)  # fmt: skip
def test_marks(plan, header, mixtures, homopolymers):
    text = f"smiles;{header}\n" + "".join(f"{{PP}};{cell}\n" for cell in mixtures + homopolymers)
    set_aside = ["copolymer" in (row.set_aside or "") for row in plan(text).rows()]
    assert set_aside == [True] * len(mixtures) + [False] * len(homopolymers)


@pytest.mark.parametrize("link", [".", ", ", ";", " + ", "-co-", " / ", "|"])
def test_two_units_in_one_cell(plan, link):
    (row,) = plan(f'smiles,Tg (K)\n"{{PS}}{link}{{PP}}",300\n').rows()
    assert "two repeat units" in row.set_aside


def test_a_second_structure_column(plan):
    rows = plan("smiles_1,smiles_2\n{PS},{PP}\n{PS},\n{PS},{PS}\n").rows()
    assert [row.set_aside_cause for row in rows] == ["copolymer or blend", None, None]


def test_salts_ladders_oligomers_and_monomers_are_homopolymers(plan):
    text = "PSMILES,PSMILES_2,monomer_1,monomer_2\n"
    text += "*CC(*)C(=O)[O-].[Na+],,,\n*c1cc(*)c(*)cc1*,,,\n*CC*,*CCCC*,C=C,\n*OCCOC(=O)CC(*)=O,,OCCO,OC(=O)CC(=O)O\n"
    rows = list(plan(text).rows())
    assert [row.set_aside for row in rows] == [None] * 4
    assert rows[3].synthesis == {"monomer_1": "OCCO", "monomer_2": "OC(=O)CC(=O)O"}
