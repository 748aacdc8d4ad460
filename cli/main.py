"""The ``unipoly-store`` entry point: it finds the commands, and turns mistakes into one line."""

import errno
import importlib
import logging
import os
import pkgutil
from collections.abc import Sequence
from typing import Any

import click

from unipoly.errors import UnipolyError
from unipoly.support.extras import naming_what_to_install
from unipoly_store.cli import commands
from unipoly_store.cli.options import store_option
from unipoly_store.cli.output.progress import MessageHandler
from unipoly_store.cli.output.streams import prepare_streams, restart_in_utf8_if_needed


class _Commands(click.Group):
    """Loads ``commands/NAME.py`` when that command is asked for."""

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        if args is None:
            restart_in_utf8_if_needed()
        prepare_streams()  # Before the arguments are read, which is when --help prints.
        return super().main(args, *more, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(importlib.import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with naming_what_to_install():
                return super().invoke(ctx)
        except UnipolyError as error:
            raise click.ClickException(str(error)) from error
        except click.UsageError as error:
            path = (error.ctx or ctx).command_path
            raise click.UsageError(f"{error.format_message()} See '{path} --help'.") from error
        except MemoryError as error:
            raise click.ClickException(
                "Memory ran out. Nothing stored was lost: allow more, and run it again."
            ) from error
        except UnicodeError as error:
            raise click.ClickException(f"Some text is in another encoding ({error}). Give it as UTF-8.") from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # Click ends quietly when the reader of a pipe has left.
                raise
            raise click.ClickException(_explain(error)) from error


def _explain(error: OSError) -> str:
    if os.strerror(errno.ENOSPC) in str(error):  # Lance and shutil give no error number.
        return "The disk is full. Nothing stored was lost: free some space, and run the same command again."
    return f"{str(error).splitlines()[0]}. Check the path and its permissions."


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="unipoly-store")
@store_option
def main() -> None:
    """An embedding database and feature store for polymers.

    \b
    Example:
      unipoly-store ingest polyinfo.csv
      unipoly-store search --smiles '*CC(*)c1ccccc1'
    """
    for package in ("unipoly", "unipoly_store"):
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.handlers = [MessageHandler()]
