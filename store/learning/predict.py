"""Predicting typed, listed or stored polymers."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.support.cluster import workers_on
from unipoly.support.pool import warm_up_for
from unipoly.support.progress import Progress, silent
from unipoly_store.learning.answers import Run, answered, answered_in_threads, result_tables
from unipoly_store.learning.asked import Asked
from unipoly_store.learning.candidates import (
    file_candidates,
    new_keys,
    own_table,
    stored_candidates,
    typed_candidates,
)
from unipoly_store.learning.layout import Layout, long_schema
from unipoly_store.learning.stored import store_predictions
from unipoly_store.reading.formats.frames import Data, Tabular, texts_or_file
from unipoly_store.reading.listing import ReadingOptions
from unipoly_store.schemas.tables import SCHEMAS
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State

if TYPE_CHECKING:
    from unipoly_store.learning.choosing import Source

logger = logging.getLogger(__name__)


def predict(
    store: Database,
    property: str | Sequence[str] | None = None,
    smiles: str | Sequence[str] | Tabular | None = None,
    *,
    file: Data | None = None,
    all: bool = False,
    at: Mapping[str, str | float] | None = None,
    where: str | None = None,
    wide: bool = False,
    keep_columns: bool = False,
    head: str | None = None,
    model: str | Path | None = None,
    evidence: int = 0,
    device: str = "auto",
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress = silent,
    on_chunk: Callable[[pa.Table], None] | None = None,
    **reading: Unpack[ReadingOptions],
) -> pa.Table:
    """Predict ``smiles``, the rows of a ``file``, or ``all`` stored polymers, with 90% intervals in the stored unit.

    There is a row for each input and property, in the order of the inputs. One that cannot be read has a ``reason``.
    A pandas or Arrow table may stand for ``smiles`` or ``file``, and ``keep_columns`` puts the input's own columns in
    front. ``wide`` gives those and one row for each input, with ``predicted_tg``, ``predicted_tg_lower`` and so on.

    ``where`` is an SQL condition on these rows. Only ``all`` writes to the store: it replaces these properties' rows in
    ``predictions``, whatever ``where`` says.

    ``at`` sets conditions, as in ``{"temperature": "25 C", "solvent": "toluene"}``, where a file's row has none of its
    own. An unset number or category takes a typical value, and ``conditions`` says what was used. The file is read as
    by ``ingest``, with the same ``columns``, ``units``, ``shares``, ``monomers`` and ``encoding``.

    Each property's best head is used, or the name or kind in ``head``, or the finetuned ``model``. A property with no
    head gets a "built-in" estimate if there is one, for which no store is needed. With no ``property``, all that have
    a head are predicted, or else all that have estimates. ``evidence`` adds that many of the nearest measured polymers.
    To screen a file in constant memory, give ``on_chunk``: it receives the rows as they come, and none are returned.
    With ``ray``, the RDKit work on a ``file`` runs on the cluster at that address.
    """
    if ray is None:
        warm_up_for(file, workers)
    from unipoly.featurise.features import featurised_ahead
    from unipoly_store.learning.choosing import choose_source

    if sum([smiles is not None, file is not None, all]) != 1:
        raise UnipolyError("Give exactly one of --smiles, --file and --all.")
    if wide and evidence:
        raise UnipolyError("--evidence needs a row for each property. Leave out --wide, or use --keep-columns.")
    texts, file = texts_or_file(smiles, file)
    if ray is not None and file is None:
        raise UnipolyError("--ray is for --file. Give a file of candidates, or leave it out.")
    state = store.read() if all or store.exists else State(store.path, Catalog())
    properties = [property] if isinstance(property, str) else list(property or [])
    source = choose_source(state, properties, head, model, evidence, device, workers)
    asked, schema = Asked(at or {}, source.needs), long_schema(source, evidence)
    has_conditions = "conditions" in schema.names
    if file is not None:
        chunks = file_candidates(state, file, has_conditions, reading, keep=wide or keep_columns, workers=workers)
    else:
        chunks = stored_candidates(state) if texts is None else typed_candidates(state, texts, workers)
    if not all:
        chunks = featurised_ahead(chunks, new_keys, workers)
    with workers_on(ray):
        first = next(chunks, [])
        layout = Layout(_units(state, source), wide)
        if where:
            from unipoly_store.learning.filtering import CandidateFilter

            layout.where = CandidateFilter(state, where, source.needs, workers)
        # A mistake in ``where`` shows here, before any work is done.
        kept = [layout([], [schema.empty_table()] * len(source.properties), own_table(first[:1]).slice(0, 0))]
        to_store = []
        chunks = map(asked, filter(None, chain([first], chunks)))
        if all and len(source.cards) == len(source.properties):
            runs = answered_in_threads(source, chunks, workers)
        else:
            runs = (run for chunk in chunks for run in answered(source, chunk))
        for candidates, results in _counted(runs, state.count("polymers") if all else None, progress):
            tables = result_tables(candidates, results, schema)
            (on_chunk or kept.append)(layout(candidates, tables, own_table(candidates)))
            if all:
                stored = [*SCHEMAS["predictions"].names, *["conditions"] * has_conditions]
                to_store += [table.filter(pc.field("reason").is_null()).select(stored) for table in tables]
    if all:
        store_predictions(store, state, pa.concat_tables(to_store))
    return pa.concat_tables(kept)


def _units(state: State, source: "Source") -> dict[str, str | None]:
    """Each property's unit. A finetuned model has its own, whatever the store holds."""
    from unipoly_store.learning.predictors import Finetuned

    known = source.model.outputs if isinstance(source, Finetuned) else state.catalog.properties
    return {name: known[name].unit for name in source.properties}


def _counted(runs: Iterator[Run], total: int | None, progress: Progress) -> Iterator[Run]:
    """Pass the runs on, and say at the end how many inputs could not be read. It is an error if none could."""
    done, failed, first_reason = 0, 0, None
    progress("Predicting", done, total)
    for candidates, results in runs:
        reasons = [candidate.reason for candidate in candidates if candidate.reason]
        done, failed = done + len(candidates), failed + len(reasons)
        first_reason = first_reason or next(iter(reasons), None)
        progress("Predicting", done, total)
        yield candidates, results
    if failed == done:
        raise UnipolyError(f"Nothing could be predicted. {first_reason or 'Give at least one repeat unit.'}")
    if failed:
        logger.warning("%s of %s inputs could not be read. The 'reason' field says why.", f"{failed:,}", f"{done:,}")
