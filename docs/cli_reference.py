"""Print the command reference from the commands' own help. ``make docs`` saves it as ``docs/cli.md``."""

import click

from unipoly_store.cli.main import main

top = click.Context(main, info_name="unipoly-store", terminal_width=100, max_content_width=100)
print("# Commands\n")
print("Generated from `--help` by `make docs`. Results go to stdout, and progress and messages to stderr.")
print("A mistake gives one line and a non-zero exit status.\n")
print("For completion in bash, add this to `~/.bashrc`; for zsh, write `zsh_source` instead.\n")
print('```bash\neval "$(_UNIPOLY_STORE_COMPLETE=bash_source unipoly-store)"\n```')
for name in main.list_commands(top):
    command = main.get_command(top, name)
    print(f"\n## {name}\n\n```text\n{command.get_help(click.Context(command, info_name=name, parent=top))}\n```")
