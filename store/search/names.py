"""Rank polymers against a name or an abbreviation, forgiving of case, punctuation and typing errors."""

import logging
import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from unipoly.chem.identity import canonical_smiles
from unipoly.errors import UnipolyError
from unipoly_store.search.common_names import COMMON_NAMES
from unipoly_store.search.exact import Hits
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)

_EXACT, _BY_STRUCTURE, _BEST_NEAR = 1.0, 0.99, 0.95
_LEAST_LIKENESS = 70  # Of 100.
_SHORTEST_PART = 4  # A shorter text would be found inside unrelated names.
_SPELLINGS = {"α": "alpha", "β": "beta", "γ": "gamma", "ε": "epsilon", "ω": "omega", "sulph": "sulf"}


def _fold(name: str) -> str:
    """What is left of a name without case, spaces and punctuation: Poly(styrene) and polystyrene fold alike."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    for variant, plain in _SPELLINGS.items():
        folded = folded.replace(variant, plain)
    return re.sub(r"[\W_]", "", folded)


def _stored_names(state: State) -> dict[str, list[str]]:
    """The ids of the polymers that carry each folded name."""
    entries = state.table("entries", ["polymer_id", "names"]).combine_chunks()
    owners = entries["polymer_id"].take(pc.list_parent_indices(entries["names"]))
    pairs = zip(pc.list_flatten(entries["names"]).to_pylist(), owners.to_pylist(), strict=True)
    index: dict[str, list[str]] = {}
    for name, polymer_id in dict.fromkeys(pairs):
        index.setdefault(_fold(name), []).append(polymer_id)
    return index


def _likeness(query: str, names: list[str]) -> dict[str, float]:
    """A score for each name that resembles or contains the query. The shared "poly" is no sign of likeness."""
    stem = query.removeprefix("poly") or query
    stems = [name.removeprefix("poly") for name in names]
    alike = process.extract(stem, stems, scorer=fuzz.ratio, limit=None, score_cutoff=_LEAST_LIKENESS)
    scores = {names[place]: _BEST_NEAR * ratio / 100 for _, ratio, place in alike}
    if len(stem) >= _SHORTEST_PART:
        for name in (name for name in names if stem in name):
            scores[name] = max(scores.get(name, 0.0), 0.7 + 0.25 * len(stem) / len(name))
    return scores


def _common_structures(query: str) -> list[tuple[str, float]]:
    """The well-known structures with a name like the query, and their scores."""
    common = [(_fold(name), smiles) for smiles, names in COMMON_NAMES.items() for name in names.split("; ")]
    scores = _likeness(query, [name for name, _ in common]) | {query: _BY_STRUCTURE}
    return [(canonical_smiles(smiles), scores[name]) for name, smiles in common if name in scores]


def _scores(state: State, name: str) -> dict[str, float]:
    """The score of every polymer that matches at all. Says so where none matches exactly."""
    query = _fold(name)
    stored = state.cached("names", lambda: _stored_names(state))
    scores: dict[str, float] = {}
    for known, score in (_likeness(query, list(stored)) | {query: _EXACT}).items():
        for polymer_id in stored.get(known, ()):
            scores[polymer_id] = max(scores.get(polymer_id, 0.0), score)
    structures = _common_structures(query)
    ids = find_ids(state, [smiles for smiles, _ in structures])
    for smiles, score in structures:
        if smiles in ids:
            scores[ids[smiles]] = max(scores.get(ids[smiles], 0.0), score)
    if max(scores.values(), default=0.0) < _BY_STRUCTURE:
        advice = "These are near matches." if scores else "Try --text or --smiles."
        logger.warning("No stored polymer is called %r. %s", name, advice)
    return scores


def rank_by_name(state: State, name: str, k: int, allowed: pa.Array | None) -> Hits:
    """Up to ``k`` polymers among ``allowed`` ids (None: all) whose names match.

    A stored name scores 1, a common name or abbreviation of the stored structure 0.99, and a near match less.
    """
    if not _fold(name):
        raise UnipolyError("--name has no letters or digits. Give a name such as polystyrene or PS.")
    scores = _scores(state, name)
    ids = pa.array(sorted(scores, key=lambda polymer_id: (-scores[polymer_id], polymer_id)), pa.string())
    kept = (ids if allowed is None else ids.filter(pc.is_in(ids, allowed)))[:k].to_pylist()
    return Hits(kept, [scores[polymer_id] for polymer_id in kept])
