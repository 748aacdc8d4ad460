"""Finding stored polymers by structure, also after an upgrade has changed what their keys look like."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc
import rdkit

from unipoly.chem.chain import Chain
from unipoly.chem.identity import IDENTITY_VERSION
from unipoly.chem.notations.registry import read_polymer
from unipoly.errors import StructureError
from unipoly.records import has_several_units
from unipoly_store.storage.state import State, read_rows

IDENTITY = f"{IDENTITY_VERSION}/rdkit-{rdkit.__version__}"


def find_ids(state: State, keys: Collection[str]) -> dict[str, str]:
    """Map each ``Polymer.key`` that the store holds to its polymer's id."""
    found = _as_mapping(state.lookup("polymers", "key", set(keys), ["polymer_id", "key"]))
    if state.catalog.identity != IDENTITY and (missing := set(keys) - found.keys()):
        found |= {key: polymer_id for key, polymer_id in _of_like_formula(state, missing).items() if key in missing}
    return found


def known_spellings(state: State, texts: Collection[str]) -> dict[str, str]:
    """The keys of those texts that the store has seen, where looking is quicker than canonicalising."""
    entries = state.dataset("entries")
    if entries is None or state.catalog.identity != IDENTITY or len(texts) < 16 + entries.count_rows() / 2000:
        return {}
    seen = read_rows(entries, ["spelling", "polymer_id"], "spelling", set(texts))
    keys = state.rows("polymers", seen["polymer_id"].to_pylist(), ["key"])["key"]
    known = dict(zip(seen["spelling"].to_pylist(), keys.to_pylist(), strict=True))
    return known | {key: key for key in find_ids(state, set(texts) - known.keys())}


def with_current_keys(polymers: pa.Table) -> pa.Table:
    """``polymer_id``, and the ``key`` that this release gives, for rows that have ``smiles``."""
    keys = pa.array(map(_key, polymers["smiles"].to_pylist()), pa.string())
    return pa.table({"polymer_id": polymers["polymer_id"], "key": keys})


def _of_like_formula(state: State, keys: Collection[str]) -> dict[str, str]:
    """Current keys, for only those polymers that could have one of these: no redrawing changes a formula."""
    stored = state.cached("formulas", lambda: state.table("polymers", ["polymer_id", "smiles", "formula"]))
    formulas = pa.array([Chain(key).formula for key in keys if not has_several_units(key)], pa.string())
    like = pc.is_in(stored["formula"], formulas)
    if len(formulas) < len(keys):
        like = pc.or_(like, pc.match_substring(stored["formula"], " + "))
    return _as_mapping(with_current_keys(stored.filter(like))[::-1])


def _key(smiles: str) -> str:
    try:
        return read_polymer(smiles).key
    except StructureError:  # Stricter rules must not lock anyone out of their store.
        return smiles


def _as_mapping(table: pa.Table) -> dict[str, str]:
    return dict(zip(table["key"].to_pylist(), table["polymer_id"].to_pylist(), strict=True))
