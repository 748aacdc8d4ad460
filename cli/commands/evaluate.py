"""``unipoly-store evaluate``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.finetuning import finetune_options
from unipoly_store.cli.output.emit import emit
from unipoly_store.cli.output.progress import progress_bars


@click.command()
@click.option("--ablations", is_flag=True, help="Add Table 2: the model without each of its parts.")
@click.option("--cv", type=click.IntRange(min=2), default=5, show_default=True, help="Cross-validation folds.")
@click.option(
    "--output",
    type=click.Path(),
    metavar="DIR",
    help="A new folder for data and plots.  [default: evaluation-PROPERTY]",
)
@finetune_options
def evaluate(**arguments: Any) -> None:
    """Make the paper's tables and figures from your data.

    Each modality alone, all but text, and all five are finetuned on every fold. That is 35 fits a property, and 55 with
    --ablations: lower --epochs for a first look.

    \b
    Example:
      unipoly-store evaluate --property tg --ablations --epochs 20
    """
    with progress_bars() as progress:
        scores = options.open_store().evaluate(**arguments, progress=progress)
    emit(scores, hide=("table", "rmse_std", "mae_std"))
