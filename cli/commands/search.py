"""``unipoly-store search``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.reading import reading_options
from unipoly_store.cli.output.emit import emit_or_save


@click.command()
@click.option("--smiles", help="A repeat unit or a copolymer, stored or new.")
@click.option("--name", help="A name, abbreviation or trade name, or an id from a file.")
@click.option("--text", help="A description, matched to captions by meaning and by words.")
@click.option("--file", type=click.Path(), help="A file of repeat units, each a query.")
@click.option("-k", type=click.IntRange(min=1), default=10, show_default=True, help="Results for each query.")
@click.option(
    "--by",
    default="fused",
    show_default=True,
    help="fused, fused_structure, smiles, graph, geometry, fingerprint, text or tanimoto.",
)
@click.option("--where", metavar="SQL", help="A condition, as in 'tg > 200 C AND fluorine_fraction = 0'.")
@click.option("--contains", metavar="SMARTS", help="A substructure, which may span repeat units.")
@click.option("--has-unit", multiple=True, metavar="SMILES|MONOMER", help="A unit that each hit must hold.")
@click.option("--show", multiple=True, metavar="COLUMNS", callback=options.split_names, help="Columns to add.")
@click.option("--output", type=click.Path(), help="Write a table (.csv, .xlsx, …) or a picture (.png, .svg, .html).")
@reading_options
@options.device_option
@options.celsius_option
@options.store_option
@options.format_option
def search(output: str | None, **arguments: Any) -> None:
    """Find polymers by structure, name or description.

    \b
    Example:
      unipoly-store search --smiles '*CC(*)c1ccccc1' --where 'tg > 100 C'
    """
    options.remind_of_kelvin(arguments["where"])
    hits = options.open_store().search(**arguments)
    unused = [name for name in ("reason", "name") if name in hits.column_names and hits[name].null_count == len(hits)]
    emit_or_save(hits, output, hide=("polymer_id", *unused))
    if "library_name" in hits.column_names:
        click.echo("library_name is from the model-compiled library, and not from your files.", err=True)
