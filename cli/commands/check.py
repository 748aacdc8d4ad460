"""``unipoly-store check``."""

import click

from unipoly_store.cli import options
from unipoly_store.cli.output.emit import emit


@click.command()
@click.option("--repair", is_flag=True, help="First rebuild a damaged catalog, index or table for LanceDB.")
@options.store_option
@options.format_option
def check(repair: bool) -> None:
    """Verify the store, and list conflicts in its data.

    The exit status is 1 if the store is damaged. Conflicts alone leave it 0.

    \b
    Example:
      unipoly-store check --format csv > conflicts.csv
    """
    findings = options.open_store().check(repair=repair)
    emit(findings, hide=("kind", "polymer_id"))
    damage = findings["kind"].to_pylist().count("integrity")
    if damage:
        raise click.ClickException(
            f"The store has {damage:,} integrity problem(s). Where no cure is named, restore a snapshot or a backup."
        )
    click.echo(f"The store is intact, with {findings.num_rows:,} data conflict(s).", err=True)
