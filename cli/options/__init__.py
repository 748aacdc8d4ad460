"""Options that several commands share."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from unipoly_store import PolymerStore

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    """Keep an option's value where ``open_store`` and ``emit`` find it, so that commands need not pass it on."""
    if value:
        context.meta[f"unipoly.{parameter.name}"] = value


def remembered(name: str) -> str | None:
    return click.get_current_context().meta.get(f"unipoly.{name}")


def open_store() -> "PolymerStore":
    """The store that ``--store`` names, before or after the command."""
    from unipoly_store import PolymerStore

    return PolymerStore(remembered("store"))


def remind_of_kelvin(where: str | None, properties: Sequence[str] | None = None) -> None:
    """``--celsius`` changes only what is shown. Say what each temperature without a unit is in °C."""
    if where and remembered("celsius"):
        from unipoly_store.views.where.kelvin import warn_of_bare_temperatures

        store = open_store()
        warn_of_bare_temperatures(store.read() if store.exists else None, where, properties or ())


def split_names(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> list[str] | None:
    """The callback of a repeatable option that also takes a comma-separated list. None where it is not given."""
    return [name.strip() for value in values for name in value.split(",") if name.strip()] or None


def split_pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """The callback of a repeatable ``KEY=VALUE`` option whose key, such as a header, may hold a ``=``."""
    return _pairs(parameter, [value.rpartition("=") for value in values])


def split_first(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """The same for an option whose value, such as a SMILES, may hold one."""
    return _pairs(parameter, [value.partition("=") for value in values])


def _pairs(parameter: click.Parameter, pairs: list[tuple[str, str, str]]) -> dict[str, str]:
    if not all(key.strip() and sign for key, sign, _ in pairs):
        raise click.BadParameter(f"Write it as {parameter.metavar}.")
    return {key.strip(): value.strip() for key, _, value in pairs}


def option_group(*options: Decorator) -> Decorator:
    """One decorator that adds all of these options, in this order."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


store_option = click.option(
    "--store",
    type=click.Path(),
    metavar="DIR",
    callback=_remember,
    expose_value=False,
    help="The store's folder.  [default: $UNIPOLY_STORE or ./polymers.lancedb]",
)
format_option = click.option(
    "--format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    callback=_remember,
    expose_value=False,
    help="How to print the result.  [default: table]",
)
celsius_option = click.option(
    "--celsius", is_flag=True, callback=_remember, expose_value=False, help="Show temperatures in °C instead of K."
)
device_option = click.option(
    "--device",
    default="auto",
    show_default=True,
    help="Where the model runs: cpu, cuda, cuda:N, mps, or the best available.",
)
workers_option = click.option(
    "--workers", type=click.IntRange(min=1), help="Processes for the RDKit work.  [default: one for each CPU]"
)
ray_option = click.option("--ray", metavar="ADDRESS", help="Compute on this Ray cluster.")
snapshot_option = click.option("--snapshot", metavar="NAME", help="Read this snapshot instead of the present state.")


conditions_option = click.option(
    "--conditions",
    default="auto",
    show_default=True,
    metavar="auto|none|NAMES",
    help="The conditions to learn from, such as temperature,mn. 'auto' takes those that vary.",
)
