"""Taking a source or a polymer out of a store."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly_store.captioning.withdrawal import withdraw_captions
from unipoly_store.ingestion.sources import find_source
from unipoly_store.overview.finding import find_polymer
from unipoly_store.schemas.tables import SOURCE_TABLES
from unipoly_store.storage.catalog import Source
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction
from unipoly_store.views.connection import connect


@dataclass(frozen=True)
class RemoveSummary:
    """What ``remove`` took out."""

    removed: str
    polymers: int
    measurements: int
    rejects: int


def remove(
    store: Database, *, source: str | Path | None = None, polymer: str | None = None, head: str | None = None
) -> RemoveSummary:
    """Delete a source (by name or path), a polymer (by SMILES, id or name), or a head (as "PROPERTY:NAME").

    Only a snapshot can bring it back. Removing a source spares every measurement and polymer that another source also
    gave. A head takes its stored predictions with it.
    """
    if sum(each is not None for each in (source, polymer, head)) != 1:
        raise UnipolyError("Say what to remove: one of --source FILE, --polymer SMILES and --head PROPERTY:NAME.")
    with store.write() as transaction:
        before = transaction.state
        if head is not None:
            removed = _drop_head(transaction, head)
        elif polymer is not None:
            polymer_id = find_polymer(before, polymer)
            removed = before.rows("polymers", [polymer_id], ["smiles"])[0][0].as_py()
            _drop_polymers(transaction, {polymer_id})
            _drop_unused_properties(transaction)
        else:
            found = _named_sources(before, str(source))
            removed = found[0].name
            drop_rows(transaction, found)
            settle(transaction, found)
        lost = (old - new for old, new in zip(_counts(before), _counts(transaction.pending()), strict=True))
        return RemoveSummary(removed, *lost)


def drop_rows(transaction: Transaction, sources: Sequence[Source]) -> None:
    """Delete these sources and their rows. ``settle`` then deals with their polymers."""
    for source in sources:
        for name in SOURCE_TABLES:
            transaction.delete(name, pc.field("source_id") == source.id)
        transaction.catalog.sources.remove(source)


def settle(transaction: Transaction, sources: Sequence[Source], device: str = "auto") -> int:
    """Take out what only the committed rows of these sources upheld: polymers, captions and properties.

    Returns the number of polymers that no source names any more, and that are deleted.
    """
    if not sources:
        return 0
    before = transaction.state.table("entries", ["source_id", "polymer_id"])
    own = before.filter(pc.field("source_id").isin([source.id for source in sources]))
    named = set(own["polymer_id"].to_pylist())
    orphans = named - set(transaction.pending().table("entries", ["polymer_id"])["polymer_id"].unique().to_pylist())
    finished = own.filter(pc.field("source_id").isin([0, *(each.id for each in sources if not each.unfinished)]))
    withdraw_captions(transaction, sorted(set(finished["polymer_id"].to_pylist()) - orphans), device)
    _drop_polymers(transaction, orphans)
    _drop_unused_properties(transaction)
    return len(orphans)


def _drop_head(transaction: Transaction, text: str) -> str:
    heads, (subject, colon, name) = transaction.catalog.heads, text.partition(":")
    subject = transaction.state.find_property(subject).name if colon else subject
    if (key := f"{subject}:{name}") not in heads:
        fix = f"Give one of {', '.join(heads)}." if heads else "It has none."
        raise UnipolyError(f"The store has no head '{text}'. {fix}")
    del heads[key]
    transaction.delete("predictions", (pc.field("property") == subject) & (pc.field("head") == name))
    return key


def _drop_polymers(transaction: Transaction, ids: set[str]) -> None:
    pending = transaction.pending()
    for name in pending.catalog.tables:
        dataset = pending.dataset(name)
        if dataset is not None and "polymer_id" in dataset.schema.names:
            transaction.delete_polymers(name, ids)
    transaction.catalog.aliases = {old: new for old, new in transaction.catalog.aliases.items() if new not in ids}


def _drop_unused_properties(transaction: Transaction) -> None:
    """Forget each custom property that has no value left, with its unit and its predictions."""
    used = transaction.pending().properties_in("reports")
    for name in set(transaction.catalog.custom_properties) - used:
        del transaction.catalog.custom_properties[name]
        transaction.delete("predictions", pc.field("property") == name)


def _named_sources(state: State, text: str) -> list[Source]:
    """The one source that a name or path can mean, with any that stands in for its file after an interruption."""
    path, sources = Path(text).expanduser(), state.catalog.sources
    at_path = [find_source(state.catalog, state.path, path, unfinished=flag) for flag in (False, True)]
    found = [source for source in sources if source in at_path]
    if not (found and (path.is_absolute() or text.startswith(("./", ".\\")))):
        ending = path.parts
        like = [source for source in sources if source.path and Path(source.path).parts[-len(ending) :] == ending]
        found = [source for source in sources if source in (*found, *like) or source.name == text]
    files = list(dict.fromkeys(source.path or source.name for source in found))
    if not files:
        raise UnipolyError(f"The store has no source '{text}'. 'unipoly-store info' lists them.")
    if len(files) > 1:
        raise UnipolyError(f"'{text}' could mean {' or '.join(files)}. Nothing was removed: give the whole path.")
    return sorted(found, key=lambda source: source.unfinished)


def _counts(state: State) -> tuple[int, int, int]:
    with connect(state, "property_stats") as connection:
        query = "SELECT count(DISTINCT (measurement_id, family)) FROM stored_reports"
        ((measurements,),) = connection.execute(query).fetchall()
    return state.count("polymers"), measurements, state.count("rejects")
