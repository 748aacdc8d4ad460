"""``unipoly-store snapshot``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.output.emit import emit


@click.command()
@click.argument("action", type=click.Choice(["create", "list", "restore", "delete"]), default="list")
@click.argument("name", required=False)
@options.store_option
@options.format_option
def snapshot(**arguments: Any) -> None:
    """Create, list, restore or delete named states of the store.

    Restoring first saves the present state as before-restore-N, so it can be undone.

    \b
    Example:
      unipoly-store snapshot create paper-v1
    """
    emit(options.open_store().snapshot(**arguments))
