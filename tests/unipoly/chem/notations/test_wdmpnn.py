import pytest

from unipoly.chem.notations.registry import read_polymer, read_statement

UNITS = "[*:1]CC([*:2])C.[*:3]CC[*:4]"
CROSS, OWN = ("1-3", "1-4", "2-3", "2-4"), ("1-2", "1-1", "2-2", "3-4", "3-3", "4-4")


def bonds(cross, own):
    weights = dict.fromkeys(CROSS, cross) | dict.fromkeys(OWN, own)
    return "".join(f"<{pair}:{weight}:{weight}" for pair, weight in weights.items() if weight)


@pytest.mark.parametrize(
    ("tail", "meant"),
    [
        (f"0.5|0.5|{bonds(0.5, 0)}", "alternating: *CC(*)C + *CC*"),
        (f"0.25|0.75|{bonds(0.25, 0.25)}", "*CC(*)C 25 mol% + *CC*"),
        (f"0.75|0.25|{bonds(0.125, 0.375)}~120", "block: *CC(*)C 75 mol% + *CC*"),
        (f"0.5|0.5|{bonds(0, 0.5)}", "blend: *CC(*)C 50 mol% + *CC*"),
        ("0.9|0.1|<1-2:0.9:0.9<3-4:0.1:0.1<1-4:0.1:0.9<2-3:0.1:0.9", "*CC(*)C 90 mol% + *CC*"),
        ("0.3|0.7|<1-3:0.5:0.5<2-4:0.5:0.5", "*CC(*)C 30 mol% + *CC*"),
        (f"1.0|0.0|{bonds(0.25, 0.25)}", "*CC(*)C"),
    ],
)
def test_the_bond_weights_give_the_kind(tail, meant):
    assert read_polymer(f"{UNITS}|{tail}").key == read_polymer(meant).key


def test_one_unit_is_a_homopolymer():
    statement = read_statement("[*:1]CC([*:2])Cl|1.0|<1-2:1:1~50")
    assert (statement.units, statement.degree, statement.notation) == (("*CC(*)Cl",), 50, "wD-MPNN")


@pytest.mark.parametrize(
    ("tail", "says"),
    [
        ("0.5|<1-3:1:1", "2 units and 1 shares"),
        ("0.5|0.7|<1-3:1:1", "add up to 1.2"),
        ("0.5|0.5|<1-7:1:1", "no unit has"),
        ("0.5|0.5|<1-3:1", "is not a bond"),
        ("0.5|0.5|<1-3:1:1~many", "degree"),
    ],
)
def test_refusals(tail, says, refusal):
    assert says in refusal(f"{UNITS}|{tail}")
