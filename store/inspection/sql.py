"""Users' own SQL."""

from collections.abc import Sequence
from typing import Any

import duckdb
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.overview.session import session
from unipoly_store.storage.database import Database
from unipoly_store.views.connection import user_sql
from unipoly_store.views.functions import add_embed_function
from unipoly_store.views.interrupt import interruptible

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN, duckdb.StatementType.MULTI)  # MULTI is PIVOT.


def sql(
    store: Database, query: str, parameters: Sequence[Any] | None = None, *, snapshot: str | None = None
) -> pa.Table:
    """Run one read-only DuckDB query over the store's views. ``parameters`` fill its ``?`` marks.

    ``similarity(a, b)`` is the cosine of two vectors. ``embed(smiles)`` is the fused vector of any polymer, stored or
    not, and ``embed(smiles, 'graph_vec')`` another column of ``embeddings``. ``repeat_unit(text)`` is a unit or a
    monomer as the view ``components`` has it.

    >>> store.sql("SELECT name, tg FROM polymers JOIN properties USING (polymer_id) WHERE tg > ?", [450])
    """
    state = store.read(snapshot)
    with session(state, query=query) as connection, user_sql("The query"):
        statements = connection.extract_statements(query)
        if len(statements) != 1 or statements[0].type not in _READING:
            raise UnipolyError("Give one SELECT query. SQL cannot change the store: use ingest or remove for that.")
        failures = add_embed_function(connection, state)
        try:
            return interruptible(connection, lambda: connection.sql(query, params=parameters).to_arrow_table())
        except duckdb.Error:
            if failures:
                raise failures[0] from None
            raise
