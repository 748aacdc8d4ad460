"""Naming what to install, where a feature needs more than the plain install."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from unipoly.errors import UnipolyError

EXTRAS = {"ray": ("ray",)}
"""The modules that each optional part of ``pyproject.toml`` brings."""


def has_extra(extra: str) -> bool:
    """Whether it is installed. Nothing is imported."""
    return all(find_spec(module) for module in EXTRAS[extra])


@contextmanager
def naming_what_to_install() -> Iterator[None]:
    """Turn the failed import of an optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        missing = str(error.name).partition(".")[0]
        if (extra := next((extra for extra, modules in EXTRAS.items() if missing in modules), None)) is None:
            raise
        raise UnipolyError(
            f'This needs {missing}, which is optional. Run `pip install ".[{extra}]"` in the checkout of '
            f"unipoly-store, or add [{extra}] to the wheel or URL that you installed."
        ) from error
    except OSError as error:
        if "libomp.dylib" not in str(error):
            raise
        raise UnipolyError("On macOS, LightGBM needs the OpenMP library. Run `brew install libomp`.") from error
