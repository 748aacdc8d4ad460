"""The options that ``screen`` and ``suggest`` share."""

from typing import Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.reading import reading_options

at_option = click.option(
    "--at",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.split_first,
    help="A condition, as in temperature=25C.  [default: typical values]",
)
head_option = click.option("--head", metavar="NAME", help="A saved head, as 'info' lists it, or built-in.")
output_option = click.option(
    "--output", type=click.Path(), help="Write a table (.csv, .parquet, .xlsx, …) or a page (.html)."
)

goal_options = options.option_group(
    click.argument("file", type=click.Path(), required=False),
    click.option(
        "--want",
        multiple=True,
        metavar="CONDITION",
        help="Such as 'tg > 200 C', '1.1 < density < 1.3', 'tg = 20 C ± 5' or 'fluorine-free'. May be repeated.",
    ),
    *(
        click.option(f"--{verb}ize", multiple=True, metavar="NAMES", callback=options.split_names, help=text)
        for verb, text in (
            ("maxim", "What should be high: a property, or a column of the candidates."),
            ("minim", "What should be low: the same, or sa_score."),
        )
    ),
)

pool_options = options.option_group(
    click.option("--mix", metavar="MONOMERS", help="Sweep the compositions of these monomers or repeat units."),
    click.option("--step", type=float, metavar="PERCENT", help="The step of --mix.  [default: up to 300 compositions]"),
    click.option("--monomers", "shelf", type=click.Path(), metavar="FILE", help="Polymerise this list of monomers."),
    click.option("--without", multiple=True, metavar="WORD|SMARTS", help="Leave out, say, fluorine or '[F,Cl]'."),
    click.option("--contains", multiple=True, metavar="SMARTS", help="A substructure that each must have."),
    click.option("--has-unit", multiple=True, metavar="SMILES|MONOMER", help="A unit that each must hold."),
    click.option("--where", metavar="SQL", help="A condition on the result's columns, or on descriptors."),
    click.option("--in-domain", is_flag=True, help="Keep only those that resemble what the models learned from."),
    click.option("--property", multiple=True, metavar="NAMES", callback=options.split_names, help="More to predict."),
    at_option,
    head_option,
    click.option("--rejects", type=click.Path(), metavar="FILE", help="Write all unreadable candidates here."),
    reading_options,
    options.device_option,
    options.workers_option,
    options.celsius_option,
    options.store_option,
    options.format_option,
)


def twin_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    """The twins name ``--monomers`` and ``--monomer`` as the options do. Beside ``--celsius``, K is not implied."""
    options.remind_of_kelvin(arguments["where"])
    renamed = {"shelf": "monomers", "monomers": "monomer"}
    strict = {"strict_units": bool(options.remembered("celsius"))}
    return {renamed.get(name, name): value for name, value in arguments.items()} | strict
