"""Rank polymers against a free text, by what their captions mean, the words that they use, and their chemistry."""

import re
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.embedding.sentences import split_sentences
from unipoly.errors import UnipolyError
from unipoly.library.polymers import all_polymers
from unipoly_store.search.chemistry import chemistry_scores, named_chemistry
from unipoly_store.search.exact import Hits, best
from unipoly_store.search.nearest import nearest
from unipoly_store.search.negation import Query, read_query
from unipoly_store.search.structure_terms import term_matcher
from unipoly_store.search.words import stances, word_scores
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State
from unipoly_store.vectors.compute import store_embedder
from unipoly_store.vectors.rows import matrix

if TYPE_CHECKING:
    from unipoly.embedding.embedder import Embedder

_WORDS_WEIGHT = 0.3
_SENTENCE_WEIGHT = 0.95  # The rest, from the whole caption, orders polymers that share their closest sentence.
_CHEMISTRY_WEIGHT = 0.25
_LIKENESS_WEIGHT = 0.1  # Where few captions answer a text, the best one's analogues are the next best answers.
_LEADING = (50, 200)  # The fewest and most candidates whose structure and sentences are read: five for each hit.
_IDENTIFYING = ("Repeat unit ", "It is known as ")  # Offline sentences that matching by words covers at less cost.
_WELL_KNOWN_BONUS = 0.02  # Where a description fits a whole class, its commercial members are the likelier answer.
_CANDIDATES = 1000  # Taken by meaning, and as many again by words, before the two scores are added.


def _cosines(vectors: np.ndarray, query: np.ndarray) -> np.ndarray:
    return vectors @ query / (np.linalg.norm(vectors, axis=1) * np.linalg.norm(query))


def _best_sentences(captions: list[str], query: np.ndarray, embedder: "Embedder") -> np.ndarray:
    """For each caption, the cosine of its closest sentence. A whole caption's vector dilutes the one that matters."""
    split = [[one for one in split_sentences(text) if not one.startswith(_IDENTIFYING)] or [text] for text in captions]
    distinct = sorted({sentence for sentences in split for sentence in sentences})
    cosine_of = dict(zip(distinct, _cosines(embedder.encode_text(distinct), query), strict=True))
    return np.array([max(map(cosine_of.__getitem__, sentences)) for sentences in split])


def _well_known(state: State) -> list[str]:
    return list(find_ids(state, [polymer.key for polymer in all_polymers() if polymer.well_known]).values())


def _scored_by_words(state: State, asked: Query, allowed: pa.Array | None) -> pa.Table:
    """``polymer_id``, ``caption`` and the score by ``words``, for the allowed captions that affirm no ruled-out word.

    A caption that itself denies such a word, as "non-toxic" does, has matched one more part of the query.
    """
    polymers = state.cached("captions", lambda: state.table("polymers", ["polymer_id", "caption"]))
    scores = word_scores(polymers["caption"], asked.wanted)
    judged = [stances(polymers["caption"], term) for term in asked.words]
    denials = [denied for _, denied in judged if denied.any()]
    polymers = polymers.append_column("words", pa.array(np.mean([scores, *denials], axis=0) if denials else scores))
    if judged:
        polymers = polymers.filter(~np.any([affirmed for affirmed, _ in judged], axis=0))
    return polymers if allowed is None else polymers.filter(pc.is_in(polymers["polymer_id"], allowed))


def _candidates(state: State, polymers: pa.Table, query: np.ndarray, depth: int, allowed: pa.Array | None) -> pa.Table:
    """The best ``depth`` of ``polymers`` by meaning, and as many by words."""
    (by_meaning,) = nearest(state, "caption_vec", query[None], depth, allowed)
    by_words = best(polymers["polymer_id"].combine_chunks(), polymers["words"].to_numpy(), depth)
    return polymers.filter(pc.is_in(polymers["polymer_id"], pa.array(by_meaning.ids + by_words.ids, pa.string())))


def _eligible(state: State, asked: Query, query: np.ndarray, k: int, allowed: pa.Array | None) -> pa.Table:
    """The candidates that nothing rules out. More are drawn until ``k`` pass, as matching a whole store is slow."""
    polymers, depth = _scored_by_words(state, asked, allowed), max(k, _CANDIDATES)
    if asked.words:
        allowed = polymers["polymer_id"].combine_chunks()
    found = _candidates(state, polymers, query, depth, allowed) if polymers.num_rows else polymers
    if not asked.structures:
        return found
    tests = [term_matcher(term) for term in asked.structures]
    passes: dict[str, bool] = {}
    while True:
        ids = found["polymer_id"].to_pylist()
        for row in state.table("polymers", ["polymer_id", "smiles"], ids=set(ids) - passes.keys()).to_pylist():
            passes[row["polymer_id"]] = not any(test(row["smiles"]) for test in tests)
        kept = found.filter(pa.array([passes[each] for each in ids], pa.bool_()))
        if kept.num_rows >= k or depth >= polymers.num_rows:
            return kept
        depth *= 4
        found = _candidates(state, polymers, query, depth, allowed)


def _missing_chemistry(state: State, found: pa.Table, scores: np.ndarray, text: str, depth: int) -> np.ndarray:
    """For each candidate, the share of the text's chemistry that it lacks.

    The best ``depth`` by chemical words are judged, and as many by score. Any other lacks all.
    """
    if not (terms := named_chemistry(text)):
        return np.zeros(len(scores))
    by_terms = np.lexsort((-scores, -word_scores(found["caption"], " ".join(terms))))
    judged = np.union1d(by_terms[:depth], np.argsort(-scores, kind="stable")[:depth])
    polymers = state.rows("polymers", found["polymer_id"].take(judged).to_pylist(), ["smiles"])["smiles"]
    missing = np.ones(len(scores))
    missing[judged] -= chemistry_scores(polymers.to_pylist(), terms)
    return missing


def rank_by_text(state: State, text: str, k: int, allowed: pa.Array | None, *, device: str = "auto") -> Hits:
    """The ``k`` best captions among ``allowed`` ids (None: all).

    A score is 0.7 of a cosine plus 0.3 of the share of words in common. The cosine is with the whole caption, and for
    the leading ones is then raised towards that of the caption's closest sentence. It falls by up to 0.25 where
    the structure lacks chemistry that the text names, and by 0.1 of the cosine distance from the best hit's structure.
    Well-known polymers win near ties. What the text negates is left out of the query, and rules out the polymers that
    have it.
    """
    if not re.search(r"\w", text):
        raise UnipolyError("--text has no words. Describe the polymer, as in 'transparent fluorinated polyimide'.")
    embedder = store_embedder(state, device, ["text_vec"])
    asked = read_query(text)
    (query,) = embedder.encode_text([asked.wanted])
    found = _eligible(state, asked, query, k, allowed)
    if not found.num_rows:
        return Hits([], [])
    ids = found["polymer_id"].combine_chunks()
    vectors = state.rows("embeddings", ids.to_pylist(), ["caption_vec", "fused_structure"])
    whole = _cosines(matrix(vectors["caption_vec"]), query)
    scores = (1 - _WORDS_WEIGHT) * whole + _WORDS_WEIGHT * found["words"].to_numpy()
    scores += _WELL_KNOWN_BONUS * np.isin(ids.to_pylist(), state.cached("well known", lambda: _well_known(state)))
    depth = int(np.clip(5 * k, *_LEADING))
    scores -= _CHEMISTRY_WEIGHT * _missing_chemistry(state, found, scores, asked.wanted, depth)
    leading = np.argsort(-scores, kind="stable")[:depth]
    gain = _best_sentences(found["caption"].take(leading).to_pylist(), query, embedder) - whole[leading]
    scores[leading] += (1 - _WORDS_WEIGHT) * _SENTENCE_WEIGHT * np.maximum(gain, 0)
    structures = matrix(vectors["fused_structure"])
    scores -= _LIKENESS_WEIGHT * (1 - _cosines(structures, structures[scores.argmax()]))
    return best(ids, scores, k)
