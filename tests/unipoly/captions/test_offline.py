import pytest

from unipoly.captions.offline import offline_caption
from unipoly.captions.scrub import embeddable_text
from unipoly.chem.chain import Chain
from unipoly.chem.identity import canonical_smiles
from unipoly.records import Facts

FLUORINATED_POLYIMIDE = "*c1ccc(Oc2ccc(N3C(=O)c4ccc(C(c5ccc6c(c5)C(=O)N(*)C6=O)(C(F)(F)F)C(F)(F)F)cc4C3=O)cc2)cc1"
STRUCTURES = [
    "*CC*",
    "*=CC=*",
    "*S*",
    "*[Ge](*)(C)C",
    "*CC(*)C*",
    "*C([2H])([2H])[13CH2]*",
    "*CC(*)C(=O)[O-].[Na+]",
    "*OC(=O)c1ccc(cc1Br)C(=O)Nc1cc(S(=O)(=O)O)c(cc1C#N)Oc1sc(*)c(c1Cl)CCCCCCn1c2ccccc2c2ccccc12",
    FLUORINATED_POLYIMIDE,
]
WORDY = Facts(
    names=tuple(f"a rather long trade name, grade {letter}" for letter in "ABCDEF"),
    polymer_class="Polyvinyls, Other polymers, Still other polymers, And more",
    synthesis=(("method", "stirred and then " * 40),),
)


def caption_of(smiles, facts=None):
    return offline_caption(Chain(canonical_smiles(smiles)), facts or Facts())


@pytest.mark.parametrize("facts", [Facts(), WORDY])
@pytest.mark.parametrize("smiles", STRUCTURES)
def test_every_caption_has_90_to_135_words_and_is_embedded_whole(smiles, facts):
    caption = caption_of(smiles, facts)
    assert 90 <= len(caption.split()) <= 135
    assert embeddable_text(caption) == caption


def test_facts_are_repeated():
    facts = Facts(("polystyrene", "PS"), "Polystyrenes, Polyvinyls", (("polymerization_method", "anionic"),))
    caption = caption_of("*CC(*)c1ccccc1", facts)
    for part in ("as polystyrene, PS", "polyvinyls", "C8H8, 104 g/mol", "polymerization method anionic"):
        assert part in caption


def test_traits_follow_the_chemistry():
    assert "fluorinated aromatic polyimide" in caption_of(FLUORINATED_POLYIMIDE)
    assert "transparent" in caption_of(FLUORINATED_POLYIMIDE)
    assert "biodegradable" in caption_of("*OC(C)C(*)=O")
    assert "biodegradable" not in caption_of("*OCCOC(=O)c1ccc(C(*)=O)cc1")
    assert "water-soluble" in caption_of("*CCO*")
    assert "water-soluble" not in caption_of("*CO*")


def test_a_value_smuggled_into_a_fact_is_left_out():
    facts = Facts(("PS (Tg 377 K)", "1.053"), "glassy below 377.15 K", (("note", "annealed, density 1.053"),))
    caption = caption_of("*CC(*)c1ccccc1", facts)
    assert "known as PS, " in caption
    assert "377" not in caption
    assert "053" not in caption


@pytest.mark.parametrize(
    ("claim", "holds", "fails"),
    [
        ("biodegradable", "*OCCCCCC(*)=O", "*OCC1CCC(COC(=O)C2CCC(C(*)=O)CC2)CC1"),
        ("biodegradable", "*OCCCCOC(=O)CCC(*)=O", "*OCCCCCCCCCCCCCCC(*)=O"),
        ("sutures", "*OCC(*)=O", "*OCC(C)(C)C(*)=O"),
        ("biodegradable", "*OC1C(CO)OC(*)C(O)C1O", "*OC1C(COC(C)=O)OC(*)C(OC(C)=O)C1OC(C)=O"),
        ("non-stick", "*C(F)(F)C(*)(F)F", "*CC(*)(F)F"),
        ("non-stick", "*C(F)(F)C(*)(F)C(F)(F)F", "*C(F)(F)C(*)(F)OC(F)(F)C(F)(F)S(=O)(=O)O"),
        ("bio-based", "*OCCOC(=O)c1ccc(C(*)=O)o1", "*c1ccc2oc3ccc(*)cc3c2c1"),
        ("basic", "*CCN*", "*CCCCCC[N+](*)(C)C.[Br-]"),
        ("moisture uptake should be low", "*OCCCCCCCCCCCCCCC(*)=O", "*CCCCCCCCCCS(*)(=O)=O"),
        ("few strongly polar", "*CC(*)c1ccc(Cl)cc1", "*CC(*)c1ccc(C#N)cc1"),
        ("pressure-sensitive", "*CC(*)C(=O)OCCCC", "*CC(*)(C#N)C(=O)OCC"),
        ("conduct protons", "*CC(*)c1ccc(S(=O)(=O)O)cc1", "*CC(*)c1ccc(S(=O)(=O)[O-])cc1.[Na+]"),
        ("fluorinated", "*CC(*)C(=O)OCC(F)(F)F", "*CC(*)n1cc[n+](C)c1.F[B-](F)(F)F"),
        ("antimicrobial", "*CC(*)C(=O)OCC[N+](C)(C)C.[Cl-]", "*CC(*)C(=O)OCC[N+](C)(C)CCCS(=O)(=O)[O-]"),
        ("narrow band gap", "*c1ccc(*)[nH]1", "*c1ccc(*)cc1"),
        ("blue fluorescence", "*c1ccc2c(c1)C(C)(C)c1cc(*)ccc1-2", "*Oc1ccc(C2(c3ccc(*)cc3)c3ccccc3-c3ccccc32)cc1"),
        ("armour", "*Nc1ccc(NC(=O)c2ccc(C(*)=O)cc2)cc1", "*Nc1cccc(NC(=O)c2cccc(C(*)=O)c2)c1"),
        ("nylons", "*NCCCCCC(*)=O", "*NC(C)C(*)=O"),
        ("lithium", "*CCO*", "*OC(F)(F)C(*)(F)F"),
        ("gears", "*CO*", "*OC(*)(C)C"),
        ("pipes", "*CC(*)CC", "*CC(*)(C)C"),
        ("acrylic monomer", "*CC(*)C(=O)OC(C)C", "*C(*)C(=O)OC(C)C"),
        ("softer than", "*CC(*)C(=O)OCCC", "*C(CCC(*)c1ccccc1Br)C(=O)OCCN(C)C"),
        ("adhesives", "*CC(*)C(=O)OCCC", "*CC(*)C(=O)Oc1ccc(Cl)cc1Cl"),
        ("foam", "*CC(*)c1ccccc1", "*CC(*)c1ccc(Cl)c(Cl)c1"),
        ("oil additives", "*CC(*)CCCC", "*CC(*)Cc1ccccc1C"),
        ("rubbers", "*CC=C(Cl)C*", "*C(Cl)(Cl)C(Cl)=C(Cl)C(*)(Cl)Cl"),
        ("nylons", "*NCC(C)CCCC(*)=O", "*NC(=O)C(C)OC(=O)C(*)C"),
        ("low dielectric loss", "*Oc1ccc(*)cc1", "*c1ccc(Oc2ccc(P(*)(=O)c3ccccc3)cc2)cc1"),
        ("steam", "*Oc1ccc(cc1)S(=O)(=O)c1ccc(*)cc1", "*Oc1ccc(cc1[N+](=O)[O-])S(=O)(=O)c1ccc(*)cc1"),
        ("narrow band gap", "*C=Cc1ccc(*)cc1", "*c1ccc(cc1)N(c1ccccc1)c1ccc(*)cc1"),
        ("amber", "*c1ccc(cc1)N1C(=O)c2cc3C(=O)N(*)C(=O)c3cc2C1=O", "*CCN1C(=O)c2ccc3C(=O)N(*)C(=O)c4ccc(C1=O)c2c34"),
        ("colourless", FLUORINATED_POLYIMIDE, "*Nc1ccc(C2(c3ccc(N4C(=O)c5ccc(C(*)=O)cc5C4=O)cc3)CCCCC2)cc1"),
        ("semi-aromatic", "*OCc1ccc(C(*)=O)cc1", "*Oc1ccccc1Cc1ccccc1OC(=O)c1ccccc1C(*)=O"),
        ("sulfonyl", "*CC(*)S(C)(=O)=O", "*Oc1ccc2c(c1)-c1cc(*)ccc1S2(=O)=O"),
        ("through benzene and alicyclic", "*Oc1ccc(cc1)C1CCC(*)CC1", "*Oc1ccc(cc1)C1(CCCCC1)c1ccc(*)cc1"),
        ("pack closely", "*OCCCC(*)=O", "*OCCOc1c(Br)cc(*)cc1Br"),
        ("kink", "*Oc1cccc(*)c1", "*Oc1ccc(*)cc1"),
        ("high refractive index", "*CCCS*", "*NC(F)(F)C(=S)C(*)(F)F"),
        ("moisture uptake should be low", "*CC(*)c1ccc(Cl)cc1", "*CCCCCCCCN1CC(*)OC1=O"),
        ("hydrophilic", "*CC(*)CN", "*CC(*)CNc1ccc([N+](=O)[O-])cc1[N+](=O)[O-]"),
        ("dipolar", "*CC(*)C(=O)OC", "*CC(*)C(=O)OCCC[Si](O[Si](C)(C)C)(O[Si](C)(C)C)O[Si](C)(C)C"),
        ("liquid crystalline", "*Oc1ccc(C(*)=O)cc1C", "*Oc1ccc(Cc2ccc(OC(=O)c3ccc(C(*)=O)cc3)cc2)cc1"),
        ("glassy", "*CC(*)c1ccccc1", "*CC(*)c1ccc(CCCCCCCC)cc1"),
    ],
)
def test_a_claim_is_made_only_of_structures_that_it_fits(claim, holds, fails):
    assert claim in caption_of(holds)
    assert claim not in caption_of(fails)
    assert 90 <= len(caption_of(fails).split()) <= 135
