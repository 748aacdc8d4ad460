"""The results of ``screen`` and ``suggest``: in full for programs, and with one column for each property for people."""

from typing import TYPE_CHECKING

import click

from unipoly_store.cli.options import remembered
from unipoly_store.cli.output.emit import emit_or_save, in_chosen_units

if TYPE_CHECKING:
    import pyarrow as pa

_MOST_PRINTED = 50


def check_output(output: str | None) -> None:
    """Refuse a file that cannot be written before the work is done."""
    from pathlib import Path

    from unipoly_store.export.tables import table_writer
    from unipoly_store.pictures import PICTURE_SUFFIXES

    if output is not None and not output.lower().endswith(PICTURE_SUFFIXES):
        table_writer(output)
    if output is not None and not Path(output).parent.is_dir():
        raise click.ClickException(f"The folder {Path(output).parent} does not exist. Create it first.")


def emit_shortlist(table: "pa.Table", output: str | None) -> None:
    from unipoly_store.cli.output.terminal import print_table
    from unipoly_store.deciding.page import save_page

    if output is not None and output.lower().endswith(".html"):
        save_page(in_chosen_units(table), output)
        click.echo(f"Wrote {output}.", err=True)
    elif output is not None or remembered("format") not in (None, "table"):
        emit_or_save(table, output)
    elif table.num_rows:
        print_table(_for_people(in_chosen_units(table.slice(0, _MOST_PRINTED))))
        for number, reason in enumerate(_reasons(table), 1):
            click.echo(click.wrap_text(reason, initial_indent=f"{number:>2}. ", subsequent_indent="    ", width=100))
        if table.num_rows > _MOST_PRINTED:
            click.echo(
                f"The first {_MOST_PRINTED} of {table.num_rows:,}. --output or --format csv gives all.", err=True
            )


def _reasons(table: "pa.Table") -> list[str]:
    from unipoly_store.deciding.layout import telling_results

    return table["reason"].to_pylist()[:_MOST_PRINTED] if "reason" in telling_results(table) else []


def _for_people(table: "pa.Table") -> "pa.Table":
    """Leaves out what says nothing: a copolymer's line beside its shares, and columns that no option gave a meaning."""
    import pyarrow as pa

    from unipoly_store.deciding.layout import (
        OUT_OF_DOMAIN,
        in_words,
        percent,
        summary_of,
        telling_inputs,
        telling_results,
        unit_of,
    )

    summary, rows, inputs = summary_of(table), table.to_pylist(), telling_inputs(table)
    is_mix = bool(inputs) and all(name.endswith("%)") for name in inputs)
    shown = table.select(inputs + ["smiles"] * (not is_mix))
    if _reasons(table):
        shown = shown.add_column(0, "no.", [list(range(1, len(rows) + 1))])
    for name in summary["heads"]:
        cells = [in_words(row, name) + f", {OUT_OF_DOMAIN}" * (not row[f"predicted_{name}_in_domain"]) for row in rows]
        field = pa.field(f"predicted {name}", pa.string(), metadata={"unit": unit_of(table, f"predicted_{name}")})
        shown = shown.append_column(field, [cells])
    for name in telling_results(table):
        if name == "conditions" and len(table[name].unique()) == 1:
            click.echo(f"At {rows[0][name]}.", err=True)
        elif name == "probability":
            shown = shown.append_column(name, [[percent(row[name]) for row in rows]])
        elif name != "reason":
            shown = shown.append_column(table.field(name), table[name])
    return shown
