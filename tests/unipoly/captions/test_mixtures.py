import pytest

from unipoly.captions.mixtures import polymer_caption
from unipoly.chem.notations.registry import read_polymer
from unipoly.embedding.sentences import split_sentences
from unipoly.records import Facts


def caption_of(line):
    return polymer_caption(read_polymer(line).key, Facts())


def test_a_trace_unit_does_not_lend_its_traits_to_the_whole():
    assert "hydrophilic" not in caption_of("*CC* 95 wt% + *CC(*)C(=O)O 5 wt%")
    assert "biodegradable" not in caption_of("blend: *OC(C)C(*)=O 2 wt% + *CC(*)C 98 wt%")
    assert "biodegradable" in caption_of("blend: *OC(C)C(*)=O 98 wt% + *CC(*)C 2 wt%")


def test_known_units_are_named_but_lend_no_uses():
    caption = caption_of("*CC(*)c1ccccc1 70 mol% + *CC(*)C#N 30 mol%")
    assert "as in polystyrene" in caption
    assert "as in polyacrylonitrile" in caption
    assert "Known uses" not in caption


def test_one_soluble_block_does_not_make_the_whole_soluble():
    caption = caption_of("block: *CCO* 40 wt% + *O[Si](*)(C)C 60 wt%")
    assert "hydrophilic units" in caption
    assert "water-soluble" not in caption
    assert "About half" not in caption


@pytest.mark.parametrize("kind", ["random", "alternating", "block", "graft", "gradient", "blend"])
@pytest.mark.parametrize(
    "units",
    [
        "*CC* 50 mol% + *CC(*)C 50 mol%",
        "*CC(*)c1ccccc1C 50 mol% + *CC(*)c1ccc(C)cc1 50 mol%",
        "*CC(*)c1ccc(S(=O)(=O)O)cc1Br 50 mol% + *OCCOC(=O)c1cc(Cl)c(C(*)=O)cc1C#N 50 mol%",
    ],
)
def test_every_kind_has_90_to_135_words(kind, units):
    assert 90 <= len(caption_of(f"{kind}: {units}").split()) <= 135


def test_a_series_of_compositions_shares_its_sentences():
    captions = [caption_of(f"*CC* {share} wt% + *CC(*)C#N {100 - share} wt%") for share in range(1, 100)]
    assert all(90 <= len(caption.split()) <= 135 for caption in captions)
    assert len({sentence for caption in captions for sentence in split_sentences(caption)}) <= 20
