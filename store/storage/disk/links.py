"""Giving a file a second name, so that it takes its room once."""

import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from unipoly.support.files import patiently


@cache
def has_links(folder: Path) -> bool:
    """Whether this folder's disk has hard links. exFAT and some network drives do not."""
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
        probe = Path(scratch) / "probe"
        probe.touch()
        try:
            os.link(probe, probe.with_name("link"))
        except OSError:
            return False
    return True


def share(source: Path, target: Path) -> None:
    """Make ``target`` the same file as ``source``, or else a copy of it, in one step."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        os.link(source, partial)
    except OSError:
        shutil.copyfile(source, partial)
    patiently(lambda: partial.replace(target))
    partial.unlink(missing_ok=True)  # Renaming does nothing if both were one file already.
