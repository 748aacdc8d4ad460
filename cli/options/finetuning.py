"""The options that ``finetune`` and ``evaluate`` share."""

import click

from unipoly_store.cli import options

finetune_options = options.option_group(
    click.option(
        "--property",
        required=True,
        multiple=True,
        metavar="NAMES",
        callback=options.split_names,
        help="One or more properties, separated by commas.",
    ),
    click.option("--model", metavar="NAME|DIR", help="The model to start from.  [default: the store's]"),
    click.option("--epochs", type=click.IntRange(min=1), help="The most epochs.  [default: the preset's]"),
    click.option("--batch-size", type=click.IntRange(min=2), help="Polymers in a step.  [default: the preset's]"),
    click.option("--learning-rate", type=float, help="The peak learning rate.  [default: the preset's]"),
    click.option("--seed", type=int, default=0, show_default=True, help="Fixes the split and the fit."),
    click.option("--where", metavar="SQL", help="A condition that picks measurements."),
    click.option("--resume", is_flag=True, help="Go on with an interrupted run of the same command."),
    options.conditions_option,
    options.snapshot_option,
    options.device_option,
    options.workers_option,
    options.store_option,
    options.format_option,
)
