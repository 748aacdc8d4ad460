"""The stored polymers that answer to a name: by what their files call them, or by what the library does."""

import json
from collections.abc import Iterator
from enum import IntEnum

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.library.meanings import Meanings, find_meanings
from unipoly_store.reading.headers.vocabulary import usual_role
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State

_SPELLINGS = {"α": "alpha", "β": "beta", "γ": "gamma", "ε": "epsilon", "ω": "omega", "sulph": "sulf"}
_PLACE = ["source_id", "sheet", "source_row"]


class Claim(IntEnum):
    """Why a polymer answers to a name, the strongest reason first."""

    MAIN_NAME = 0
    ALIAS = 1
    FILE_ID = 2
    RESPELLED_MAIN_NAME = 3
    RESPELLED_ALIAS = 4
    LIBRARY = 5
    LOOSE = 6


def claims(state: State, text: str) -> Iterator[dict[str, Claim]]:
    """The ids of the polymers that answer to ``text``, in groups from the strongest claims to the weakest.

    Each group is worked out only when it is asked for, and may be empty.
    """
    text = text.strip()
    names = _names(state)
    same = pc.equal(pc.utf8_lower(names["name"]), pc.utf8_lower(text))
    yield _main_or_alias(state, names.filter(same), Claim.MAIN_NAME, Claim.ALIAS)
    yield dict.fromkeys(_with_file_id(state, text), Claim.FILE_ID)
    folded = fold_names(pa.array([text]))[0].as_py()
    respelled = folded_names(state).filter(pc.field("folded") == folded) if folded else names[:0]
    yield _main_or_alias(state, respelled, Claim.RESPELLED_MAIN_NAME, Claim.RESPELLED_ALIAS)
    meanings = find_meanings(text)
    for claim, polymers in ((Claim.LIBRARY, meanings.polymers), (Claim.LOOSE, meanings.loosely)):
        yield dict.fromkeys(find_ids(state, [each.key for each in polymers]).values() if polymers else (), claim)


def fold_names(names: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """What is left of names without case, spaces and punctuation: Poly(styrene) and polystyrene fold alike."""
    folded = pc.utf8_lower(pc.utf8_normalize(names, "NFKC"))
    for variant, plain in _SPELLINGS.items():
        folded = pc.replace_substring(folded, variant, plain)
    return pc.replace_substring_regex(folded, r"[^\pL\pN]+", "")


def folded_names(state: State) -> pa.Table:
    """``polymer_id``, ``name`` and the ``folded`` name, for each name that a file gave."""
    names = _names(state)
    return state.cached("folded names", lambda: names.append_column("folded", fold_names(names["name"])))


def _names(state: State) -> pa.Table:
    def load() -> pa.Table:
        entries = state.table("entries", ["polymer_id", "names"]).combine_chunks()
        owners = entries["polymer_id"].take(pc.list_parent_indices(entries["names"]))
        return pa.table({"polymer_id": owners, "name": pc.list_flatten(entries["names"])})

    return state.cached("names", load)


def _main_or_alias(state: State, matched: pa.Table, main: Claim, alias: Claim) -> dict[str, Claim]:
    """A polymer's main name is the first that any file gave, as in the ``polymers`` view."""
    pairs = set(zip(matched["polymer_id"].to_pylist(), matched["name"].to_pylist(), strict=True))
    if not pairs:
        return {}
    entries = state.table("entries", [*_PLACE, "polymer_id", "names"], ids={owner for owner, _ in pairs})
    last_first = entries.sort_by([(column, "ascending") for column in _PLACE]).to_pylist()[::-1]
    first = {entry["polymer_id"]: entry["names"][0] for entry in last_first if entry["names"]}
    return {owner: main if (owner, name) in pairs else alias for owner, name in first.items()}


def _with_file_id(state: State, text: str) -> set[str]:
    """The polymers of the rows that have ``text`` in an id column: a PID, a sample's number, a CAS number.

    Such a cell is kept in the row's metadata, as notes are. It is told from those by its header or, where the user
    gave the role, by standing among the conditions of the row's values too.
    """
    entries = state.table("entries", [*_PLACE, "polymer_id", "metadata"])
    likely = pc.match_substring(entries["metadata"], json.dumps(text, ensure_ascii=False), ignore_case=True)
    found, doubtful = set(), set()
    for entry in entries.filter(likely).to_pylist():
        for key in (key for key, cell in json.loads(entry["metadata"]).items() if cell.lower() == text.lower()):
            if usual_role(key) == "id":
                found.add(entry["polymer_id"])
            else:
                doubtful.add((entry["polymer_id"], entry["source_id"], key))
    if doubtful:
        columns = ["polymer_id", "source_id", "conditions"]
        for row in state.table("reports", columns, ids={each[0] for each in doubtful}).to_pylist():
            if any((row["polymer_id"], row["source_id"], key) in doubtful for key in json.loads(row["conditions"])):
                found.add(row["polymer_id"])
    return found


def describe_meanings(state: State, text: str, meanings: Meanings) -> str:
    """A sentence that lists what the library takes a name to mean, and says which of those are stored."""
    stored = find_ids(state, [polymer.key for polymer in meanings.polymers])
    parts = [
        f"{polymer.name} ({f'stored as {stored[polymer.key]}' if polymer.key in stored else 'not stored'})"
        for polymer in meanings.polymers
    ]
    parts += [f"the {meanings.whole_class} as a class"] if meanings.whole_class else []
    return f"'{text}' {'can mean' if len(parts) > 1 else 'means'} {' or '.join(parts)}."
