"""An embedding database and feature store for polymers."""

from typing import TYPE_CHECKING

from unipoly.errors import UnipolyError

if TYPE_CHECKING:
    from unipoly_store.api import PolymerStore

__all__ = ["PolymerStore", "UnipolyError"]


def __getattr__(name: str) -> "type[PolymerStore]":
    """Load the class on first use, so that ``unipoly-store --help`` imports no database."""
    if name != "PolymerStore":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from unipoly_store.api import PolymerStore

    return PolymerStore
