"""Taking a source or a polymer out of a store."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly_store.ingestion.sources import find_source
from unipoly_store.schemas.tables import SOURCE_TABLES
from unipoly_store.storage.catalog import Source
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction
from unipoly_store.views.connection import connect
from unipoly_store.views.finding import find_polymer


@dataclass(frozen=True)
class RemoveSummary:
    """What ``remove`` took out."""

    removed: str
    polymers: int
    measurements: int
    rejects: int


def remove(store: Database, *, source: str | Path | None = None, polymer: str | None = None) -> RemoveSummary:
    """Delete a source (by name or path) or a polymer (by SMILES, id or name). Only a snapshot can bring it back.

    Removing a source spares every measurement and polymer that another source also gave.
    """
    if (source is None) == (polymer is None):
        raise UnipolyError("Say what to remove: either --source FILE or --polymer SMILES.")
    with store.write() as transaction:
        before = transaction.state
        if polymer is not None:
            polymer_id = find_polymer(before, polymer)
            removed = before.rows("polymers", [polymer_id], ["smiles"])[0][0].as_py()
            _drop_polymers(transaction, [polymer_id])
            _drop_unused_properties(transaction)
        else:
            found = _named_source(before, str(source))
            removed = found.name
            for name in SOURCE_TABLES:
                transaction.delete(name, pc.field("source_id") == found.id)
            transaction.catalog.sources.remove(found)
            drop_unsourced(transaction, [found.id])
        lost = (old - new for old, new in zip(_counts(before), _counts(transaction.pending()), strict=True))
        return RemoveSummary(removed, *lost)


def drop_unsourced(transaction: Transaction, source_ids: Collection[int]) -> int:
    """Delete the polymers that these sources named in the committed state, and that no source names now."""
    before = transaction.state.table("entries", ["source_id", "polymer_id"])
    named = before.filter(pc.field("source_id").isin(list(source_ids)))["polymer_id"].unique()
    still_named = transaction.pending().table("entries", ["polymer_id"])["polymer_id"].unique()
    orphans = named.filter(pc.invert(pc.is_in(named, still_named))).to_pylist()
    _drop_polymers(transaction, orphans)
    _drop_unused_properties(transaction)
    return len(orphans)


def _drop_polymers(transaction: Transaction, ids: Collection[str]) -> None:
    pending = transaction.pending()
    for name in pending.catalog.tables:
        dataset = pending.dataset(name)
        if dataset is not None and "polymer_id" in dataset.schema.names:
            transaction.delete_polymers(name, ids)


def _drop_unused_properties(transaction: Transaction) -> None:
    """Forget each custom property that has no value left, with its unit and its predictions."""
    used = transaction.pending().properties_in("reports")
    for name in set(transaction.catalog.custom_properties) - used:
        del transaction.catalog.custom_properties[name]
        transaction.delete("predictions", pc.field("property") == name)


def _named_source(state: State, text: str) -> Source:
    by_name = (source for source in state.catalog.sources if source.name == text)
    found = next(by_name, None) or find_source(state.catalog, state.path, Path(text))
    if found is None:
        raise UnipolyError(f"The store has no source '{text}'. 'unipoly-store info' lists them.")
    return found


def _counts(state: State) -> tuple[int, int, int]:
    with connect(state, "property_stats") as connection:
        ((measurements,),) = connection.execute("SELECT count(DISTINCT measurement_id) FROM stored_reports").fetchall()
    return state.count("polymers"), measurements, state.count("rejects")
