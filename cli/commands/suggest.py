"""``unipoly-store suggest``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.deciding import goal_options, output_option, pool_options, twin_arguments
from unipoly_store.cli.output.progress import progress_bars
from unipoly_store.cli.output.shortlist import check_output, emit_shortlist


@click.command()
@goal_options
@click.option("-n", type=click.IntRange(min=1), default=8, show_default=True, help="Experiments to choose.")
@output_option
@pool_options
def suggest(output: str | None, **arguments: Any) -> None:
    """Choose a varied batch of unmeasured candidates to measure next.

    They come from FILE, --mix or --monomers, or else from the store. With no goal, the batch is the one that teaches
    the most about all of them.

    \b
    Example:
      unipoly-store suggest candidates.csv --maximize tg -n 8
      unipoly-store suggest --mix 'styrene, n-butyl acrylate, MMA' --want 'tg = 20 C ± 5'
    """
    check_output(output)
    with progress_bars() as progress:
        rows = options.open_store().suggest(**twin_arguments(arguments), progress=progress)
    emit_shortlist(rows, output)
