import pytest
from rdkit import Chem

from unipoly.captions.blocks import all_blocks
from unipoly.captions.offline import offline_caption
from unipoly.captions.scrub import embeddable_text
from unipoly.captions.unit import Unit
from unipoly.chem.chain import Chain
from unipoly.chem.groups import LINKAGES, RINGS, SIDE_GROUPS
from unipoly.chem.identity import canonical_smiles
from unipoly.library.meanings import find_meanings
from unipoly.records import Facts

TRIPTYCENE = "*Oc1ccc(OC(*)=O)c2c1C1c3ccccc3C2c2ccccc21"
BPA_CARBONATE = "*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1"


def chain_of(polymer):
    if "*" in polymer:
        return Chain(canonical_smiles(polymer))
    return Chain(find_meanings(polymer).polymers[0].key)


def test_every_row_can_match_and_is_embedded_whole():
    elements = map(Chem.GetPeriodicTable().GetElementSymbol, range(1, 54))
    features = {*LINKAGES, *RINGS, *SIDE_GROUPS, *elements, "bridge"}
    for block in all_blocks():
        assert Chem.MolFromSmarts(block.smarts) is not None, block.name
        assert features.issuperset(set().union(*block.needs)), block.name
        assert embeddable_text(block.sentence) == block.sentence


@pytest.mark.parametrize(
    ("words", "holds", "fails"),
    [
        ("isosorbide", "*OC1COC2C(OC(=O)CCCC(*)=O)COC12", "*OC1COCC1OC(=O)CCCC(*)=O"),
        ("bisphenol A units", "*Oc1ccc(C(C)(C)c2ccc(OCCC*)cc2)cc1", "*Oc1ccc(Cc2ccc(OCCC*)cc2)cc1"),
        ("from 6FDA", "6FDA-ODA", "PMDA-6FpDA"),
        ("pyromellitic dianhydride", "PMDA-ODA", "BPDA-ODA"),
        ("triptycene", TRIPTYCENE, "*Oc1ccc(OC(*)=O)c2c1C1CCC2c2ccccc21"),
        ("spirobisindane", "PIM-1", BPA_CARBONATE),
        ("spirobifluorene", "*c1ccc2c(c1)C1(c3ccccc3-c3ccccc31)c1cc(*)ccc1-2", "BPDA-BAPF"),
        ("Tröger", "*c1ccc2c(c1)CN1CN2Cc2cc(*)ccc21", "*c1ccc2c(c1)CN(C)CN2*"),
        ("Cardo", "BPDA-BAPF", "poly(9,9-dioctylfluorene)"),
        ("adamantane", "*CC(*)C12CC3CC(CC(C3)C1)C2", "poly(isobornyl acrylate)"),
        ("come from norbornene", "*C=CC1CC(*)C(C#N)C1", "*C=CC1CCCC(*)C1"),
        ("carbon dioxide", "*OCC(CCC)OC(*)=O", "*OCCCCCOC(*)=O"),
        ("lactide", "*OC(C)C(*)=O", "*OC(C)CC(*)=O"),
        ("PEG, side chains", "*CC(*)C(=O)OCCOCCOCCOC", "*OCCOCCOCCOC(=O)CC(*)=O"),
        ("imidazolium", "*CC(*)n1cc[n+](C)c1.[Br-]", "*CC(*)n1ccnc1"),
        ("mussel", "*CC(*)c1ccc(O)c(O)c1", "*CC(*)c1cc(O)cc(O)c1"),
        ("coumarin", "*CC(*)C(=O)Oc1ccc2ccc(=O)oc2c1", "*CC(*)C(=O)Oc1ccc2ccoc2c1"),
        ("TEMPO", "*CC(*)(C)C(=O)OC1CC(C)(C)N([O])C(C)(C)C1", "*CC(*)(C)C(=O)OC1CC(C)(C)NC(C)(C)C1"),
        ("cholesterol", "*CC(*)C(=O)OC1CCC2(C)C(=CCC3C2CCC2(C)C(C(C)CCCC(C)C)CCC32)C1", "*CC(*)C1CCC2CCCCC2C1"),
        ("polypeptides", "*NC(C)C(=O)NCC(*)=O", "*NCCC(*)=O"),
        ("high-temperature dielectric", "BPDA-mPDA", "NTDA-BDSA"),
        ("high-temperature dielectric", "resorcinol polysulfone", "*CCCCCCOc1ccc(cc1)S(=O)(=O)c1ccc(O*)cc1"),
        ("gas separation", "6FDA-mPDA", "BPDA-mPDA"),
        ("intrinsic microporosity", "*c1ccc2c(c1)CN1CN2Cc2cc(*)ccc21", TRIPTYCENE),
        ("polymer electrolyte", "*CC(*)C(=O)OCCOCCOCCOC", "*CC(*)C(=O)OCCCCCCOC"),
        ("tacky", "*CC(*)C(=O)OCCCCC", "*CC(*)C(=O)OC1CCCCCCCCCCC1"),
        ("tacky", "*CC(*)C(=O)OCCCCCCCCC", "*CC(*)C(=O)OC(C)(C)C"),
        ("photoresists", "*CC(*)C(=O)OC1(C)CCCC1", "*CC(*)c1ccc(CCCC)cc1"),
        ("form a hydrogel", "*CC(*)C(=O)NCO", "*CC(*)C(=O)NCCCCCCCC"),
        ("LCST", "*CC(*)C(=O)NCCC", "*CC(*)C(=O)NC"),
        ("anion-exchange", "*CC(*)c1ccc(C[N+](C)(C)CC)cc1.[Cl-]", "*CC(*)c1ccc(CN(C)C)cc1"),
        ("liquid crystal", "*CC(*)C(=O)OCCCCCCOc1ccc(-c2ccc(C#N)cc2)cc1", "*CC(*)c1ccc(-c2ccccc2)cc1"),
    ],
)
def test_a_block_or_use_is_named_only_where_the_structure_supports_it(words, holds, fails):
    assert words in offline_caption(chain_of(holds), Facts())
    assert words not in offline_caption(chain_of(fails), Facts())


@pytest.mark.parametrize(
    "cuts",
    [
        (BPA_CARBONATE, "*C(C)(C)c1ccc(OC(=O)Oc2ccc(*)cc2)cc1"),
        ("*OCCCCOC(=O)CCCCC(*)=O", "*CCOC(=O)CCCCC(=O)OCC*"),
        ("*Nc1ccc(Cc2ccc(NC(=O)Oc3cccc(OC(*)=O)c3)cc2)cc1", "*Cc1ccc(NC(=O)Oc2cccc(OC(=O)Nc3ccc(*)cc3)c2)cc1"),
    ],
)
def test_a_caption_does_not_depend_on_the_cut(cuts):
    assert Unit(Chain(cuts[0])).blocks
    assert len({offline_caption(Chain(smiles), Facts()) for smiles in cuts}) == 1
