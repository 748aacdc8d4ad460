"""``python -m unipoly_store.cli``."""

from unipoly_store.cli.main import main

main(prog_name="unipoly-store")
