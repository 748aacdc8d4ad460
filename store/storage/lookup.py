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
    polymers = state.dataset("polymers")
    if polymers is None:
        return {}
    if state.catalog.identity == IDENTITY:
        return _as_mapping(read_rows(polymers, ["polymer_id", "key"], "key", set(canonicals)))
    current = state.cached("keys", lambda: _as_mapping(_current_keys(state)))
    return {smiles: current[smiles] for smiles in canonicals if smiles in current}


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
