"""``unipoly-store finetune``."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.finetuning import finetune_options
from unipoly_store.cli.output.emit import emit
from unipoly_store.cli.output.progress import progress_bars


@click.command()
@click.option("--output", type=click.Path(), metavar="DIR", help="A new model folder.  [default: finetuned-PROPERTY]")
@finetune_options
def finetune(**arguments: Any) -> None:
    """Train the encoders, fusion and a head end to end.

    A tenth of the polymers is held out for the scores. The store is not changed: give the folder as --model to predict
    or embed.

    \b
    Example:
      unipoly-store finetune --property tg,density --output models/thermal
    """
    with progress_bars() as progress:
        scores = options.open_store().finetune(**arguments, progress=progress)
    emit(scores, hide=("mae_from_smiles", "n_train", "best_epoch", "model"))
