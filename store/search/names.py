"""Rank polymers against a name, an abbreviation or an id, forgiving of case, punctuation and typing errors."""

import logging
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from unipoly.errors import UnipolyError
from unipoly.library.meanings import find_meanings
from unipoly.library.polymers import KnownPolymer, all_polymers
from unipoly_store.overview.finding import by_identity
from unipoly_store.overview.naming import Claim, claims, describe_meanings, fold_names, folded_names
from unipoly_store.search.exact import Hits
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)

_SCORES = dict.fromkeys(Claim, 1.0) | {Claim.LIBRARY: 0.99, Claim.LOOSE: 0.98}
_BEST_NEAR = 0.95
_LEAST_LIKENESS = 70  # Of 100.
_SHORTEST_PART = 4  # A shorter text would be found inside unrelated names.
_SHORTEST_WORD = 6  # One letter more or less in an abbreviation is another polymer, and no typing error.


def _likeness(query: str, names: list[str]) -> dict[str, float]:
    """A score for each name that resembles or contains the query. The shared "poly" is no sign of likeness."""
    stem = query.removeprefix("poly") or query
    stems = [name.removeprefix("poly") for name in names] if len(query) >= _SHORTEST_WORD else []
    alike = process.extract(stem, stems, scorer=fuzz.ratio, limit=None, score_cutoff=_LEAST_LIKENESS)
    scores = {names[place]: _BEST_NEAR * ratio / 100 for _, ratio, place in alike}
    if len(stem) >= _SHORTEST_PART:
        for name in (name for name in names if stem in name):
            scores[name] = max(scores.get(name, 0.0), 0.7 + 0.25 * len(stem) / len(name))
    return scores


@cache
def _library_names() -> tuple[list[str], list[KnownPolymer]]:
    """Each folded name in the library, and beside it its polymer."""
    names, polymers = zip(*((name, polymer) for polymer in all_polymers() for name in polymer.names), strict=True)
    return fold_names(pa.array(names)).to_pylist(), list(polymers)


def _near(state: State, query: str) -> dict[str, float]:
    """The score of each polymer whose stored or library name is like the folded query."""
    stored = folded_names(state)
    scores = _likeness(query, state.cached("distinct names", lambda: stored["folded"].unique().to_pylist()))
    rows = stored.filter(pc.is_in(stored["folded"], pa.array(list(scores), pa.string()))).to_pylist()
    found = [(scores[row["folded"]], row["polymer_id"]) for row in rows]
    names, polymers = _library_names()
    scores = _likeness(query, names)
    known = [(scores[name], polymer.key) for name, polymer in zip(names, polymers, strict=True) if name in scores]
    ids = find_ids(state, [key for _, key in known])
    found += [(score, ids[key]) for score, key in known if key in ids]
    return {polymer_id: score for score, polymer_id in sorted(found)}


def _ranking(state: State, name: str) -> dict[str, float]:
    """Every polymer that matches at all, best first. Says so where the name is ambiguous, or none has it."""
    if (exact := by_identity(state, name)) is not None:
        if not exact:
            logger.warning("%r is not in the store. --smiles finds the nearest polymers.", name)
        return dict.fromkeys(exact, 1.0)
    if not (query := fold_names(pa.array([name]))[0].as_py()):
        raise UnipolyError("--name has no letters or digits. Give a name such as polystyrene or PS.")
    claimed = {each: claim for group in reversed(list(claims(state, name))) for each, claim in group.items()}
    meanings = find_meanings(name)
    near = {each: score for each, score in _near(state, query).items() if each not in claimed}
    if meanings.is_ambiguous or (meanings.polymers and not claimed):
        logger.warning("%s", describe_meanings(state, name, meanings))
    if not claimed:
        advice = "These are near matches." if near else "Try --text or --smiles."
        logger.warning("No stored polymer is called %r. %s", name, advice)
    ranking = {each: _SCORES[claimed[each]] for each in sorted(claimed, key=lambda each: (claimed[each], each))}
    return ranking | dict(sorted(near.items(), key=lambda pair: (-pair[1], pair[0])))


def rank_by_name(state: State, name: str, k: int, allowed: pa.Array | None) -> Hits:
    """Up to ``k`` polymers among ``allowed`` ids (None: all) whose names match.

    A stored name, an id or a structure scores 1, a name from the library 0.99, one in loose use 0.98, and a near match
    at most 0.95. Among equals, a main name comes before an alias.
    """
    scores = _ranking(state, name)
    ids = pa.array(list(scores), pa.string())
    kept = (ids if allowed is None else ids.filter(pc.is_in(ids, allowed)))[:k].to_pylist()
    return Hits(kept, [scores[polymer_id] for polymer_id in kept])
