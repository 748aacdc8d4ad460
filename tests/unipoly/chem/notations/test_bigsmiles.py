import pytest

from unipoly.chem.notations.registry import read_polymer

TEREPHTHALOYL = "[>]C(=O)c1ccc(cc1)C(=O)[>]"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("CO{[>][<]CCO[>][<]}C(=O)CCBr", "*CCO*"),
        ("{[<]CCO[>]}", "*CCO*"),
        ("{$CC(C)$}", "*CC(*)C"),
        ("{[]CC([$])([$])[]}", "*C(*)C"),
        ("{[][<]O[C@@H](C)C(=O)[>][]}", "*O[C@@H](C)C(*)=O"),
        ("{[][$]C/C=C\\C[$][]}", "*C/C=C\\C*"),
        ("C={[$][$]=CCCCC=[$][$]}=C", "*C=CCCC*"),
        ("{[][$]CC(C(=O)[O-])[$][]}.[Na+]", "*CC(*)C(=O)[O-].[Na+]"),
        ("{[][$]CC[$], [$]CC(C)[$]; [$]CCCC[]}", "*CC* + *CC(*)C"),
        ("{[$]CC[$],[$]CC(C)[$]}", "*CC* + *CC(*)C"),
        ("{[][>]NCCCCCCN[>],[<]C(=O)CCCCC(=O)[<],[>]Cl[]}", "*NCCCCCCNC(=O)CCCCC(*)=O"),
        (
            f"{{[][<]OCCO[<],[<]OCCCO[<],{TEREPHTHALOYL}[]}}",
            "*OCCOC(=O)c1ccc(C(*)=O)cc1 + *OCCCOC(=O)c1ccc(C(*)=O)cc1",
        ),
        ("{[][<1]CC[>2],[<2]C(=O)[>1][]}", "*CCC(*)=O"),
        ("{[][$1]CC(Cl)[$2][]}", "*CC(Cl)C(Cl)C*"),
        ("{[][<]CCO[>][<]}CC{[$][$]CC(C)[$][]}", "block: *CCO* + *CC(*)C"),
        ("{[][<]CCO[>][]}.{[][$]CC(C)[$][]}", "blend: *CCO* + *CC(*)C"),
        ("{[][$]CC(C(=O)O{[>][<]CCO[>][<]}C)[$][]}", "graft: *CC(*)C(=O)OCCOC + *CCO*"),
        ("{[][$]CC(C(=O){[<][<]CCO[>][>]}OC)[$][]}", "graft: *CC(*)C(=O)OCCOC + *CCO*"),
        (f"{{[][<]O{{[>][<]CCO[>][<]}}[<],{TEREPHTHALOYL}[]}}", "block: *OCCOC(=O)c1ccc(C(*)=O)cc1 + *CCO*"),
    ],
)
def test_reads(text, meant):
    assert read_polymer(text).key == read_polymer(meant).key


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("{[][$]CC[$][]", "braces"),
        ("{[]CC[]}", "no bonding descriptor"),
        ("{[][>]CC[>][]}", "no repeat unit has the [<]"),
        ("{[][$]CC[$],[$]CC(C)[]}", "one bonding descriptor"),
        ("{[][$]=CC[$][]}", "differ in order"),
        ("C{[$][$]=CC=[$][$]}C", "outside its terminal"),
        ("C1{[$][$]CC[$][$]}", "outside its braces"),
        ("{[][$]CC(C)(C)(C)[$][]}", "valence"),
        ("{[][$]CC(=OO{[>][<]CCO[>][<]}C)[$][]}", "nested object"),
        ("{[][<]CCO[>][<]}{[$][$]CC[$],[$]CC(C)[$][]}", "a copolymer for a block"),
        ("{[][<]CC([>2])[>],[<2]CCO[>2][]}", "branches"),
        ("{[][$1]CC[$1],[$2]CCO[$2][]}", "some sequences"),
    ],
)
def test_refusals(text, says, refusal):
    assert says in refusal(text)
