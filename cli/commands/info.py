"""``unipoly-store info``."""

import click

from unipoly_store.cli import options
from unipoly_store.cli.output.emit import emit


@click.command()
@options.store_option
@options.format_option
def info() -> None:
    """Summarise the store: properties, sources, model and heads.

    \b
    Example:
      unipoly-store info --store polymers.lancedb
    """
    emit(options.open_store().info(), record=True)
