"""Tiles as HTML, which fits a screen of any width."""

from html import escape

import pyarrow as pa

from unipoly.chem.drawing import CELL, structure_svg
from unipoly_store.pictures.tiles import FAINT, INK, drawable, tiles_of

_MOST_IN_NOTEBOOK = 48
_SHRINKING = '<svg style="display:block;margin:auto;max-width:100%;height:auto"'
_MEASUREMENTS = '<p style="margin:8px 0 0"><b>Measurements</b></p><ul style="margin:0;padding-left:18px">{}</ul>'
_PAGE = (
    '<!doctype html><html lang="en"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
    "<title>Polymers</title>{}</html>"
)


def whole_page(table: pa.Table) -> str:
    """Every row, as a page that makes no request."""
    return _PAGE.format(structures_html(table, table.num_rows))


def structures_html(table: pa.Table, most: int = _MOST_IN_NOTEBOOK) -> str:
    """The first ``most`` rows of a table with a ``smiles`` column as an HTML fragment, as for a notebook."""
    tiles = []
    for tile in tiles_of(table.slice(0, most)):
        lines = "".join(f"<div>{escape(line)}</div>" for line in tile.lines)
        caption = f'<p style="margin:6px 0 0">{escape(tile.caption)}</p>' if tile.caption else ""
        values = "".join(f"<li>{escape(line)}</li>" for line in tile.measurements)
        picture = structure_svg(tile.smiles).replace("<svg", _SHRINKING, 1) if drawable(tile.smiles) else ""
        tiles.append(
            f'<div style="flex:1 1 {CELL[0]}px;min-width:0;max-width:{720 if values else 440}px;padding:10px;'
            f'border:1px solid #dde2e8;border-radius:6px;background:#fff">{picture}'
            f'<div style="color:{INK};font-weight:600">{escape(tile.title)}</div>{lines}{caption}'
            f'<div style="margin-top:4px;font:11px monospace">{escape(tile.smiles)}</div>'
            f"{values and _MEASUREMENTS.format(values)}</div>"
        )
    more = f"<p>The first {most:,} of {table.num_rows:,} rows.</p>" if table.num_rows > most else ""
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap;gap:10px;color:{FAINT};'
        f'font:13px/1.4 Arial,sans-serif;overflow-wrap:anywhere">{"".join(tiles)}</div>{more}'
    )
