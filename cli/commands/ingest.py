"""``unipoly-store ingest``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.captions import LLM_OPTIONS, caption_options
from unipoly_store.cli.options.reading import reading_options
from unipoly_store.cli.output.emit import emit
from unipoly_store.cli.output.progress import progress_bars


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path())
@reading_options
@click.option("--log", multiple=True, metavar="NAME", help="Average and model this custom property on a log scale.")
@click.option("--dry-run", is_flag=True, help="Show how each column will be read, and write nothing.")
@click.option("--strict", is_flag=True, help="Store nothing if any row or cell is rejected.")
@click.option("--replace", is_flag=True, help="If a file has changed, drop what its earlier version gave.")
@click.option("--append", is_flag=True, help="If a file has changed, keep what its earlier version gave.")
@click.option("--model", metavar="NAME|DIR", help="The model of a new store.  [default: compact]")
@caption_options
@options.device_option
@options.workers_option
@options.ray_option
@options.store_option
@options.format_option
def ingest(**arguments: Any) -> None:
    """Add polymers and measurements from files.

    Reads CSV, TSV, Excel, Parquet, JSON, SDF and .smi, also gzipped. After an interruption, run the same command
    again.

    \b
    Example:
      unipoly-store ingest polyinfo.csv lab.xlsx --unit tg=C
    """
    language_model = {name: arguments.pop(name) for name in LLM_OPTIONS}
    with progress_bars() as progress:
        summary = options.open_store().ingest(**arguments, caption_options=language_model, progress=progress)
    emit(summary.columns if arguments["dry_run"] else summary.to_arrow())
