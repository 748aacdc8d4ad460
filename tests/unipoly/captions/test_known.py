import re

import pytest

from unipoly.captions import offline
from unipoly.captions.known import known_character, known_names, known_uses
from unipoly.captions.offline import offline_caption
from unipoly.captions.scrub import embeddable_text
from unipoly.chem.chain import Chain
from unipoly.library.polymers import all_polymers, known_polymer
from unipoly.records import Facts


@pytest.mark.parametrize("smiles", ["*CC(*)(F)F", "FC(F)(*)C*"])
def test_a_bare_smiles_in_any_spelling_gets_its_name_character_and_uses(smiles):
    caption = offline_caption(Chain(smiles), Facts())
    for part in ("known as poly(vinylidene fluoride)", "ferroelectric", "battery binders"):
        assert part in caption


def test_a_users_name_comes_first_and_none_is_repeated():
    caption = offline_caption(Chain("*CC(*)Cl"), Facts(("our resin", "Poly(vinyl Chloride)")))
    assert "known as our resin, Poly(vinyl Chloride), " in caption
    assert caption.lower().count("vinyl chloride") == 1


def test_a_name_brings_nothing_from_the_library():
    caption = offline_caption(Chain("*CC(*)c1cc(I)cc(C#N)c1"), Facts(("polystyrene",)))
    assert "Known " not in caption


def test_a_caption_does_not_depend_on_the_librarys_values(monkeypatch):
    chain = Chain("*CC(*)c1ccccc1")
    caption = offline_caption(chain, Facts())
    monkeypatch.setattr(offline, "known_polymer", lambda smiles: known_polymer(smiles)._replace(values={}))
    assert offline_caption(chain, Facts()) == caption


def test_no_text_of_the_library_holds_a_figure():
    for known in all_polymers():
        described = " ".join(known_character(known, "") + known_uses(known))
        assert not re.search(r"\d(?!D printing)", described), known.name
        named = f"It is known as {', '.join(known_names(known))}."
        assert embeddable_text(named) == named
