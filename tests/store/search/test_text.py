import pyarrow as pa
import pytest

from unipoly.errors import UnipolyError
from unipoly_store.search import text
from unipoly_store.search.words import word_scores


def test_a_description_finds_its_polymers_in_a_stable_order(example_store):
    hits = example_store.search(text="transparent fluorinated polyimide", k=5).to_pylist()
    assert all("6FDA" in hit["name"] for hit in hits[:2])
    assert example_store.search(text="transparent fluorinated polyimide", k=2).to_pylist() == hits[:2]


def test_meaning_matches_where_no_word_does(example_store):
    captions = example_store.sql("SELECT caption FROM polymers")["caption"]
    assert not word_scores(captions, "stitches for surgeons").any()
    (hit,) = example_store.search(text="stitches for surgeons", k=1, show=["caption"]).to_pylist()
    assert "sutures" in hit["caption"]


def test_likeness_draws_analogues_after_the_best_hit_and_never_replaces_it(example_store, monkeypatch):
    monkeypatch.setattr(text, "_LIKENESS_WEIGHT", 1e4)
    hits = example_store.search(text="Kevlar", k=3, show=["caption"])
    assert "Kevlar" in hits["caption"][0].as_py()
    assert hits["smiles"] == example_store.search(hits["smiles"][0].as_py(), k=3, by="fused_structure")["smiles"]


def test_conditions_apply_before_ranking(example_store):
    assert example_store.search(text="rubber", where="name = 'Polystyrene'")["name"].to_pylist() == ["Polystyrene"]
    assert example_store.search(text="rubber", where="tg > 5000").num_rows == 0


def test_a_text_without_words_is_refused(example_store):
    with pytest.raises(UnipolyError, match="no words"):
        example_store.search(text=" ?")


@pytest.mark.parametrize(
    ("query", "caption", "score"),
    [
        ("colorless fiber", "Colourless fibres.", 1),
        ("coatings", "It is coated.", 1),
        ("clear", "A transparent film.", 1),
        ("glass", "A high glass transition.", 0),
        ("glass transition", "A high Tg.", 1),
        ("high temperature", "Heat-resistant.", 1),
        ("styrenics", "A polystyrene.", 1),
        ("polyetherketone", "A poly(ether ketone).", 1),
        ("PE", "PEEK is not it.", 0),
        ("a+(b[", "Signs are not patterns.", 0),
    ],
)
def test_words_match_across_endings_spellings_and_synonyms(query, caption, score):
    assert word_scores(pa.chunked_array([[caption]]), query).tolist() == [score]
