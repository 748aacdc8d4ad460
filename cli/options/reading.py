"""The options that say how a file is read, shared by every command that takes one."""

import re

import click

from unipoly_store.cli.options import option_group, split_first, split_pairs

_WAY = re.compile(r"=(?=\s*(?:[a-z-]{4,}|(?:cis-|trans-)?\d,\d)\s*$)")


def _split_monomers(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """Either side may be a SMILES with a ``=``: the monomer before a way to react, or else its definition."""
    by_way = tuple(value for value in values if _WAY.search(value))
    others = tuple(value for value in values if value not in by_way)
    return split_pairs(context, parameter, by_way) | split_first(context, parameter, others)


reading_options = option_group(
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="HEADER=NAME",
        callback=split_pairs,
        help="Read a column as this property or condition, or as smiles, smiles2, monomer1, share1, kind, name, class, "
        "caption, condition or ignore.",
    ),
    click.option(
        "--unit",
        "units",
        multiple=True,
        metavar="NAME=UNIT",
        callback=split_pairs,
        help="The unit that a property or condition has in the file.",
    ),
    click.option(
        "--shares",
        type=click.Choice(["mol", "wt"], case_sensitive=False),
        help="The basis of compositions that do not state one.",
    ),
    click.option(
        "--monomer",
        "monomers",
        multiple=True,
        metavar="NAME=CHOICE",
        callback=_split_monomers,
        help="How a monomer reacts, as in butadiene=1,4. Or the SMILES of one that is not known.",
    ),
    click.option("--encoding", metavar="NAME", help="The encoding of a text file, such as gbk."),
)
