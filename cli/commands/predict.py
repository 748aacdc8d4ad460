"""``unipoly-store predict``."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.reading import reading_options
from unipoly_store.cli.output.emit import emit, emit_or_save, in_chosen_units
from unipoly_store.cli.output.progress import progress_bars

if TYPE_CHECKING:
    import pyarrow as pa


@click.command()
@click.option(
    "--property",
    multiple=True,
    metavar="NAMES",
    callback=options.split_names,
    help="What to predict.  [default: every property that has a head, or else a built-in estimate]",
)
@click.option(
    "--smiles", multiple=True, help="A repeat unit or a copolymer, stored or new. May be given several times."
)
@click.option("--file", type=click.Path(), help="A file of candidates, which are not stored.")
@click.option("--all", is_flag=True, help="Every stored polymer. This fills the 'predictions' view.")
@click.option(
    "--at",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.split_first,
    help="A condition, as in temperature=25C or solvent=toluene.  [default: typical values]",
)
@click.option("--where", metavar="SQL", help="Keep the rows for which this holds, as in 'lower > 200 C'.")
@click.option(
    "--wide", is_flag=True, help="One row for each input: the file's own columns, then predicted_tg and so on."
)
@click.option("--keep-columns", is_flag=True, help="Put the file's own columns in front of each row.")
@click.option(
    "--head", metavar="NAME", help="A head's name as 'info' lists it, a kind, or built-in.  [default: the best]"
)
@click.option("--model", type=click.Path(), metavar="DIR", help="Use this finetuned model instead of a head.")
@click.option(
    "--evidence",
    type=click.IntRange(min=0),
    default=0,
    is_flag=False,
    flag_value=3,
    metavar="[N]",
    help="Add the N nearest measured polymers (3 if N is left out).",
)
@click.option("--output", type=click.Path(), help="Write a table (.csv, .parquet, .xlsx, …).")
@reading_options
@options.device_option
@options.workers_option
@options.ray_option
@options.celsius_option
@options.store_option
@options.format_option
def predict(smiles: tuple[str, ...], output: str | None, **arguments: Any) -> None:
    """Predict properties, each with a 90% interval.

    A property with no head gets a built-in estimate, which needs no store.

    \b
    Example:
      unipoly-store predict --property tg --smiles '*CC(*)c1ccc(Cl)cc1' --evidence
      unipoly-store predict --property tg --smiles '*CC(*)Cl 70 mol% + *CC(*)C#N' --at mn=20kg/mol
      unipoly-store predict --property tg --file candidates.csv --where 'in_domain AND lower > 180 C'
      unipoly-store predict --property tg,density --file candidates.csv --wide --output predicted.xlsx
    """
    from unipoly_store.export.tables import table_writer
    from unipoly_store.reading.rows import is_own

    if output is not None:
        table_writer(output)
    options.remind_of_kelvin(arguments["where"], arguments["property"])
    streams = output is None and options.remembered("format") == "csv"
    arguments["smiles"] = smiles[0] if len(smiles) == 1 else smiles or None
    with progress_bars() as progress:
        rows = options.open_store().predict(
            **arguments, progress=progress, on_chunk=_csv_printer() if streams else None
        )
    if streams:
        return
    ours = [field.name for field in rows.schema if not is_own(field)]
    empty = [name for name in ("name", "reason") if name in ours and rows[name].null_count == rows.num_rows]
    hidden = tuple(name for name in ("smiles", "polymer_id", "source_row", *empty) if name in ours)
    if output is None and arguments["evidence"] and options.remembered("format") in (None, "table"):
        for index in range(rows.num_rows):
            emit(rows.slice(index, 1), record=True, hide=hidden)
            click.echo()
    else:
        emit_or_save(rows, output, hide=hidden)


def _csv_printer() -> Callable[["pa.Table"], None]:
    """Prints each chunk as soon as it is predicted, under one header."""
    from unipoly_store.export.tables import write_csv

    first, stdout = True, sys.stdout  # While Ray is connected, ``sys.stdout`` leads to stderr.

    def show(chunk: "pa.Table") -> None:
        nonlocal first
        write_csv(in_chosen_units(chunk), stdout, header=first)
        stdout.flush()
        first = False

    return show
