import pytest

from unipoly.chem.notations.registry import read_polymer, read_statement

A, B = "*CC(*)c1ccccc1", "*CC(*)C#N"


@pytest.mark.parametrize(
    ("form", "basis"),
    [
        ("{A} 70 mol% + {B}", "mol"),
        ("{B} + 70 mol% {A}", "mol"),
        ("{A} (70 mol %), {B} (30 mol %)", "mol"),
        ("{A}(70mol%)+{B}(30mol%)", "mol"),
        ("{A}: 70,0 Mol-%; {B}: 30,0 Mol-%", "mol"),
        ("{A}\u00a070 mole% and {B} 30 mole%", "mol"),
        ("{A} + {B} 7:3 mol", "mol"),
        ("statistical copolymer: {A} 0.7 mol + {B} 0.3 mol", "mol"),
        ("70 wt.% {A}, 30 wt.% {B}", "wt"),
        ("{A} 70 %wt {B} 30 %wt", "wt"),
        ("{A} 70% w/w + {B} 30%", "wt"),
        ("{A}/{B} (70/30 w/w)", "wt"),
        ("{A}-co-{B} 70:30 by weight", "wt"),
    ],
)
def test_shares_as_people_type_them(form, basis):
    assert read_polymer(form.format(A=A, B=B)).key == read_polymer(f"{A} 70 {basis}% + {B} 30 {basis}%").key


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        *((f"{{A}}{between}{{B}}", None) for between in (", ", ",", ".", "; ", " / ", "/", " ", " + ", " & ", "-co-")),
        ("{A}-b-{B}", "block"),
        ("Diblock {A} + {B}", "block"),
        ("poly({A}-alt-{B})", "alternating"),
        ("{A} -g- {B}", "graft"),
        ("blend of {A} and {B}", "blend"),
    ],
)
def test_a_list_of_units_has_unknown_shares(form, kind):
    statement = read_statement(form.format(A=A, B=B))
    assert (statement.units, statement.shares, statement.kind) == ((A, B), (), kind)


@pytest.mark.parametrize("form", ["{U}.[Na+].*CC*", "{U}.*CC*.[Na+]", "[Na+].{U}, *CC*", "{U}, [Na+], *CC*"])
def test_a_counter_ion_stays_with_its_unit(form):
    unit = "*CC(*)C(=O)[O-]"
    assert read_polymer(form.format(U=unit)).key == f"*C* + {unit}.[Na+]"


@pytest.mark.parametrize("text", ["*CC(*)C(=O)[O-].[Na+]", "*/C=C/*", "*c1cc(*)c(*)cc1/C=C/*", "*CC(*)C[N+](C)(C)C"])
def test_one_unit_is_plain_smiles(text):
    assert read_statement(text).units == (text,)
    assert read_statement(text).notation == "SMILES"


@pytest.mark.parametrize(
    ("form", "says"),
    [
        ("{A} 70% + {B} 30%", "mol% or wt%"),
        ("{A} 70 mol% + {B} 30 wt%", "mix"),
        ("{A} 70 mol% + {B} 50 mol%", "add up to 120"),
        ("{A} 110 mol% + {B} -10 mol%", "negative"),
        ("{A} 30 mol%", "add up to 30"),
        ("{A} + {B} 1:2:3 mol", "do not match"),
        ("{A}-co-{B}-b-*CC*", "one kind"),
        ("block: {A}", "one unit"),
        ("{A} 373", "not valid SMILES"),
    ],
)
def test_refusals(form, says, refusal):
    assert says in refusal(form.format(A=A, B=B))
