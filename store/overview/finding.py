"""Finding the stored polymers that a user means: one by its structure, id or name, or all that hold a unit."""

import logging
from collections.abc import Collection, Sequence

import pyarrow.compute as pc

from unipoly.chem.notations.registry import read_polymer
from unipoly.errors import UnipolyError
from unipoly.library.meanings import find_meanings
from unipoly_store.overview.naming import Claim, claims, describe_meanings
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State
from unipoly_store.views.functions import read_unit

logger = logging.getLogger(__name__)

_RESPELLED = (Claim.RESPELLED_MAIN_NAME, Claim.RESPELLED_ALIAS)
_MOST_LISTED = 5


def by_identity(state: State, text: str) -> list[str] | None:
    """The stored polymer with this structure or polymer id, if there is one. None where the text is neither."""
    text = state.catalog.aliases.get(text.strip(), text)
    if "*" in text or looks_like_repeat_unit(text.strip()):
        return list(find_ids(state, [read_polymer(text).key]).values())
    return state.table("polymers", ["polymer_id"], ids=[text.strip()])["polymer_id"].to_pylist() or None


def find_polymer(state: State, text: str, *, to_read: bool = False) -> str:
    """The id of the one stored polymer with this structure, id or name.

    No other polymer may answer to the name, and it must be exact. Where the polymer is only wanted ``to_read``, the
    strongest claim wins, and a respelled or loose name will do.
    """
    if (found := by_identity(state, text)) is not None:
        if not found:
            raise UnipolyError(f"'{text}' is not in the store. 'search --smiles' finds the nearest polymers.")
        return found[0]
    claimed = _strongest(state, text) if to_read else _beyond_doubt(state, text)
    if not claimed or min(claimed.values()) >= Claim.LIBRARY:
        meanings = find_meanings(text)
        if meanings.is_ambiguous:
            raise UnipolyError(f"{describe_meanings(state, text, meanings)} Give the full name, the SMILES or the id.")
        if not claimed:
            meant = f" {describe_meanings(state, text, meanings)}" if meanings.polymers else ""
            raise UnipolyError(f"No stored polymer is called '{text}'.{meant} 'search --name' finds near matches.")
    if len(claimed) > 1:
        options = _listed(state, claimed)
        raise UnipolyError(f"{len(claimed)} structures are called '{text}': {options}. Give the SMILES or the id.")
    return next(iter(claimed))


def _strongest(state: State, text: str) -> dict[str, Claim]:
    group = next(filter(None, claims(state, text)), {})
    best = min(group.values(), default=None)
    if others := [each for each, claim in group.items() if claim != best]:
        logger.warning("%r is also another name of %s.", text, _listed(state, others))
    return {each: claim for each, claim in group.items() if claim == best}


def _beyond_doubt(state: State, text: str) -> dict[str, Claim]:
    """All polymers that the name may well mean, or none if it is nobody's exact name."""
    found = [pair for group in claims(state, text) for pair in group.items() if pair[1] != Claim.LOOSE]
    exact = {each: claim for each, claim in reversed(found) if claim not in _RESPELLED}
    return dict(found) | exact if exact else {}


def _listed(state: State, ids: Collection[str]) -> str:
    rows = state.table("polymers", ["smiles", "polymer_id"], ids=ids).sort_by("smiles")[:_MOST_LISTED].to_pylist()
    return ", ".join(f"{row['smiles']} ({row['polymer_id']})" for row in rows)


def holding_units(state: State, texts: Sequence[str]) -> set[str]:
    """The ids of the polymers that have all of these units: as a homopolymer, in a copolymer or in a blend."""
    components, holders = state.table("components", ["polymer_id", "smiles"]), []
    for unit in map(read_unit, texts):
        mixtures = components.filter(pc.field("smiles") == unit)["polymer_id"].to_pylist()
        holders.append({*mixtures, *find_ids(state, [unit]).values()})
    return set.intersection(*holders)
