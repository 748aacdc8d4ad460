"""``unipoly-store embed``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.output.emit import emit
from unipoly_store.cli.output.progress import progress_bars


@click.command()
@click.option(
    "--model",
    metavar="NAME|DIR",
    help="compact, or a trained model's folder.  [default: the store's, or its successor]",
)
@options.device_option
@options.workers_option
@options.store_option
@options.format_option
def embed(**arguments: Any) -> None:
    """Add another model's vectors, and switch to them.

    The present vectors stay in use until the new ones are complete, and are kept for switching back.

    \b
    Example:
      unipoly-store embed --model models/tg
    """
    with progress_bars() as progress:
        summary = options.open_store().embed(**arguments, progress=progress)
    emit(summary)
