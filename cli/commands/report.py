"""``unipoly-store report``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.output.progress import progress_bars


@click.command()
@click.option("--output", type=click.Path(), default="report.html", show_default=True, help="The page to write.")
@click.option(
    "--sample", type=click.IntRange(min=1), default=10_000, show_default=True, help="The most polymers on the map."
)
@click.option("--celsius", is_flag=True, help="Open the page with temperatures in °C instead of K.")
@options.store_option
def report(**arguments: Any) -> None:
    """Write one web page about the store, which works offline.

    It has a map of the polymers, a card for each, plots of properties and series, the heads' scores, and conflicts.

    \b
    Example:
      unipoly-store report --output report.html --celsius
    """
    with progress_bars() as progress:
        path = options.open_store().report(**arguments, progress=progress)
    click.echo(f"Wrote {path}.", err=True)
