import pytest

from unipoly_store.reading.structures.ends import placeholder_ends, with_stars


@pytest.mark.parametrize(
    ("cells", "ends"),
    [
        (["[Ce]CC([Th])C", "", "[Ce]CCO[Th]", "n/a", "[Ce]CC", "*CC*", "C([Th])C[Ce]"], ("[Ce]", "[Th]")),
        (["[Cs]CC[Cs]", "[Cs]CCO[Cs]"], ("[Cs]", "[Cs]")),
        (["*CC*", "*CCO*", "[Cu]C#C[Cu]"], None),
        (["*C#C[Pt]C#C*", "*CC(S[Au])C(*)S[Au]"], None),
        (["[Na]OC(=O)C(=O)O[Na]", "[Li+].[Cl-]", "[Cu].[Au]"], None),
        (["[Cu]CC[Au]", "[Th]CC[Lr]"], None),
        ([], None),
    ],
)
def test_a_column_decides(cells, ends):
    assert placeholder_ends(iter(cells)) == ends


@pytest.mark.parametrize(
    ("cell", "starred"),
    [
        ("CC(C[Cu])O[Au]", "CC(C*)O*"),
        ("[Cu]OC(=O)O[Cu]OC[Au]", "*OC(=O)O[Cu]OC*"),
        ("[Cu][B-](O[Ca])(O[Ca])OCC[Au]", "*[B-](O*)(O*)OCC*"),
        ("*CC(*)S[Au]", "*CC(*)S[Au]"),
        ("", ""),
    ],
)
def test_only_the_ends_become_stars(cell, starred):
    assert with_stars(cell, ("[Au]", "[Cu]")) == starred
