"""``unipoly-store remove``."""

import click

from unipoly_store.cli import options
from unipoly_store.cli.output.emit import emit


@click.command()
@click.option("--source", metavar="FILE", help="An ingested file. What other sources also gave is spared.")
@click.option("--polymer", "--smiles", metavar="SMILES|NAME|ID", help="A polymer, with all of its values.")
@click.option("--head", metavar="PROPERTY:NAME", help="A saved head, with the predictions that it stored.")
@options.store_option
@options.format_option
def remove(source: str | None, polymer: str | None, head: str | None) -> None:
    """Delete a source, a polymer or a head.

    Only a snapshot made beforehand can bring it back.

    \b
    Example:
      unipoly-store remove --source old_batch.csv
    """
    emit(options.open_store().remove(source=source, polymer=polymer, head=head))
