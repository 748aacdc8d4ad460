"""Writing a file so that readers see the old one or the whole new one, never a part."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from unipoly.errors import UnipolyError

T = TypeVar("T")

OPEN_FILES_ARE_LOCKED = os.name == "nt"
PATIENCE = 5.0  # Seconds.


def cache_folder() -> Path:
    """``UNIPOLY_CACHE``, or else the user's cache folder. It may not exist yet."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("UNIPOLY_CACHE") or user_cache_path("unipoly", appauthor=False))


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Give a temporary path with the same suffix, which replaces ``path`` if the block succeeds."""
    path = Path(path).expanduser()
    if not path.parent.is_dir():
        raise UnipolyError(f"The folder {path.parent} does not exist. Create it, or write somewhere else.")
    temporary = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        patiently(lambda: temporary.replace(path))
    finally:
        temporary.unlink(missing_ok=True)


def patiently(action: Callable[[], T]) -> T:
    """Rename, replace or read a file, on Windows trying again for a while.

    It refuses the first two while a reader or a virus scanner has the file open, and the last while it is replaced.
    """
    if not OPEN_FILES_ARE_LOCKED:
        return action()
    import tenacity

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(PermissionError),
        wait=tenacity.wait_random(0.001, 0.05),
        stop=tenacity.stop_after_delay(PATIENCE),
        reraise=True,
    )(action)
