"""Progress bars and messages, on stderr."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import click

from unipoly.support.progress import Progress

_SECONDS_BETWEEN_LINES = 15


class MessageHandler(logging.Handler):
    """Prints the library's log messages."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + record.getMessage(), file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar with the time left for each stage or, where stderr is a log file, a line now and then."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, rich.TaskID] = {}
    with rich.Progress(
        *columns, console=Console(stderr=True), redirect_stdout=False, speed_estimate_period=120
    ) as bars:

        def update(label: str, done: int, total: int | None) -> None:
            if label not in tasks:
                tasks[label] = bars.add_task(label, total=total)
            bars.update(tasks[label], completed=done, total=total)

        yield update


class _Lines:
    def __init__(self) -> None:
        self._started: dict[str, tuple[float, int]] = {}
        self._last_line = time.monotonic()

    def __call__(self, label: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        start, first = self._started.setdefault(label, (now, done))
        if now - self._last_line >= _SECONDS_BETWEEN_LINES and done > first:
            self._last_line = now
            left = timedelta(seconds=round((now - start) * ((total or done) - done) / (done - first)))
            click.echo(f"{label}: {done:,}" + (f" of {total:,}, {left} left" if total else ""), err=True)
