"""The views as users see them: with the predictions that are still fresh."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from unipoly_store.learning.stored import fresh_properties
from unipoly_store.storage.state import State
from unipoly_store.views.connection import Connection, connect


@contextmanager
def session(state: State, *views: str, ids: Collection[str] | None = None, query: str = "") -> Iterator[Connection]:
    """``connect``, with ``predictions`` filled if it is among the views, or if the user's ``query`` speaks of it."""
    wanted = "predictions" in views or "predict" in query.lower()
    fresh = fresh_properties(state) if wanted and state.count("predictions") else []
    with connect(state, *views, ids=ids) as connection:
        connection.execute("SET VARIABLE fresh = ?", [fresh])
        yield connection
