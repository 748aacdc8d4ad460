"""``unipoly-store train``."""

from typing import Any

import click

from unipoly.heads.kinds.registry import DEFAULT_HEAD, HEADS, SCALES
from unipoly_store.cli import options
from unipoly_store.cli.output.emit import emit
from unipoly_store.cli.output.progress import progress_bars
from unipoly_store.schemas.heads import SPLITS


@click.command()
@click.option(
    "--property",
    multiple=True,
    metavar="NAMES",
    callback=options.split_names,
    help="The properties to learn.  [default: all that have enough labels]",
)
@click.option("--all", is_flag=True, help="Every property that has enough labels.")
@click.option("--name", help="What to call the head.  [default: its kind, and a hint at any unusual options]")
@click.option("--head", type=click.Choice(list(HEADS)), default=DEFAULT_HEAD, show_default=True, help="The model.")
@click.option(
    "--features",
    multiple=True,
    metavar="NAMES",
    callback=options.split_names,
    help="descriptors, counts, knowledge, morgan, fused, fused_structure, or a modality's vector such as graph_vec.  "
    "[default: descriptors,counts,knowledge]",
)
@click.option("--cv", type=click.IntRange(min=0), default=5, show_default=True, help="Folds. 0 fits without scoring.")
@click.option(
    "--split",
    type=click.Choice(SPLITS),
    default=SPLITS[0],
    show_default=True,
    help="The split of the first score. 'cluster' holds out whole families, and 'components' whole sets of units.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Fixes the folds and the fit.")
@click.option("--where", metavar="SQL", help="A condition that picks measurements.")
@options.conditions_option
@click.option(
    "--use-known",
    multiple=True,
    metavar="PROPERTIES",
    callback=options.split_names,
    help="Other properties to learn from, where a polymer has them.",
)
@click.option(
    "--scale", type=click.Choice(SCALES), default=SCALES[0], show_default=True, help="On which to learn and to score."
)
@click.option("--keep-slips", is_flag=True, help="Learn from every label, also those that look mistyped.")
@click.option("--compare/--no-compare", default=True, help="Also score the other splits and a Morgan baseline.")
@click.option("--save/--no-save", default=True, help="Keep the head in the store, for 'predict'.")
@click.option("--plot", type=click.Path(dir_okay=False), help="Write a parity plot (.png, .svg or .pdf).")
@options.snapshot_option
@options.device_option
@options.store_option
@options.format_option
def train(**arguments: Any) -> None:
    """Learn properties, and score them on held-out polymers.

    \b
    Example:
      unipoly-store train --property tg --plot tg.png
      unipoly-store train --all
      unipoly-store train --property tg --where "method = 'DSC'" --name dsc
      unipoly-store train --property tm --use-known tg,density
    """
    with progress_bars() as progress:
        scores = options.open_store().train(**arguments, progress=progress)
    several, is_plain = len(scores["property"].unique()) > 1, scores["scale"].unique().to_pylist() == ["linear"]
    emit(scores, hide=("r2_std" if several else "property", *["scale"] * is_plain))
