"""``unipoly-store screen``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.deciding import goal_options, output_option, pool_options, twin_arguments
from unipoly_store.cli.output.progress import progress_bars
from unipoly_store.cli.output.shortlist import check_output, emit_shortlist


@click.command()
@goal_options
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Keep the best N.  [default: all]")
@click.option("--exhaustive", is_flag=True, help="Predict every candidate. Let no quick first model drop any.")
@output_option
@options.ray_option
@pool_options
def screen(output: str | None, **arguments: Any) -> None:
    """Rank the candidates that are predicted to meet every want.

    They come from FILE, --mix or --monomers, or else from the store. A property with no head gets a built-in estimate.

    \b
    Example:
      unipoly-store screen candidates.csv --want 'tg > 200 C' --minimize density --top 50
      unipoly-store screen --mix 'styrene, n-butyl acrylate, MMA' --want 'tg = 20 C ± 5'
      unipoly-store screen --monomers shelf.csv --want 'tg > 150 C' --want fluorine-free
    """
    check_output(output)
    with progress_bars() as progress:
        rows = options.open_store().screen(**twin_arguments(arguments), progress=progress)
    emit_shortlist(rows, output)
