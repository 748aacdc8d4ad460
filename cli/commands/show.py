"""``unipoly-store show``."""

import click

from unipoly_store.cli import options
from unipoly_store.cli.output.emit import emit, emit_or_save


@click.command()
@click.argument("polymer", required=False)
@click.option("--smiles", "--name", "named", help="The same as POLYMER.")
@click.option("--output", type=click.Path(), help="Write a picture (.png, .svg) or a page (.html).")
@options.celsius_option
@options.store_option
@options.format_option
def show(polymer: str | None, named: str | None, output: str | None) -> None:
    """Show one polymer's names, caption and values.

    POLYMER is a repeat unit, a copolymer in one line, a name, or an id: the store's, or a file's such as a PID.
    Fields that start with library_ are model-compiled, and are not measurements.

    \b
    Example:
      unipoly-store show polystyrene --celsius
    """
    if (wanted := polymer or named) is None:
        raise click.UsageError("Name a polymer by its SMILES, name or id.")
    found = options.open_store().show(wanted)
    if output:
        emit_or_save(found, output)
        return
    plain = ("components",) if found["kind"][0].as_py() == "homopolymer" else ()
    one_class = ("polymer_classes",) if len(found["polymer_classes"][0]) < 2 else ()
    emit(found, record=True, hide=("name", *plain, *one_class))
