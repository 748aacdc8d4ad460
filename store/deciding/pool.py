"""Where candidates come from: a file or table, a sweep of compositions, a list of monomers, or the store."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.deciding.chunks import Chunk
from unipoly_store.deciding.options import Options
from unipoly_store.learning.candidates import Unnamed, file_rows, identified, own_table, stored_candidates
from unipoly_store.reading.formats.frames import Data
from unipoly_store.reading.listing import ReadingOptions
from unipoly_store.storage.state import State


@dataclass(frozen=True)
class Pool:
    """The candidates: a file's ``rows``, which have no identity yet, or else ``chunks``."""

    rows: Iterator[Unnamed] | None = None
    chunks: Iterable[Chunk] = ()
    total: int | None = None

    def after(self, done: int) -> "Pool":
        """Without the first ``done`` candidates, which end with a chunk."""

        def later() -> Iterator[Chunk]:
            passed = 0
            for chunk in self.chunks:
                if (passed := passed + len(chunk)) > done:
                    yield chunk

        return Pool(self.rows and islice(self.rows, done, None), later(), self.total)


def open_pool(state: State, file: Data | Sequence[str] | None, conditions: bool, options: Options) -> Pool:
    """``file`` may be a list of structures."""
    mix, shelf, step = options.get("mix"), options.get("monomers"), options.get("step")
    if sum(each is not None for each in (file, mix, shelf)) > 1:
        raise UnipolyError("Give one of a file, --mix and --monomers, or none of them for the store's polymers.")
    if step is not None and mix is None:
        raise UnipolyError("--step is for --mix. Give the monomers to mix, or leave it out.")
    reading: ReadingOptions = {
        "columns": options.get("columns", {}),
        "units": options.get("units", {}),
        "shares": options.get("shares"),
        "monomers": options.get("monomer", {}),
        "encoding": options.get("encoding"),
    }
    if file is not None:
        data: Any = pa.table({"input": pa.array(file, pa.string())}) if isinstance(file, list | tuple) else file
        return Pool(file_rows(data, conditions, reading, keep=True))
    if mix is None and shelf is None:
        return Pool(None, _stored(state), state.count("polymers"))
    from unipoly_store.deciding.mix import mix_chunks
    from unipoly_store.deciding.shelf import shelf_chunks
    from unipoly_store.reading.options import Options as Reading
    from unipoly_store.reading.structures.monomers import Monomers

    monomers = Monomers(Reading(**reading))
    if shelf is not None:
        return Pool(None, shelf_chunks(state, shelf, monomers))
    return Pool(None, *mix_chunks(state, mix or "", step, reading["shares"] or "mol", monomers))


def named_chunks(state: State, rows: Iterable[Unnamed], options: Options, size: int | None = None) -> Iterator[Chunk]:
    """Rows of a file, with their identities."""
    for chunk in identified(state, rows, options.get("workers"), size):
        yield Chunk([replace(each, own=None) for each in chunk], own_table(chunk))


def _stored(state: State) -> Iterator[Chunk]:
    if not state.catalog.active_space:
        raise UnipolyError(f"There is no store at {state.path}. Give a file of candidates, --mix or --monomers.")
    schema = pa.schema([("polymer_id", pa.string()), ("name", pa.string())])
    for chunk in stored_candidates(state):
        yield Chunk(chunk, pa.table([[getattr(each, name) for each in chunk] for name in schema.names], schema=schema))
