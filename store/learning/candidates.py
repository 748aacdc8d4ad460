"""The polymers to predict, in chunks and in order: typed ones, the rows of a file, or all that are stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from unipoly.errors import StructureError
from unipoly.support.batching import batched
from unipoly_store.reading.listing import ReadingOptions, listed_rows
from unipoly_store.schemas.settings import Setting
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import canonical_text
from unipoly_store.views.connection import connect

if TYPE_CHECKING:
    from unipoly.chem.statement import Statement

CHUNK_SIZE = 1024  # Large enough to repay starting the workers, small enough for progress to show.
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


def typed_candidates(state: State, smiles: str | Sequence[str]) -> Iterator[list[Candidate]]:
    """A single text that cannot be read is an error. In a list, it gets its reason."""
    from unipoly.chem.notations.registry import read_polymer, read_statement

    if isinstance(smiles, str):
        read_polymer(smiles)
    texts = [smiles] if isinstance(smiles, str) else smiles
    return _identified(state, (_composed(Candidate(text), partial(read_statement, text)) for text in texts))


def file_candidates(state: State, file: Path, conditions: bool, reading: ReadingOptions) -> Iterator[list[Candidate]]:
    """Stream a file of any format that ``ingest`` reads."""
    candidates = (
        _composed(
            Candidate(row.structure, name=next(iter(row.names), None), source_row=row.number, setting=row.setting),
            row.stated,
        )
        for row in listed_rows(file, with_conditions=conditions, **reading)
    )
    return _identified(state, candidates)


def stored_candidates(state: State) -> Iterator[list[Candidate]]:
    """Every stored polymer, but for copolymers of unknown shares."""
    with connect(state, "polymers", "components") as connection:
        table = connection.sql("""
            SELECT polymer_id, polymers.smiles, name, key FROM polymers JOIN stored_polymers USING (polymer_id)
            ANTI JOIN (FROM stored_components WHERE mass_fraction IS NULL) USING (polymer_id) ORDER BY 1
        """).to_arrow_table()
    for batch in table.to_batches(16 * CHUNK_SIZE):
        rows = batch.to_pylist()
        yield [Candidate(row["smiles"], **row | {"key": canonical_text(row["smiles"], row["key"])}) for row in rows]


def _identified(state: State, candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    from unipoly_store.storage.lookup import find_ids

    for chunk in batched(candidates, CHUNK_SIZE):
        ids = find_ids(state, {candidate.key for candidate in chunk if candidate.key})
        yield [replace(candidate, polymer_id=ids.get(candidate.key or "")) for candidate in chunk]


def _composed(candidate: Candidate, stated: Callable[[], "Statement"]) -> Candidate:
    from unipoly.chem.polymer import compose

    try:
        polymer = compose(stated())
    except StructureError as error:
        return replace(candidate, reason=str(error))
    return replace(candidate, smiles=polymer.line, key=polymer.key, reason=None if polymer.has_shares else _NO_SHARES)
