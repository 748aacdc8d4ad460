"""``unipoly-store export``."""

from typing import Any

import click

from unipoly_store.cli import options


@click.command()
@click.option(
    "--output", required=True, type=click.Path(), help="A .parquet, .csv, .tsv, .json, .xlsx, .npz, .npy or .sdf file."
)
@click.option("--view", help="Write this SQL view instead of one row for each polymer.")
@click.option("--vectors", multiple=True, metavar="NAMES", callback=options.split_names, help="Vectors to include.")
@click.option("--where", metavar="SQL", help="A condition that picks polymers, as in search.")
@options.snapshot_option
@options.store_option
def export(output: str, **arguments: Any) -> None:
    """Write polymers as a table, as NumPy vectors or as conformers.

    \b
    Example:
      unipoly-store export --output vectors.npz --vectors fused --where 'tg > 400'
    """
    click.echo(f"Wrote {options.open_store().export(output, **arguments):,} rows to {output}.", err=True)
