"""The polymers to predict, in chunks and in order: typed SMILES, the rows of a file, or all that are stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from unipoly.errors import StructureError
from unipoly.support.batching import batched
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect

CHUNK_SIZE = 1024  # Large enough to repay starting the workers, small enough for progress to show.


@dataclass(frozen=True)
class Candidate:
    """One input. It has either its canonical ``smiles`` or the ``reason`` why it cannot be predicted."""

    input: str
    smiles: str | None = None
    polymer_id: str | None = None  # If the store holds it.
    name: str | None = None
    source_row: int | None = None
    reason: str | None = None


def typed_candidates(state: State, smiles: str | Sequence[str]) -> Iterator[list[Candidate]]:
    """A single SMILES that cannot be read is an error. In a list, it gets its reason."""
    from unipoly.chem.identity import canonical_smiles

    if isinstance(smiles, str):
        canonical_smiles(smiles)
    return _identified(state, map(Candidate, [smiles] if isinstance(smiles, str) else smiles))


def file_candidates(state: State, file: Path) -> Iterator[list[Candidate]]:
    """Stream a file of any format that ``ingest`` reads."""
    from unipoly_store.reading.files import plan_file

    rows = plan_file(file, columns={}, units={}, known={}, structures_only=True).rows()
    candidates = (
        Candidate(row.structure, name=next(iter(row.names), None), source_row=row.number, reason=row.set_aside)
        for row in rows
    )
    return _identified(state, candidates)


def stored_candidates(state: State) -> Iterator[list[Candidate]]:
    """Every stored polymer."""
    with connect(state, "polymers") as connection:
        table = connection.sql("SELECT polymer_id, smiles, name FROM polymers ORDER BY 1").to_arrow_table()
    for batch in table.to_batches(16 * CHUNK_SIZE):
        yield [Candidate(row["smiles"], **row) for row in batch.to_pylist()]


def _identified(state: State, candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    from unipoly_store.storage.lookup import find_ids

    for chunk in batched(map(_canonical, candidates), CHUNK_SIZE):
        ids = find_ids(state, {candidate.smiles for candidate in chunk if candidate.smiles})
        yield [replace(candidate, polymer_id=ids.get(candidate.smiles or "")) for candidate in chunk]


def _canonical(candidate: Candidate) -> Candidate:
    from unipoly.chem.identity import canonical_smiles

    try:
        return candidate if candidate.reason else replace(candidate, smiles=canonical_smiles(candidate.input))
    except StructureError as error:
        return replace(candidate, reason=str(error))
