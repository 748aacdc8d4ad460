"""``unipoly-store sql``."""

import sys

import click

from unipoly_store.cli import options
from unipoly_store.cli.output.emit import emit_or_save


@click.command()
@click.argument("query")
@click.option("--output", type=click.Path(), help="Write the result to a .csv, .tsv, .xlsx, .parquet or .json file.")
@options.snapshot_option
@options.store_option
@options.format_option
def sql(query: str, output: str | None, snapshot: str | None) -> None:
    """Run a read-only DuckDB query.

    The views are polymers, components, properties, property_stats, measurements, conditions, embeddings, descriptors,
    predictions, entries and rejects. The functions similarity(a, b) and embed(smiles) work on vectors, and
    repeat_unit(text) gives a unit as components has it. A QUERY of - is read from stdin.

    \b
    Example:
      unipoly-store sql 'SELECT name, tg FROM polymers JOIN properties USING (polymer_id)'
    """
    emit_or_save(options.open_store().sql(sys.stdin.read() if query == "-" else query, snapshot=snapshot), output)
