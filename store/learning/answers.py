"""A source's answers for a chunk of candidates, as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from unipoly.errors import StructureError
from unipoly_store.learning.candidates import Candidate

if TYPE_CHECKING:
    from unipoly_store.learning.choosing import Source
    from unipoly_store.learning.predictors import Columns


def answered(source: "Source", chunk: list[Candidate]) -> Iterator[tuple[list[Candidate], list["Columns"]]]:
    """Runs of the chunk, each with the results for its candidates that have no ``reason``.

    There is one run, unless RDKit fails on a structure. Halving the chunk then finds it, and it gets its reason.
    """
    readable = [candidate for candidate in chunk if not candidate.reason]
    try:
        results = source(readable) if readable else [{"property": name} for name in source.properties]
    except StructureError as error:
        middle = len(chunk) // 2
        for part in [chunk[:middle], chunk[middle:]] if middle else [[replace(chunk[0], reason=str(error))]]:
            yield from answered(source, part)
    else:
        yield chunk, results


def result_tables(candidates: Sequence[Candidate], results: Sequence["Columns"], schema: pa.Schema) -> list[pa.Table]:
    """For each property, a row for each candidate. A field is the candidate's if it has one, or else the result's."""
    unreadable = np.array([bool(candidate.reason) for candidate in candidates], bool)
    places = pa.array(np.cumsum(~unreadable) - 1, mask=unreadable)
    described = {
        field.name: pa.array([getattr(candidate, field.name) for candidate in candidates], field.type)
        for field in schema
        if field.name in Candidate.__dataclass_fields__
    }
    return [
        pa.table(
            [described[name] if name in described else _spread(result.get(name), places) for name in schema.names],
            schema.names,
        ).cast(schema)
        for result in results
    ]


def _spread(values: Any, places: pa.Array) -> pa.Array:
    """Put the readable candidates' values in their places, with nulls between. One value fills every place."""
    if values is None or isinstance(values, str):
        return pa.repeat(values, len(places))
    return pa.array(values).take(places)
