"""The SQL functions that read structures: ``embed`` for any polymer's vector, ``repeat_unit`` for a canonical unit."""

from functools import cache

import duckdb
import pyarrow as pa
from duckdb.func import FunctionNullHandling, PythonUDFType

from unipoly.errors import UnipolyError
from unipoly_store.schemas.tables import VECTOR_COLUMNS, VECTOR_SIZE
from unipoly_store.storage.state import State
from unipoly_store.views.connection import Connection


def add_embed_function(connection: Connection, state: State) -> list[UnipolyError]:
    """Define them. DuckDB wraps what a function raises, so the errors are also kept in the returned list."""
    failures: list[UnipolyError] = []
    last: dict[tuple[str, str], list[float] | None] = {}  # A constant argument arrives again with every chunk of rows.

    def vectors(texts: pa.ChunkedArray, columns: pa.ChunkedArray) -> pa.Array:
        nonlocal last
        wanted = list(zip(texts.to_pylist(), columns.to_pylist(), strict=True))
        try:
            last = {key: last[key] for key in wanted if key in last} | _compute(state, set(wanted) - set(last))
        except UnipolyError as error:
            failures.append(error)
            raise
        return pa.array([last[key] for key in wanted], pa.list_(pa.float32(), VECTOR_SIZE))

    @cache
    def unit(text: str) -> str:
        try:
            return read_unit(text)
        except UnipolyError as error:
            failures.append(error)
            raise

    text, vector = duckdb.sqltype("VARCHAR"), duckdb.sqltype(f"FLOAT[{VECTOR_SIZE}]")
    connection.create_function(
        "embed_column",
        vectors,
        [text, text],
        vector,
        type=PythonUDFType.ARROW,
        null_handling=FunctionNullHandling.SPECIAL,
    )
    connection.execute("CREATE MACRO embed(s) AS embed_column(s, 'fused'), (s, c) AS embed_column(s, c)")
    connection.create_function("repeat_unit", unit, [text], text)
    return failures


def read_unit(text: str) -> str:
    """The canonical repeat unit that a SMILES names, or that a monomer's name or SMILES gives."""
    from unipoly.chem.notations.registry import read_polymer
    from unipoly_store.reading.structures.recognition import looks_like_repeat_unit

    if "*" not in text and not looks_like_repeat_unit(text.strip()):
        from unipoly.chem.polymerisation.reactions import polymerise
        from unipoly.library.monomers import read_monomer

        text = polymerise([read_monomer(text).smiles])[0].unit
    if len(components := read_polymer(text).components) > 1:
        raise UnipolyError(f"'{text}' has several units. Give each one on its own.")
    return components[0].smiles


def _compute(state: State, wanted: set[tuple[str, str]]) -> dict[tuple[str, str], list[float] | None]:
    from unipoly.chem.notations.registry import read_polymer
    from unipoly_store.vectors.compute import vectors_for

    found: dict[tuple[str, str], list[float] | None] = {key: None for key in wanted if key[0] is None}
    for column in {column for _, column in wanted}:
        if column not in VECTOR_COLUMNS:
            raise UnipolyError(f"embed() knows no vector '{column}'. Choose from {', '.join(VECTOR_COLUMNS)}.")
        keys = [key for key in wanted if key[1] == column and key[0] is not None]
        rows = vectors_for(state, [read_polymer(text).key for text, _ in keys], [column])
        found.update(zip(keys, rows[column].to_pylist(), strict=True))
    return found
