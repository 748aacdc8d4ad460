"""Tables in memory, which stand wherever a file does: pandas, Arrow, and all that has Arrow's stream interface."""

import hashlib
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeGuard, cast

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.units import is_unit
from unipoly_store.reading.formats.arrow import BATCH_ROWS, arrow_sheet
from unipoly_store.reading.formats.sheet import Sheet


class Tabular(Protocol):
    """A pandas DataFrame or Series, an Arrow or polars table, a DuckDB relation, and the like."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


@dataclass(frozen=True, eq=False)
class Frame:
    """A table in memory. ``title`` is the name that the user gave it, if any."""

    table: pa.Table
    title: str | None = None

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.title or "the table"

    @property
    def sheet(self) -> Sheet:
        return arrow_sheet(self.table.schema, lambda: self.table.to_batches(BATCH_ROWS))

    @cached_property
    def digest(self) -> str:
        """A hash of the headers and cells, whichever library held them."""
        sheet = self.sheet
        found = hashlib.sha256(json.dumps(sheet.headers).encode())
        for _, cells in sheet.records():
            found.update(json.dumps(cells).encode())
        return found.hexdigest()


Data: TypeAlias = str | os.PathLike[str] | Tabular | Frame
"""What a user may give as a file."""

Origin: TypeAlias = Path | Frame


def is_table(data: object) -> TypeGuard[Tabular]:
    """Whether this is a table or a column in memory, and not a path, a text or a plain list."""
    has_interface = hasattr(type(data), "__arrow_c_stream__") or hasattr(type(data), "__arrow_c_array__")
    return has_interface or isinstance(data, Frame) or _is_pandas(data)


def texts_or_file(
    smiles: Sequence[str] | Data | None, file: Data | None
) -> tuple[str | Sequence[str] | None, Data | None]:
    """A method's ``smiles`` and ``file``. A table or a ``Path`` that stands in the place of the first is the second.

    In a list, what is no text counts as an empty one, as the None or NaN of a missing cell does.
    """
    if is_table(smiles) or isinstance(smiles, os.PathLike):
        return None, smiles
    if smiles is None or isinstance(smiles, str):
        return smiles, file
    return [text if isinstance(text, str) else "" for text in cast(Sequence[object], smiles)], file


def origin_of(data: Data) -> Origin:
    """A path, or a table in memory. A stream is read to its end, since planning takes several passes."""
    if isinstance(data, Frame):
        return data
    if isinstance(data, str | os.PathLike):
        return Path(data).expanduser()
    if not is_table(data):
        raise UnipolyError(f"A {type(data).__name__} cannot be read. Give a path, or a pandas or Arrow table.")
    try:
        table = _from_pandas(data) if _is_pandas(data) else _from_arrow(data)
        return Frame(pa.table([_without_views(column) for column in table.columns], table.column_names))
    except pa.ArrowException as error:
        raise UnipolyError(f"The table cannot be read ({error}). Give its columns as text or numbers.") from error


def _is_pandas(data: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame | pandas.Series | pandas.Index)


def _from_arrow(data: Any) -> pa.Table:
    if isinstance(data, pa.Table):
        return data
    column = pa.chunked_array(data if hasattr(data, "__arrow_c_stream__") else [pa.array(data)])
    if pa.types.is_struct(column.type):
        return pa.table(column.flatten(), [field.name for field in column.type])
    name = getattr(data, "name", None)
    return pa.table([column], [name if name and isinstance(name, str) else "smiles"])


def _without_views(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Polars holds text as views, from which Arrow cannot take rows."""
    if pa.types.is_dictionary(column.type) and pa.types.is_string_view(column.type.value_type):
        return column.cast(pa.dictionary(pa.int32(), pa.large_string()))
    return column.cast(pa.large_string()) if pa.types.is_string_view(column.type) else column


def _from_pandas(data: Any) -> pa.Table:
    """The index comes first, unless it only counts the rows or repeats a column."""
    import pandas as pd

    if isinstance(data, pd.Index):
        data = data.to_frame(index=False) if data.nlevels > 1 else pd.Series(data)
    if isinstance(data, pd.Series):
        unnamed = "value" if pd.api.types.is_numeric_dtype(data) else "smiles"
        data = data.to_frame(data.name if isinstance(data.name, str | tuple) else unnamed)
    has_headers = list(data.columns) != list(range(data.shape[1]))
    columns = [(_header(name) if has_headers else "", column) for name, column in data.items()]
    index = []
    for level in map(data.index.get_level_values, range(data.index.nlevels)):
        counts_rows = level.name is None and (pd.api.types.is_integer_dtype(level) or level.empty)
        if not counts_rows and not any(level.equals(pd.Index(own)) for name, own in columns if name == level.name):
            index.append((("index" if has_headers else "") if level.name is None else _header(level.name), level))
    return pa.table([_array(column) for _, column in index + columns], [name for name, _ in index + columns])


def _header(name: object) -> str:
    """The levels of a header are joined: ("Tg", "K") gives "Tg (K)"."""
    if not isinstance(name, tuple):
        return str(name)
    first, *rest = [str(part) for part in name if str(part) and not str(part).startswith("Unnamed: ")] or [""]
    return " ".join([first, *(f"({part})" if is_unit(part) else part for part in rest)])


def _array(column: Any) -> pa.Array | pa.ChunkedArray:
    """A column in its own type, or as text if Arrow has none for it."""
    import pandas as pd

    if isinstance(column.dtype, pd.SparseDtype):
        column = pd.Series(column.to_numpy())
    try:
        array = pa.array(column, from_pandas=True)
        if not isinstance(getattr(array.type, "value_type", array.type), pa.BaseExtensionType):
            return array
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    cells = zip(column, pd.isna(column), strict=True)
    return pa.array([None if is_missing else _text(value) for value, is_missing in cells], pa.string())


def _text(value: object) -> str:
    chem = sys.modules.get("rdkit.Chem")
    return str(chem.MolToSmiles(value) if chem and isinstance(value, chem.Mol) else value)
