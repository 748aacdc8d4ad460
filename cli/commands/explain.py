"""``unipoly-store explain``."""

from typing import TYPE_CHECKING, Any

import click

from unipoly_store.cli import options
from unipoly_store.cli.options.deciding import at_option, head_option
from unipoly_store.cli.output.emit import emit, emit_or_save, in_chosen_units

if TYPE_CHECKING:
    import pyarrow as pa


@click.command()
@click.option("--property", required=True, metavar="NAME", help="The property whose prediction to explain.")
@click.option("--smiles", required=True, help="A repeat unit or a copolymer, stored or new.")
@at_option
@head_option
@click.option("--model", type=click.Path(), metavar="DIR", help="Explain this finetuned model instead of a head.")
@click.option(
    "--evidence", type=click.IntRange(min=0), default=3, show_default=True, help="Nearest measured polymers to list."
)
@click.option("--output", type=click.Path(), help="Also draw it (.png, .svg, .pdf), or write a table (.csv, .xlsx, …).")
@options.device_option
@options.workers_option
@options.celsius_option
@options.store_option
@options.format_option
def explain(output: str | None, **arguments: Any) -> None:
    """Show which groups raise and lower a prediction.

    Each group is taken out in turn, and the same head is asked again.

    \b
    Example:
      unipoly-store explain --property tg --smiles '*CC(*)c1ccc(C#N)cc1' --output why.png
    """
    from unipoly_store.export.tables import table_writer
    from unipoly_store.learning.parity import SUFFIXES

    picture = output if output and output.lower().endswith(SUFFIXES) else None
    if output and not picture:
        table_writer(output)
    rows = options.open_store().explain(**arguments, output=picture, celsius=bool(options.remembered("celsius")))
    if output and not picture:
        emit_or_save(rows, output)
    elif options.remembered("format") in (None, "table"):
        _print(in_chosen_units(rows))
    else:
        emit(rows)
    if picture:
        click.echo(f"Drew {picture}.", err=True)


def _print(rows: "pa.Table") -> None:
    import pyarrow as pa

    from unipoly_store.cli.output.terminal import print_record, print_table
    from unipoly_store.explaining.explain import OF_THE_POLYMER

    names = [name for name in OF_THE_POLYMER if name in rows.column_names]
    print_record(rows.select([*names[:5], "unit", *(name for name in names[5:] if name != "evidence")]).slice(0, 1))
    if rows["group"].null_count:
        click.echo("\nIt has no group whose removal would make another polymer.")
    else:
        numbers = [name for name in ("contribution", "factor") if name in rows.column_names]
        last = "in_unit" if len(rows["in_unit"].unique()) > 1 else "without_group"
        shown = rows.select(["group", "place", "count", *numbers, "both_in_domain", last])
        unit = pa.field("contribution", pa.float64(), metadata={"unit": rows["unit"][0].as_py() or ""})
        print_table(
            shown.set_column(3, unit, rows["contribution"]), "groups: the prediction with each, less that without"
        )
    if "evidence" in names and (nearest := rows["evidence"][0].as_py()):
        filled = [name for name in nearest[0] if any(each[name] is not None for each in nearest)]
        print_table(pa.Table.from_pylist(nearest).select(filled), "nearest measured polymers")
    elif "evidence" in names:
        click.echo("No stored polymer has a measurement of it, so none is listed.", err=True)
