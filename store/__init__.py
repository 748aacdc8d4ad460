"""An embedding database and feature store for polymers."""

from importlib import import_module
from typing import TYPE_CHECKING

from unipoly.errors import UnipolyError

if TYPE_CHECKING:
    from unipoly_store.api import PolymerStore
    from unipoly_store.regressor import PolymerRegressor

__all__ = ["PolymerRegressor", "PolymerStore", "UnipolyError"]

_HOMES = {"PolymerStore": "api", "PolymerRegressor": "regressor"}


def __getattr__(name: str) -> type:
    """Load a class on first use, so that ``unipoly-store --help`` imports no database."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
