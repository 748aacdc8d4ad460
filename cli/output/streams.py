"""Standard streams and arguments on which no character is lost, whatever the locale."""

import io
import os
import sys


def prepare_streams() -> None:
    """Pipes and files are UTF-8. A terminal keeps its encoding, and shows an escape for a character that it lacks."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            errors = "backslashreplace" if stream.writable() else "strict"
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors=errors)


def restart_in_utf8_if_needed() -> None:
    """In an ASCII locale, only Python's UTF-8 mode can read "°" in an argument, and it is chosen at start-up."""
    if sys.getfilesystemencoding() == "ascii" and not "".join(sys.argv).isascii():
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
