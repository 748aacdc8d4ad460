"""Predicting typed, listed or stored polymers."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import StructureError, UnipolyError
from unipoly.support.progress import Progress, silent
from unipoly_store.learning.asked import Asked
from unipoly_store.learning.candidates import Candidate, file_candidates, stored_candidates, typed_candidates
from unipoly_store.learning.stored import store_predictions
from unipoly_store.reading.listing import ReadingOptions
from unipoly_store.schemas.tables import SCHEMAS
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.views.connection import filter_rows

if TYPE_CHECKING:
    from unipoly_store.learning.choosing import Source

logger = logging.getLogger(__name__)

_TEXT, _NUMBER = pa.string(), pa.float64()
_FIELDS = [
    *((name, _TEXT) for name in ("input", "smiles", "property")),
    *((name, _NUMBER) for name in ("value", "lower", "upper")),
    ("unit", _TEXT),
    ("in_domain", pa.bool_()),
    *((name, _TEXT) for name in ("head", "name", "polymer_id")),
    ("source_row", pa.int64()),
    ("reason", _TEXT),
]
_NEIGHBOUR = pa.struct(
    [
        ("smiles", _TEXT),
        ("name", _TEXT),
        ("similarity", _NUMBER),
        ("value", _NUMBER),
        ("unit", _TEXT),
        ("conditions", _TEXT),
    ]
)


def predict(
    store: Database,
    property: str | Sequence[str] | None = None,
    smiles: str | Sequence[str] | None = None,
    *,
    file: str | Path | None = None,
    all: bool = False,
    at: Mapping[str, str | float] | None = None,
    where: str | None = None,
    head: str | None = None,
    model: str | Path | None = None,
    evidence: int = 0,
    device: str = "auto",
    workers: int | None = None,
    progress: Progress = silent,
    on_chunk: Callable[[pa.Table], None] | None = None,
    **reading: Unpack[ReadingOptions],
) -> pa.Table:
    """Predict ``smiles``, the rows of a ``file``, or ``all`` stored polymers, with 90% intervals in the stored unit.

    There is a row for each input and property, in the order of the inputs. One that cannot be read has a ``reason``.
    ``where`` is an SQL condition on these rows. Only ``all`` writes to the store: it replaces these properties' rows in
    ``predictions``, whatever ``where`` says.

    ``at`` sets conditions, as in ``{"temperature": "25 C", "solvent": "toluene"}``, where a file's row has none of its
    own. An unset number or category takes a typical value, and ``conditions`` says what was used. The file is read as
    by ``ingest``, with the same ``columns``, ``units``, ``shares``, ``monomers`` and ``encoding``.

    Each property's newest head is used, or the kind named by ``head``, or the finetuned ``model``. A property with no
    head gets a "built-in" estimate if there is one, for which no store is needed. With no ``property``, all that have
    a head are predicted, or else all that have estimates. ``evidence`` adds that many of the nearest measured polymers.
    To screen a file in constant memory, give ``on_chunk``: it receives the rows as they come, and none are returned.
    """
    from unipoly_store.learning.choosing import choose_source

    if sum([smiles is not None, file is not None, all]) != 1:
        raise UnipolyError("Give exactly one of --smiles, --file and --all.")
    state = store.read() if all or store.exists else State(store.path, Catalog())
    properties = [property] if isinstance(property, str) else list(property or [])
    predictor = choose_source(state, properties, head, model, evidence, device, workers)
    asked, has_conditions = Asked(at or {}, predictor.needs), any(need.variables for need in predictor.needs)
    optional = [("conditions", _TEXT)] * has_conditions
    optional += [("helpers", _TEXT)] * predictor.uses_helpers + [("evidence", pa.list_(_NEIGHBOUR))] * bool(evidence)
    schema = pa.schema([*_FIELDS, *optional])
    if where:
        filter_rows(schema.empty_table(), where)  # A mistake in it shows before any work is done.
    if smiles is not None:
        chunks = typed_candidates(state, smiles)
    else:
        chunks = (
            stored_candidates(state) if file is None else file_candidates(state, Path(file), has_conditions, reading)
        )
    tables, to_store = [schema.empty_table()], []
    for table in _predicted(predictor, map(asked, chunks), schema, state.count("polymers") if all else None, progress):
        (on_chunk or tables.append)(filter_rows(table, where) if where else table)
        if all:
            to_store.append(
                table.filter(pc.field("reason").is_null()).select(
                    [*SCHEMAS["predictions"].names, *["conditions"] * has_conditions]
                )
            )
    if all:
        store_predictions(store, state, pa.concat_tables(to_store))
    return pa.concat_tables(tables)


def _predicted(
    predictor: "Source",
    chunks: Iterator[list[Candidate]],
    schema: pa.Schema,
    total: int | None,
    progress: Progress,
) -> Iterator[pa.Table]:
    """Predict each chunk, and say at the end how many inputs could not be read. It is an error if none could."""
    done, failed, first_reason = 0, 0, None
    progress("Predicting", done, total)
    for chunk in chunks:
        table = _predict_chunk(predictor, chunk, schema)
        reasons = table["reason"].drop_null()
        done, failed = done + len(chunk), failed + len(reasons) // len(predictor.properties)
        first_reason = first_reason or next(iter(reasons.to_pylist()), None)
        progress("Predicting", done, total)
        yield table
    if failed == done:
        raise UnipolyError(f"Nothing could be predicted. {first_reason or 'Give at least one repeat unit.'}")
    if failed:
        logger.warning("%s of %s inputs could not be read. The 'reason' field says why.", f"{failed:,}", f"{done:,}")


def _predict_chunk(predictor: "Source", chunk: list[Candidate], schema: pa.Schema) -> pa.Table:
    """A row for each candidate and property. If RDKit fails on a structure, halving the chunk finds it."""
    readable = [candidate for candidate in chunk if not candidate.reason]
    try:
        results = predictor(readable) if readable else [{"property": name} for name in predictor.properties]
    except StructureError as error:
        middle = len(chunk) // 2
        parts = [chunk[:middle], chunk[middle:]] if middle else [[replace(chunk[0], reason=str(error))]]
        return pa.concat_tables(_predict_chunk(predictor, part, schema) for part in parts)
    unreadable = np.array([bool(candidate.reason) for candidate in chunk])
    places = pa.array(np.cumsum(~unreadable) - 1, mask=unreadable)
    described = pa.Table.from_pylist([vars(candidate) | {"setting": None, "own": None} for candidate in chunk])
    tables = []
    for result in results:
        columns = [
            described[field.name] if field.name in described.column_names else _spread(result.get(field.name), places)
            for field in schema
        ]
        tables.append(pa.table(columns, schema.names).cast(schema))
    by_candidate = np.arange(len(results) * len(chunk)).reshape(len(results), -1).T.ravel()
    return pa.concat_tables(tables).take(by_candidate)


def _spread(values: Any, places: pa.Array) -> pa.Array:
    """Put the readable candidates' values in their places, with nulls between. One value fills every place."""
    if values is None or isinstance(values, str):
        return pa.repeat(values, len(places))
    return pa.array(values).take(places)
