"""Writing a file so that readers see the old one or the whole new one, never a part."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unipoly.errors import UnipolyError


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Give a temporary path with the same suffix, which replaces ``path`` if the block succeeds."""
    path = Path(path)
    if not path.parent.is_dir():
        raise UnipolyError(f"The folder {path.parent} does not exist. Create it, or write somewhere else.")
    temporary = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
