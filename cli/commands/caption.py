"""``unipoly-store caption``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.captions import caption_options
from unipoly_store.cli.options.reading import reading_options
from unipoly_store.cli.output.emit import emit
from unipoly_store.cli.output.progress import progress_bars


@click.command()
@caption_options
@click.option("--file", type=click.Path(), help="Your own captions: a caption column, or JSON keyed by SMILES.")
@click.option("--where", metavar="SQL", help="Only the polymers that meet this condition.")
@click.option("--limit", type=click.IntRange(min=1), help="At most this many polymers.")
@click.option("--overwrite", is_flag=True, help="Also replace your own captions and those of another language model.")
@click.option("--dry-run", is_flag=True, help="Count the polymers, requests and tokens. Send and write nothing.")
@reading_options
@options.device_option
@options.workers_option
@options.store_option
@options.format_option
def caption(**arguments: Any) -> None:
    """Redo captions, and the vectors that depend on them.

    After an interruption, run the same command again: a caption that was paid for is never asked for twice.

    \b
    Example:
      unipoly-store caption --captions openai --limit 20
    """
    with progress_bars() as progress:
        summary = options.open_store().caption(**arguments, progress=progress)
    emit(summary)
