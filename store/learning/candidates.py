"""The polymers to predict, in chunks and in order: typed ones, the rows of a file, or all that are stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.support.batching import batched
from unipoly_store.reading.formats.frames import Data
from unipoly_store.reading.listing import ReadingOptions, plan_listing
from unipoly_store.reading.rows import Row
from unipoly_store.schemas.settings import Setting
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import canonical_text
from unipoly_store.views.connection import connect

if TYPE_CHECKING:
    from unipoly.featurise.naming import Named, Stated
    from unipoly_store.reading.plans.own_columns import OwnRow

CHUNK_SIZE = 1024  # Large enough to repay each call of a head, small enough for progress to show.
_STORED_CHUNK = 8 * CHUNK_SIZE
_NO_SHARES = "Its shares are unknown, so it cannot be predicted. Give them, as in A 70 mol% + B 30 mol%."


@dataclass(frozen=True)
class Candidate:
    """One input. It has either its ``key`` and canonical ``smiles``, or the ``reason`` why it cannot be predicted."""

    input: str
    smiles: str | None = None
    key: str | None = None
    polymer_id: str | None = None  # If the store holds it.
    name: str | None = None
    source_row: int | None = None
    reason: str | None = None
    setting: Setting = ()
    place: int = field(default=0, compare=False)  # Among the rows of a file, from 0.
    own: "OwnRow | None" = field(default=None, compare=False, repr=False)  # For ``own_table``.


Unnamed = tuple[Candidate, "Stated"]
"""A candidate that has no identity yet, and what is stated of its polymer."""


def typed_candidates(
    state: State, smiles: str | Sequence[str], workers: int | None = None
) -> Iterator[list[Candidate]]:
    """A single text that cannot be read is an error. In a list, it gets its reason."""
    from unipoly.chem.notations.registry import read_polymer

    if isinstance(smiles, str):
        read_polymer(smiles)
    texts = [smiles] if isinstance(smiles, str) else smiles
    return identified(state, ((Candidate(text), text) for text in texts), workers)


def typed_candidate(text: str) -> Candidate:
    """The candidate that one text names, without its id."""
    from unipoly.featurise.naming import name_batch

    return _named(Candidate(text), name_batch([text])[0])


def require_readable(candidates: Sequence[Candidate]) -> list[str]:
    """Their keys, for arrays that have no place for a ``reason``."""
    for place, candidate in enumerate(candidates):
        if candidate.reason:
            where = f"Item {place}" if candidate.source_row is None else f"Row {candidate.source_row}"
            raise UnipolyError(f"{where}: {candidate.reason} Correct it or leave it out.")
    return [str(candidate.key) for candidate in candidates]


def file_candidates(
    state: State,
    file: Data,
    conditions: bool,
    reading: ReadingOptions,
    *,
    keep: bool = False,
    workers: int | None = None,
) -> Iterator[list[Candidate]]:
    """Stream a table, or a file of any format that ``ingest`` reads. With ``keep``, each has its ``own`` cells."""
    return identified(state, file_rows(file, conditions, reading, keep), workers)


def file_rows(file: Data, conditions: bool, reading: ReadingOptions, keep: bool) -> Iterator[Unnamed]:
    """The same before any structure is parsed, which takes nearly all of the time."""
    from unipoly_store.reading.plans.own_columns import OwnColumns

    plan = plan_listing(file, conditions, reading)
    columns = OwnColumns(plan.tables) if keep else None

    def stated(place: int, row: Row) -> Unnamed:
        name, own = next(iter(row.names), None), columns.of(row) if columns else None
        unnamed = Candidate(row.structure, None, None, None, name, row.number, row.set_aside, row.setting, place, own)
        return unnamed, "" if row.set_aside else row.statement or row.structure

    return starmap(stated, enumerate(plan.rows()))


def own_table(candidates: Sequence[Candidate]) -> pa.Table:
    """The input columns of some candidates of one file, with the same schema whichever they are.

    It has no column if they were typed, stored, or read without ``keep``.
    """
    rows = [candidate.own for candidate in candidates if candidate.own]
    return rows[0].columns.table(rows) if rows else pa.table({})


def stored_candidates(state: State) -> Iterator[list[Candidate]]:
    """Every stored polymer but for copolymers of unknown shares, in the stored order, which is the quickest to read."""
    with connect(state, "polymers", "components") as connection:
        names = connection.sql("SELECT polymer_id, name FROM polymers WHERE name IS NOT NULL").to_arrow_table()
        unknown = connection.sql(
            "SELECT polymer_id FROM stored_components WHERE mass_fraction IS NULL"
        ).to_arrow_table()
    table = state.table("polymers", ["polymer_id", "smiles", "key"])
    table = table.filter(pc.invert(pc.is_in(table["polymer_id"], unknown[0])))
    table = table.append_column("name", names["name"].take(pc.index_in(table["polymer_id"], names["polymer_id"])))
    for start in range(0, len(table), _STORED_CHUNK):
        rows = zip(*(column.to_pylist() for column in table.slice(start, _STORED_CHUNK).columns), strict=True)
        yield [Candidate(line, line, canonical_text(line, key), found, name) for found, line, key, name in rows]


def new_keys(candidates: Iterable[Candidate]) -> list[str]:
    """The keys of those that can be predicted and have no stored features."""
    return [each.key for each in candidates if each.key and not each.reason and not each.polymer_id]


def identified(
    state: State, stated: Iterable[Unnamed], workers: int | None, size: int | None = None
) -> Iterator[list[Candidate]]:
    """Chunks of candidates with their keys and ids, or their reasons."""
    from unipoly.featurise.naming import named_chunks
    from unipoly_store.storage.lookup import find_ids

    chunks = batched(stated, size or CHUNK_SIZE)
    for chunk, names in named_chunks(chunks, lambda chunk: [each for _, each in chunk], workers):
        ids = find_ids(state, {named.key for named in names if named.key})
        yield [_named(each, named, ids.get(named.key or "")) for (each, _), named in zip(chunk, names, strict=True)]


def _named(candidate: Candidate, named: "Named", polymer_id: str | None = None) -> Candidate:
    reason = candidate.reason or named.reason or (None if named.has_shares else _NO_SHARES)
    return replace(candidate, smiles=named.line, key=named.key, polymer_id=polymer_id, reason=reason)
