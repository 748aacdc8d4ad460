"""Drawing search results in Jupyter, while they stay plain Arrow tables."""

import sys

import pyarrow as pa


def draw_hits_in_notebook() -> None:
    """Where IPython is running, teach it to show a table of hits as structures. Other tables show as before."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        shell.display_formatter.formatters["text/html"].for_type(pa.Table, _hits_html)


def _hits_html(table: pa.Table) -> str | None:
    from unipoly_store.pictures import structures_html

    columns = set(table.column_names)
    return structures_html(table) if {"rank", "smiles"} <= columns and columns & {"similarity", "match"} else None
