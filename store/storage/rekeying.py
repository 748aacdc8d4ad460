"""Bringing a store's keys up to date with the rules of identity, and merging the polymers that those rules now join."""

import logging

import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.storage.lookup import IDENTITY, with_current_keys
from unipoly_store.storage.state import one_of
from unipoly_store.storage.transaction import Transaction

logger = logging.getLogger(__name__)

_SAID = ("entries", "reports", "llm_captions")  # What was said of a merged polymer moves. What was computed goes.


def refresh_keys(transaction: Transaction) -> None:
    """Rewrite the keys if other versions wrote them, and commit. Ids and stored SMILES stay as they are.

    Of polymers that now have one key, the first stored is kept. It takes the others' names and values, and their ids
    go on naming it.
    """
    if transaction.catalog.identity == IDENTITY:
        return
    stored = transaction.state.table("polymers", ["polymer_id", "smiles", "key"])
    keys = with_current_keys(stored)
    first: dict[str, str] = {}
    kept = {
        polymer_id: first.setdefault(key, polymer_id)
        for polymer_id, key in zip(*keys.to_pydict().values(), strict=True)
    }
    transaction.update("polymers", keys.filter(pc.not_equal(keys["key"], stored["key"])))
    if merged := {old: new for old, new in kept.items() if old != new}:
        _merge(transaction, merged)
        logger.info("Merged %d polymers into others that are the same structure. Their ids still work.", len(merged))
    transaction.catalog.identity = IDENTITY
    transaction.commit()


def _merge(transaction: Transaction, merged: dict[str, str]) -> None:
    state, catalog = transaction.pending(), transaction.catalog
    sources = set(state.table("entries", ["source_id"], ids=merged)[0].to_pylist())
    for name in state.catalog.tables.keys() - {"rejects"}:
        rows = state.table(name, ids=merged)
        transaction.delete(name, one_of("polymer_id", merged))
        if name in _SAID:
            ids = pa.array(map(merged.get, rows["polymer_id"].to_pylist()), pa.string())
            transaction.append(name, rows.set_column(rows.schema.get_field_index("polymer_id"), "polymer_id", ids))
    for source in catalog.sources:
        source.read_earlier |= source.id in sources
    catalog.aliases = {old: merged.get(new, new) for old, new in catalog.aliases.items()} | merged
