"""Naming what to install, where a feature needs more than the plain install."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from unipoly.errors import UnipolyError


def has_extra(extra: str) -> bool:
    """Whether the module of an optional part of ``pyproject.toml``, which has its name, is installed."""
    return find_spec(extra) is not None


@contextmanager
def naming_what_to_install() -> Iterator[None]:
    """Turn the lack of a system library, which pip cannot bring, into the command that installs it."""
    try:
        yield
    except OSError as error:
        if "libomp.dylib" not in str(error):
            raise
        raise UnipolyError("On macOS, LightGBM needs the OpenMP library. Run `brew install libomp`.") from error
