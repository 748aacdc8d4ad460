"""A file as a list of polymers: queries, candidates, captions or a corpus. No property is read."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypedDict, Unpack

from unipoly.chem.statement import Basis
from unipoly_store.reading.rows import Row


class ReadingOptions(TypedDict, total=False):
    """How to read a file, as in ``ingest``."""

    columns: Mapping[str, str]
    units: Mapping[str, str]
    shares: Basis | None
    monomers: Mapping[str, str]
    encoding: str | None


def listed_rows(file: str | Path, *, with_conditions: bool = False, **options: Unpack[ReadingOptions]) -> Iterator[Row]:
    """Stream a file's rows in order. Any question about the file is raised before the first."""
    from unipoly_store.reading.files import plan_file

    if unknown := options.keys() - ReadingOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {"columns": {}, "units": {}, **options}
    plan = plan_file(Path(file).expanduser(), known={}, structures_only=True, with_conditions=with_conditions, **given)
    return plan.rows()
