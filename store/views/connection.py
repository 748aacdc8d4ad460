"""DuckDB over one state of a store."""

import re
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import duckdb
import lance
import pyarrow as pa
import pyarrow.dataset as ds

from unipoly.errors import UnipolyError
from unipoly_store.schemas.tables import SCHEMAS, VECTOR_SIZE, embeddings_schema
from unipoly_store.storage.errors import ScanError, first_line
from unipoly_store.storage.state import State
from unipoly_store.views.definitions import view_definitions

Connection = duckdb.DuckDBPyConnection

_FROM_A_SCAN = re.compile(r"reading the stream registered as|arrow_scan|External error:|ScanError|DamageError|\.rs:\d+")


@contextmanager
def sandbox(**settings: str) -> Iterator[Connection]:
    """An empty database that spills to a temporary folder, and can reach no file, extension or network."""
    with tempfile.TemporaryDirectory(prefix="unipoly-") as scratch:
        offline = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
        config = {"temp_directory": scratch, "python_enable_replacements": "false", **offline, **settings}
        with duckdb.connect(config=dict(config)) as connection:
            connection.execute("SET enable_progress_bar = false; SET enable_external_access = false")
            connection.execute("CREATE MACRO celsius(kelvin) AS round(kelvin - 273.15, 9)")
            try:
                yield connection
            except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
                cause = str(error).splitlines()[0]
                raise UnipolyError(f"{cause}. Free some memory, or some space for {scratch}.") from error


@contextmanager
def connect(state: State, *views: str, ids: Collection[str] | None = None) -> Iterator[Connection]:
    """A sandbox with the named views, or all of them. With ``ids``, they hold only those polymers, and start fast."""
    definitions = view_definitions(state.catalog)
    needed = {*views, "property_stats"} if "properties" in views else set(views or definitions)
    queries = {name: query for name, query in definitions.items() if name in needed}
    with sandbox() as connection:
        register_catalog(connection, state)
        for name in (*SCHEMAS, "embeddings"):
            if any(f"stored_{name}" in query for query in queries.values()):
                register_table(connection, state, name, None if name == "rejects" else ids)
        for name, query in queries.items():
            connection.execute(f"CREATE VIEW {name} AS {query}")
        vector = f"FLOAT[{VECTOR_SIZE}]"
        connection.execute(f"CREATE MACRO similarity(a, b) AS array_cosine_similarity(a::{vector}, b::{vector})")
        yield connection


def register_table(connection: Connection, state: State, name: str, ids: Collection[str] | None = None) -> None:
    """Make a stored table readable as ``stored_NAME``. One that does not open fails only the queries that read it."""
    try:
        dataset = state.dataset(name) if ids is None else None
        rows = state.table(name, ids=ids) if dataset is None else _FilteredByArrow(dataset)
    except ScanError as error:
        schema = SCHEMAS.get(name) or embeddings_schema(1, len(state.space.descriptor_names))
        rows = _Unreadable(schema, str(error))
    connection.register(f"stored_{name}", rows)


class _Unreadable(ds.Dataset):
    def __init__(self, schema: pa.Schema, reason: str) -> None:
        self._schema, self._reason = schema, reason

    @property
    def schema(self) -> pa.Schema:
        return self._schema

    def scanner(self, **request: object) -> ds.Scanner:
        raise ScanError(self._reason)


class _FilteredByArrow(ds.Dataset):
    """Leaves filters on list columns to Arrow. Lance fails on ``geometry_vec IS NULL`` and the like."""

    def __init__(self, dataset: lance.LanceDataset) -> None:
        self._dataset = dataset

    @property
    def schema(self) -> pa.Schema:
        return self._dataset.schema

    def scanner(self, columns: list[str] | None = None, filter: ds.Expression | None = None) -> ds.Scanner:
        filtered = [field for field in self.schema if field.name in str(filter)]
        if not any(pa.types.is_nested(field.type) for field in filtered):
            return self._dataset.scanner(columns, filter=filter)
        needed = [field.name for field in self.schema if columns is None or field.name in columns or field in filtered]
        return ds.Scanner.from_batches(self._dataset.scanner(needed).to_reader(), columns=columns, filter=filter)


def register_catalog(connection: Connection, state: State) -> None:
    sources, properties = state.catalog.sources, state.catalog.properties.values()
    source_columns = {
        "source_id": pa.array([source.id for source in sources], pa.int32()),
        "name": pa.array([source.name for source in sources], pa.string()),
    }
    property_columns = {
        "property": [entry.name for entry in properties],
        "unit": [entry.unit for entry in properties],
        "log": [entry.log for entry in properties],
    }
    connection.register("stored_sources", pa.table(source_columns))
    connection.register("stored_properties", pa.table(property_columns))


@contextmanager
def user_sql(what: str) -> Iterator[None]:
    """Turn DuckDB's complaint about a user's SQL into one line. A table that cannot be read is not their fault."""
    try:
        yield
    except (duckdb.Error, pa.ArrowException) as error:
        if _FROM_A_SCAN.search(str(error).split("\nLINE")[0]):
            raise ScanError(f"Could not read the store: {first_line(error)}.") from error
        message = " ".join(str(error).split("\nLINE")[0].split()).replace("stored_", "")
        raise UnipolyError(f"{what} failed. {message} ('unipoly-store info' lists views and properties.)") from error
