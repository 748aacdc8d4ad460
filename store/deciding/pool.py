"""Where candidates come from: a file or table, a sweep of compositions, a list of monomers, or the store."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.deciding.chunks import Chunk
from unipoly_store.deciding.options import Options
from unipoly_store.learning.candidates import file_candidates, own_table, stored_candidates
from unipoly_store.reading.formats.frames import Data
from unipoly_store.reading.listing import ReadingOptions
from unipoly_store.storage.state import State


def open_pool(
    state: State, file: Data | Sequence[str] | None, conditions: bool, options: Options
) -> tuple[Iterator[Chunk], int | None]:
    """The candidates in chunks, and their number where it is known. ``file`` may be a list of structures."""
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
        chunks = file_candidates(state, data, conditions, reading, keep=True, workers=options.get("workers"))
        return (Chunk([replace(each, own=None) for each in chunk], own_table(chunk)) for chunk in chunks), None
    if mix is None and shelf is None:
        return _stored(state), state.count("polymers")
    from unipoly_store.deciding.mix import mix_chunks
    from unipoly_store.deciding.shelf import shelf_chunks
    from unipoly_store.reading.options import Options as Reading
    from unipoly_store.reading.structures.monomers import Monomers

    monomers = Monomers(Reading(**reading))
    if shelf is not None:
        return shelf_chunks(state, shelf, monomers), None
    return mix_chunks(state, mix or "", step, reading["shares"] or "mol", monomers)


def _stored(state: State) -> Iterator[Chunk]:
    if not state.catalog.active_space:
        raise UnipolyError(f"There is no store at {state.path}. Give a file of candidates, --mix or --monomers.")
    schema = pa.schema([("polymer_id", pa.string()), ("name", pa.string())])
    for chunk in stored_candidates(state):
        yield Chunk(chunk, pa.table([[getattr(each, name) for each in chunk] for name in schema.names], schema=schema))
