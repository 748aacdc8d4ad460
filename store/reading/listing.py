"""A file as a list of polymers: queries, candidates, captions or a corpus. No property is read."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, TypedDict, Unpack

from unipoly.chem.statement import Basis
from unipoly_store.reading.rows import Row

if TYPE_CHECKING:
    from unipoly_store.reading.files import FilePlan
    from unipoly_store.reading.formats.frames import Data


class ReadingOptions(TypedDict, total=False):
    """How to read a file, as in ``ingest``."""

    columns: Mapping[str, str]
    units: Mapping[str, str]
    shares: Basis | None
    monomers: Mapping[str, str]
    encoding: str | None


def listed_rows(file: "Data", *, with_conditions: bool = False, **options: Unpack[ReadingOptions]) -> Iterator[Row]:
    """Stream the rows of a file or table in order. Any question about it is raised before the first."""
    return plan_listing(file, with_conditions, options).rows()


def plan_listing(file: "Data", with_conditions: bool, options: ReadingOptions) -> "FilePlan":
    """How ``listed_rows`` reads a file or table."""
    from unipoly_store.reading.files import plan_file

    if unknown := options.keys() - ReadingOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {"columns": {}, "units": {}, **options}
    return plan_file(file, known={}, structures_only=True, with_conditions=with_conditions, **given)
