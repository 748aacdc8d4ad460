"""The main job: files in, polymers and measurements stored.

Files are read in full before anything is written. New polymers are then committed chunk by chunk, and the files' names
and values in one last step. A run that is killed has therefore stored whole polymers only, under a source
"FILE (unfinished)". The next one skips them, and takes that source's place.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

import pyarrow.compute as pc

from unipoly.chem.statement import Basis
from unipoly.errors import UnipolyError
from unipoly.support.progress import Progress, silent
from unipoly_store.captioning.caption import caption
from unipoly_store.ingestion import changes, sources
from unipoly_store.ingestion.polymers import Engine, add_polymers
from unipoly_store.ingestion.removal import drop_rows, settle
from unipoly_store.ingestion.summary import IngestSummary, count_measurements, count_rejects
from unipoly_store.reading.formats.frames import Data, Frame, Origin, is_table, origin_of
from unipoly_store.schemas.properties import BUILTIN, Property
from unipoly_store.storage.catalog import Catalog, Source
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction
from unipoly_store.vectors.spaces import set_captions
from unipoly_store.views.connection import Connection, register_table, sandbox

if TYPE_CHECKING:
    from unipoly_store.ingestion.request import Request
    from unipoly_store.reading.files import FilePlan

Files = Data | Iterable[Data]


def ingest(
    store: Database,
    files: Files,
    *,
    source: str | None = None,
    columns: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    shares: Basis | None = None,
    monomers: Mapping[str, str] | None = None,
    encoding: str | None = None,
    log: Collection[str] = (),
    replace: bool = False,
    append: bool = False,
    strict: bool = False,
    dry_run: bool = False,
    model: str | Path | None = None,
    captions: Literal["offline", "openai"] = "offline",
    caption_options: Mapping[str, Any] | None = None,
    device: str = "auto",
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress = silent,
) -> IngestSummary:
    """Add the polymers and measurements in one or more files, creating the store if need be.

    ``columns`` maps a header to a role or property name, ``units`` a property or condition to its unit in the files,
    and ``log`` names custom properties to treat on a log scale. ``shares`` is "mol" or "wt" for compositions that do
    not say, ``monomers`` maps a monomer to the way in which it reacts or to its SMILES, and ``encoding`` is that of
    text files.

    A pandas or Arrow table may stand for a file. ``source`` is then its name, by which it is known when it comes again.
    Without one, it is named after its content.

    If a file has lost or changed something since its last ingest,
    ``replace`` deletes the earlier version's rows and ``append`` keeps both. With ``strict``, any reject stops the
    job. ``dry_run`` only fills the summary's ``columns``. ``captions="openai"`` sends each structure to a language
    model; ``caption_options`` go to ``caption``.

    >>> store.ingest("polyinfo.csv", units={"tg": "C"}).polymers_added
    """
    from unipoly_store.ingestion.request import Request

    paths = _origins(files, source)
    if not paths or (replace and append) or captions not in ("offline", "openai"):
        raise UnipolyError("Give at least one file, at most one of --replace and --append, and known captions.")
    request = Request(paths, columns or {}, units or {}, shares, monomers or {}, encoding, log, replace, strict)
    engine = Engine(model, device, workers, ray)
    state = store.read() if store.exists else State(store.path, Catalog())
    plans = request.plan(state)
    if dry_run:
        return IngestSummary(request.describe(plans))
    with sandbox(memory_limit="768MB") as connection:
        request.stage(connection, plans, progress)
        engine.prepare(state)
        with store.write(create=True) as transaction:
            if transaction.catalog.properties != state.catalog.properties:  # Another writer came first.
                plans = request.plan(transaction.state)
                request.stage(connection, plans, progress)
            engine.prepare(transaction.state)
            summary = _store(transaction, connection, request, plans, engine, append, progress)
        if captions == "openai":
            ids = connection.sql("SELECT DISTINCT polymer_id FROM new_entries").to_arrow_table()[0].to_pylist()
            caption(store, captions="openai", ids=ids, device=device, progress=progress, **(caption_options or {}))
    return summary


def _origins(files: Files, source: str | None) -> list[Origin]:
    """Each file or table once."""
    is_one = isinstance(files, str | Mapping) or is_table(files) or not isinstance(files, Iterable)
    given = [origin_of(each) for each in cast(Iterable[Data], [files] if is_one else files)]
    if source is not None:
        if len(given) != 1 or not isinstance(given[0], Frame) or not source.strip(" ./") or "/" in source:
            raise UnipolyError("source= names one table in memory, and has no '/'. A file goes by its own name.")
        return [Frame(given[0].table, source)]
    return list({each.digest if isinstance(each, Frame) else each.resolve(): each for each in given}.values())


def _store(
    transaction: Transaction,
    connection: Connection,
    request: "Request",
    plans: Sequence["FilePlan"],
    engine: Engine,
    append: bool,
    progress: Progress,
) -> IngestSummary:
    files = sources.assign_sources(transaction, request.files)
    stand_ins = sources.stand_ins(transaction, request.files, files)
    sources.resolve(connection, transaction.state, files)
    lost = changes.find_lost(connection, files)
    if not (request.replace or append):
        changes.refuse_changes(files, lost)
    for file, source in zip(request.files, files, strict=True):
        if isinstance(file, Frame) and not (file.title or append or source in transaction.catalog.sources):
            changes.refuse_edited_table(connection, source, transaction.catalog.sources)
    planned = {name: entry for plan in plans for name, entry in plan.properties.items()}
    kept = set(lost) if append else set()
    replaced = [source for source in files if source.id not in kept]
    changes.refuse_logarithms(connection, transaction.catalog.properties, planned, [source.id for source in replaced])

    added = add_polymers(transaction, connection, engine, stand_ins, progress)
    # After hours of embedding, the table versions that were registered at the start may be gone.
    sources.register_stored(connection, transaction.state)
    measurements = count_measurements(connection, plans)
    set_captions(
        transaction, _new_captions(connection, stand_ins), "user", device=engine.device, workers=engine.workers
    )
    unfinished = [source for source in stand_ins.values() if source in transaction.catalog.sources]
    changed = [source for source in replaced if source.id in lost or source.read_earlier or request.replace]
    _write_sources(transaction, connection, files, kept)
    drop_rows(transaction, unfinished)
    _register_properties(transaction, [entry for name, entry in planned.items() if name in measurements])
    removed = settle(transaction, [*changed, *unfinished], engine.device)
    register_table(connection, transaction.state, "polymers")
    ((named, without_geometry),) = connection.execute("""
        SELECT count(*), count(*) FILTER (atomic_numbers IS NULL)
        FROM stored_polymers SEMI JOIN new_entries USING (polymer_id)
    """).fetchall()
    rejects = count_rejects(connection)
    return IngestSummary(
        request.describe(plans),
        added,
        named - added,
        removed,
        without_geometry,
        measurements,
        rejects,
        list(dict.fromkeys(note for plan in plans for note in plan.notes)),
    )


def _write_sources(transaction: Transaction, connection: Connection, files: Sequence[Source], keep: set[int]) -> None:
    transaction.catalog.sources += [source for source in files if source not in transaction.catalog.sources]
    for source in files:
        if source.id in keep:
            sources.retire(transaction, source)
        sources.write_rows(transaction, connection, source, force=source.id in keep)
        source.read_earlier = False


def _register_properties(transaction: Transaction, properties: Iterable[Property]) -> None:
    """Record each custom property. Predictions made under another unit or scale would now be wrong, so they go."""
    for entry in properties:
        held = transaction.catalog.properties.get(entry.name)
        if entry.name not in BUILTIN and (held is None or (held.unit, held.log) != (entry.unit, entry.log)):
            transaction.catalog.custom_properties[entry.name] = Property(entry.name, entry.unit, entry.log)
            transaction.delete("predictions", pc.field("property") == entry.name)


def _new_captions(connection: Connection, stand_ins: Mapping[int, Source]) -> dict[str, str]:
    """The captions that the files give for the first time. Repeating an ingest does not undo a later ``caption``."""
    return dict(
        connection.execute(
            """
            SELECT polymer_id, arg_max(caption, (source_id, source_row))
            FROM new_entries ANTI JOIN (FROM stored_entries WHERE source_id NOT IN ?) USING (polymer_id, caption)
            WHERE caption IS NOT NULL GROUP BY polymer_id
        """,
            [[source.id for source in stand_ins.values()]],
        ).fetchall()
    )
