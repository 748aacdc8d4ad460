"""``unipoly-store pretrain``."""

from dataclasses import asdict
from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.reading import reading_options
from unipoly_store.cli.output.emit import emit
from unipoly_store.cli.output.progress import progress_bars


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path())
@click.option("--output", required=True, type=click.Path(), metavar="DIR", help="A new model folder.")
@click.option("--model", default="compact", show_default=True, metavar="PRESET", help="compact or paper.")
@click.option(
    "--encoder",
    "encoders",
    multiple=True,
    metavar="MODALITY=SOURCE",
    callback=options.split_pairs,
    help="With paper: a hub name or folder for smiles or text, or a checkpoint file for graph or geometry.",
)
@click.option("--epochs", type=int, help="Passes over the polymers.  [default: the preset's]")
@click.option("--batch-size", type=int, help="Polymers in a step.  [default: the preset's]")
@click.option("--learning-rate", type=float, help="The peak learning rate.  [default: the preset's]")
@click.option("--complete", type=int, metavar="N", help="Give only N polymers a conformer and caption.  [default: all]")
@click.option("--seed", default=0, show_default=True, help="Seeds the held-out set, the weights and the batches.")
@click.option("--resume", is_flag=True, help="Go on with an interrupted run of the same command.")
@click.option("--cache", type=click.Path(), metavar="DIR", help="Keep the featurised polymers here for other runs.")
@reading_options
@options.device_option
@options.workers_option
@options.format_option
def pretrain(**arguments: Any) -> None:
    """Train a new model on structures alone.

    Prints how well each modality finds the same held-out polymer in each other one. No store is read or changed: give
    the folder as --model to ingest or embed.

    \b
    Example:
      unipoly-store pretrain candidates.smi --output models/mine --epochs 20
    """
    import pyarrow as pa

    from unipoly_store.pretraining import pretrain_files

    with progress_bars() as progress:
        result = pretrain_files(**arguments, progress=progress)
    click.echo(f"Trained on {result.polymers:,} polymers, and wrote {result.folder}.", err=True)
    emit(pa.Table.from_pylist([asdict(score) for score in result.retrieval]))
