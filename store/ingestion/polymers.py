"""The batch job: featurise and embed the polymers that the store lacks, committing chunk by chunk."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from unipoly.chem.identity import polymer_id
from unipoly.chem.notations.registry import read_polymer
from unipoly.embedding.stream import Chunk, embed_records
from unipoly.errors import StructureError, UnipolyError
from unipoly.records import Job, has_several_units
from unipoly.support.progress import Progress
from unipoly_store.schemas.tables import SCHEMAS
from unipoly_store.storage.catalog import Source
from unipoly_store.storage.housekeeping import commit_chunk
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction
from unipoly_store.vectors.compute import store_embedder
from unipoly_store.vectors.rows import embedding_rows, polymer_rows
from unipoly_store.vectors.spaces import add_space
from unipoly_store.views.connection import Connection
from unipoly_store.views.facts import FACT_COLUMNS, as_facts

if TYPE_CHECKING:
    from unipoly.embedding.embedder import Embedder

_NEW = f"""
CREATE OR REPLACE TABLE new_polymers AS
SELECT key, {FACT_COLUMNS}, arg_max(caption, (source_id, source_row)) AS caption,
       arg_min(line, (source_id, source_row)) AS line, arg_min(new_entries, (source_id, source_row)) AS entry
FROM new_entries ANTI JOIN known USING (key)
GROUP BY key ORDER BY min((source_id, source_row)), key
"""

_SET_ASIDE = """
INSERT INTO new_rejects BY NAME
SELECT source_id, sheet, source_row, spelling AS raw, $cause AS cause, $reason AS reason,
       (SELECT count(*) FROM new_reports AS report WHERE report.polymer_id = entry.polymer_id
        AND report.source_id = entry.source_id AND report.source_row = entry.source_row) AS cells
FROM placed_entries AS entry WHERE key = $key
"""


class _New(NamedTuple):
    line: str
    caption_source: str
    entry: dict[str, Any]  # The first row that names it.


@dataclass
class Engine:
    """The model, and where it runs."""

    model: str | Path | None
    device: str
    workers: int | None
    ray: str | None
    _first: "Embedder | None" = None

    def prepare(self, state: State) -> None:
        """Check the model before anything is written: it must load, or be the one that the store uses."""
        from unipoly.embedding.embedder import Embedder, resolve_model

        if state.catalog.active_space is None:
            if self._first is None:
                self._first = Embedder(resolve_model(self.model or "compact"), device=self.device)
                self._first.encode_text(["polymer"])
        elif self.model is not None and Embedder(resolve_model(self.model)).model_id != state.space.model_id:
            raise UnipolyError(
                f"The store's vectors come from another model ({state.space.model_name}). "
                f"Leave out --model, or switch first with: unipoly-store embed --model {self.model}"
            )

    def start(self, transaction: Transaction) -> "Embedder":
        """The store's model. An empty store takes this engine's."""
        if transaction.catalog.active_space is not None or self._first is None:
            return store_embedder(transaction.state, self.device)
        transaction.keep_model(self._first.folder, self._first.model_id)
        transaction.catalog.active_space = add_space(transaction, self._first, Path(self.model or "compact").name).name
        return self._first


def add_polymers(
    transaction: Transaction,
    connection: Connection,
    engine: Engine,
    stand_ins: Mapping[int, Source],
    progress: Progress,
) -> int:
    """Store every staged polymer that is new, and return how many. One that RDKit cannot process becomes a reject.

    Each is committed with an entry under its file's stand-in, so that whenever the job is killed, a source names it.
    """
    connection.execute(_NEW)
    (total,) = connection.execute("SELECT count(*) FROM new_polymers").fetchall()[0]
    if not total:
        return 0
    progress("Embedding", 0, total)
    embedder = engine.start(transaction)
    space = transaction.pending().space
    failed: list[tuple[Job, StructureError]] = []
    waiting: dict[str, _New] = {}
    done = 0
    for records, vectors in _run(_jobs(connection, waiting), transaction, embedder, engine, failed):
        ids = [polymer_id(record.smiles) for record in records]
        lines, caption_sources, entries = zip(*(waiting.pop(record.smiles) for record in records), strict=True)
        transaction.append("polymers", polymer_rows(ids, lines, records, caption_sources))
        transaction.append(space.table, embedding_rows(space, ids, records, vectors))
        if components := _components(ids, lines):
            transaction.append("components", pa.Table.from_pylist(components, SCHEMAS["components"]))
        _name_for_now(transaction, entries, stand_ins)
        commit_chunk(transaction)
        done += len(records)
        progress("Embedding", done + len(failed), total)
    for job, error in failed:
        connection.execute(_SET_ASIDE, {"key": job.smiles, "cause": error.cause, "reason": str(error)})
        for table in ("new_entries", "new_reports"):
            connection.execute(f"DELETE FROM {table} WHERE polymer_id = ?", [polymer_id(job.smiles)])
    return done


def _components(ids: Sequence[str], lines: Sequence[str]) -> list[dict[str, Any]]:
    mixtures = ((polymer, line) for polymer, line in zip(ids, lines, strict=True) if has_several_units(line))
    return [
        {"polymer_id": polymer} | vars(each) for polymer, line in mixtures for each in read_polymer(line).components
    ]


def _name_for_now(transaction: Transaction, entries: Sequence[dict[str, Any]], stand_ins: Mapping[int, Source]) -> None:
    for source in {entry["source_id"] for entry in entries}:
        if stand_ins[source] not in transaction.catalog.sources:
            transaction.catalog.sources.append(stand_ins[source])
    rows = [entry | {"source_id": stand_ins[entry["source_id"]].id} for entry in entries]
    transaction.append("entries", pa.Table.from_pylist(rows, SCHEMAS["entries"]))


def _run(
    jobs: Iterator[Job],
    transaction: Transaction,
    embedder: "Embedder",
    engine: Engine,
    failed: list[tuple[Job, StructureError]],
) -> Iterator[Chunk]:
    def set_aside(job: Job, error: StructureError) -> None:
        failed.append((job, error))

    if engine.ray:
        from unipoly.embedding.cluster import embed_on_ray

        return embed_on_ray(jobs, transaction.pending().model_folder(), engine.ray, engine.device, set_aside)
    from unipoly.featurise.many import featurise_many

    records = featurise_many(jobs, engine.workers, set_aside)
    return embed_records(records, embedder)


def _jobs(connection: Connection, waiting: dict[str, _New]) -> Iterator[Job]:
    """A job for each new polymer. The rest of what is stored with it waits under its key."""
    result = connection.cursor().execute("FROM new_polymers")
    while rows := result.fetchmany(1024):
        for key, *facts, caption, line, entry in rows:
            waiting[key] = _New(line, "user" if caption else "offline", entry)
            yield Job(key, as_facts(*facts), caption)
