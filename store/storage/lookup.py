"""Finding stored polymers by structure, also after an upgrade has changed what canonical SMILES look like."""

from collections.abc import Collection

import pyarrow as pa
import rdkit

from unipoly.chem.identity import IDENTITY_VERSION, canonical_smiles
from unipoly.errors import StructureError
from unipoly_store.storage.state import State, read_rows
from unipoly_store.storage.transaction import Transaction

IDENTITY = f"{IDENTITY_VERSION}/rdkit-{rdkit.__version__}"


def find_ids(state: State, canonicals: Collection[str]) -> dict[str, str]:
    """Map each canonical SMILES that the store holds to its polymer's id."""
    if state.catalog.identity == IDENTITY:
        return _as_mapping(state.lookup("polymers", "key", set(canonicals), ["polymer_id", "key"]))
    current = state.cached("keys", lambda: _as_mapping(_current_keys(state)))
    return {smiles: current[smiles] for smiles in canonicals if smiles in current}


def known_spellings(state: State, texts: Collection[str]) -> dict[str, str]:
    """The canonical SMILES of those texts that the store has seen, where looking is quicker than canonicalising."""
    entries = state.dataset("entries")
    if entries is None or state.catalog.identity != IDENTITY or len(texts) < 16 + entries.count_rows() / 2000:
        return {}
    seen = read_rows(entries, ["spelling", "polymer_id"], "spelling", set(texts))
    keys = state.rows("polymers", seen["polymer_id"].to_pylist(), ["key"])["key"]
    known = dict(zip(seen["spelling"].to_pylist(), keys.to_pylist(), strict=True))
    return known | {key: key for key in find_ids(state, set(texts) - known.keys())}


def refresh_keys(transaction: Transaction) -> None:
    """Rewrite the keys if other versions wrote them. Ids and stored SMILES stay as they are."""
    if transaction.catalog.identity != IDENTITY:
        transaction.update("polymers", _current_keys(transaction.state))
        transaction.catalog.identity = IDENTITY
        transaction.commit()


def _current_keys(state: State) -> pa.Table:
    stored = state.table("polymers", ["polymer_id", "smiles"])
    keys = pa.array(map(_key, stored["smiles"].to_pylist()), pa.string())
    return pa.table({"polymer_id": stored["polymer_id"], "key": keys})


def _key(smiles: str) -> str:
    try:
        return canonical_smiles(smiles)
    except StructureError:  # A stricter RDKit must not lock anyone out of their store.
        return smiles


def _as_mapping(table: pa.Table) -> dict[str, str]:
    return dict(zip(table["key"].to_pylist(), table["polymer_id"].to_pylist(), strict=True))
