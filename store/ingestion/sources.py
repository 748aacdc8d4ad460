"""Giving each file its source, and making the source's stored rows those of the file."""

import os
from collections.abc import Sequence
from pathlib import Path

import pyarrow.compute as pc

from unipoly_store.ingestion.changes import IN_MEMORY, set_families
from unipoly_store.reading.formats.frames import Frame, Origin
from unipoly_store.schemas.tables import SCHEMAS, SOURCE_TABLES
from unipoly_store.storage.catalog import Catalog, Source
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction
from unipoly_store.views.connection import Connection, register_table
from unipoly_store.views.definitions import identifier

# A measurement's key is its content, and which occurrence of that content it is within its file. Ten digits hide the
# rounding of unit conversions.
_RESOLVE = """
CREATE OR REPLACE TEMP VIEW placed_entries AS
SELECT read.* REPLACE (files.source_id AS source_id, coalesce(known.polymer_id, read.polymer_id) AS polymer_id)
FROM read_entries AS read JOIN files ON files.place = read.source_id LEFT JOIN known USING (key);

CREATE OR REPLACE TABLE new_entries AS
SELECT source_id, sheet, min(source_row) AS source_row, key, polymer_id, spelling, names, polymer_class, synthesis,
       metadata, caption, min(line) AS line
FROM placed_entries GROUP BY ALL;

CREATE OR REPLACE TABLE new_reports AS
WITH placed AS (
    SELECT read.* REPLACE (files.source_id AS source_id, coalesce(known.polymer_id, read.polymer_id) AS polymer_id)
    FROM read_reports AS read JOIN files ON files.place = read.source_id LEFT JOIN known USING (key)
), keyed AS (
    SELECT * EXCLUDE (key), left(md5(concat_ws('|', polymer_id, property, printf('%.10g', value),
           coalesce(qualifier, ''), coalesce(printf('%.10g', error), ''), conditions)), 24) AS content
    FROM placed
)
SELECT * EXCLUDE (content) REPLACE (
    content || '-' || row_number() OVER (PARTITION BY source_id, content ORDER BY sheet, source_row, raw, raw_unit)
    AS measurement_id
) FROM keyed;

CREATE OR REPLACE TABLE new_rejects AS
SELECT read.* EXCLUDE (key) REPLACE (files.source_id AS source_id)
FROM read_rejects AS read JOIN files ON files.place = read.source_id;
"""


def find_source(catalog: Catalog, store: Path, file: Origin, *, unfinished: bool = False) -> Source | None:
    """The source that this file was before, if any. Or the one that stands in for it after an interruption."""
    path, relative = _paths(store, file)
    candidates = [source for source in catalog.sources if source.unfinished == unfinished]
    by_path = (source for source in candidates if source.path == path)
    moved_together = (source for source in candidates if relative and source.relative_path == relative)
    return next(by_path, None) or next(moved_together, None)


def assign_sources(transaction: Transaction, files: Sequence[Origin]) -> list[Source]:
    """Each file's source. New ones are numbered and named, but join the catalog only with their rows."""
    known = list(transaction.catalog.sources)
    sources = []
    for file in files:
        source = find_source(transaction.catalog, transaction.path, file)
        if source is None:
            source = Source(_next_id(known), _free_name(known, _label(file)), None, None)
            known.append(source)
        source.path, source.relative_path = _paths(transaction.path, file)
        sources.append(source)
    return sources


def stand_ins(transaction: Transaction, files: Sequence[Origin], sources: Sequence[Source]) -> dict[int, Source]:
    """For each file's source, the one that names its new polymers until its own rows are stored. None is registered."""
    known, found = [*transaction.catalog.sources, *sources], {}
    for file, source in zip(files, sources, strict=True):
        name = _free_name(known, Path(f"{_label(file).name} (unfinished)"))
        new = Source(_next_id(known), name, source.path, source.relative_path, unfinished=True)
        found[source.id] = find_source(transaction.catalog, transaction.path, file, unfinished=True) or new
        known.append(found[source.id])
    return found


def resolve(connection: Connection, state: State, sources: Sequence[Source]) -> None:
    """Make ``new_entries``, ``new_reports`` and ``new_rejects``: the staged rows with their final ids."""
    connection.register("known", state.table("polymers", ["key", "polymer_id"]))
    connection.execute(
        "CREATE OR REPLACE TABLE files AS SELECT unnest($1::INT[]) AS source_id, unnest(range(len($1))) AS place",
        [[source.id for source in sources]],
    )
    connection.execute(_RESOLVE)
    register_stored(connection, state)
    set_families(connection, [source.id for source in sources])


def register_stored(connection: Connection, state: State) -> None:
    for name in SOURCE_TABLES:
        register_table(connection, state, name)


def retire(transaction: Transaction, source: Source) -> None:
    """Keep a source's rows under a new name that no file answers to."""
    sources = transaction.catalog.sources
    earlier = Source(_next_id(sources), _free_name(sources, Path(f"{source.name} (earlier)")), None, None)
    sources.append(earlier)
    for name in SOURCE_TABLES:
        if (dataset := transaction.writable(name)) is not None:
            dataset.update({"source_id": str(earlier.id)}, where=f"source_id = {source.id:d}")
            transaction.pin(name, dataset)


def write_rows(transaction: Transaction, connection: Connection, source: Source, *, force: bool) -> None:
    """Make the source's stored rows those of its file. A table in which they are the same is left alone."""
    for name in SOURCE_TABLES:
        schema = SCHEMAS[name]
        columns = ", ".join(map(identifier, schema.names))
        own = f"WHERE source_id = {source.id:d}"
        old, new = (
            connection.sql(f"SELECT count(*), sum(hash({columns})) FROM {side}_{name} {own}").fetchall()
            for side in ("stored", "new")
        )
        if old != new or force:
            transaction.delete(name, pc.field("source_id") == source.id)
            query = f"SELECT {columns} FROM new_{name} {own} ORDER BY sheet, source_row, {columns}"
            with connection.cursor() as cursor:
                transaction.append(name, cursor.sql(query).to_arrow_reader(50_000).cast(schema))


def _label(file: Origin) -> Path:
    """A table in memory goes by the name that it was given, or else by its content."""
    return Path(file.title or f"table-{file.digest[:8]}") if isinstance(file, Frame) else file


def _paths(store: Path, file: Origin) -> tuple[str, str | None]:
    if isinstance(file, Frame):
        return f"{IN_MEMORY}{_label(file)}", None
    store, file = store.resolve(), file.resolve()
    return str(file), Path(os.path.relpath(file, store)).as_posix() if file.anchor == store.anchor else None


def _next_id(sources: Sequence[Source]) -> int:
    return max((source.id for source in sources), default=0) + 1


def _free_name(sources: Sequence[Source], file: Path) -> str:
    """The file's name, with its folder or a number where another source has that name."""
    taken = {source.name for source in sources}
    numbered = (f"{file.name} ({number})" for number in range(2, len(taken) + 3))
    candidates = [file.name, Path(file.parent.name, file.name).as_posix(), *numbered]
    return next(name for name in candidates if name not in taken)
