"""Tables of polymers as pictures and pages: each row's repeat unit above its name and values."""

import io
import textwrap
from functools import lru_cache
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from unipoly.chem.drawing import CELL, structure_png, structure_svg
from unipoly.errors import StructureError, UnipolyError
from unipoly.library.polymers import known_polymer
from unipoly.records import has_several_units
from unipoly.support.files import atomic_path

PICTURE_SUFFIXES = (".png", ".svg", ".html")
_MOST_DRAWN = {".png": 100, ".svg": 100, ".html": 2000}
_MOST_IN_NOTEBOOK = 48
_COLUMNS = 4
_LINE_HEIGHT, _LINE_LENGTH, _MOST_LINES = 17, 42, 10
_NOT_LISTED = {"rank", "polymer_id", "smiles", "name", "spellings", "has_geometry", "caption", "caption_source"}
_FROM_LIBRARY = "name: model-compiled library"
_INK, _FAINT = "#1c2530", "#5d6875"


class _Tile(NamedTuple):
    smiles: str
    title: str
    lines: list[str]
    caption: str


def _text(value: Any, unit: str | None = None) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    text = f"{value:.4g} {unit or ''}" if isinstance(value, float) else str(value)
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())


def _lines(field: pa.Field, row: dict[str, Any]) -> list[str]:
    """A cell as lines of text. Of nested records, medians and predictions are listed; vectors are left out."""
    value = row[field.name]
    is_repeated = field.name == "polymer_classes" and "polymer_class" in row
    if field.name in _NOT_LISTED or field.name.startswith("library_") or is_repeated:
        return []
    if value is None or value == [] or pa.types.is_fixed_size_list(field.type):
        return []
    if isinstance(value, list) and isinstance(value[0], dict):
        if field.name == "properties":
            return [line for one in value for line in _median_lines(one)]
        predictions = value if field.name == "predictions" else []
        return [f"predicted {one['property']}: {_text(one['value'], one['unit'])}" for one in predictions]
    unit = (field.metadata or {}).get(b"unit", b"").decode()
    return [f"{field.name}: {_text(value, unit)}"]


def _median_lines(stats: dict[str, Any]) -> list[str]:
    line = f"{stats['property']}: {_text(stats['median'], stats['unit'])} (n = {stats['n']})"
    return [line, f"varies with {_text(stats['varies_with'])}"] if stats["varies_with"] else [line]


def _tiles(table: pa.Table) -> list[_Tile]:
    tiles = []
    for row in table.to_pylist():
        known = None if row.get("name") else known_polymer(str(row["smiles"]))
        title = _text(
            known.name if known else row.get("name") or row.get("polymer_id") or row["smiles"] or "no structure"
        )
        lines = [_FROM_LIBRARY] if known else []
        lines += [line for field in table.schema for line in _lines(field, row)]
        rank = f"{row['rank']}. " if row.get("rank") else ""
        tiles.append(_Tile(row["smiles"] or "", rank + title, lines, row.get("caption") or ""))
    return tiles


@lru_cache(maxsize=4096)
def _drawable(smiles: str) -> bool:
    from unipoly.chem.notations.registry import read_polymer
    from unipoly.chem.parsing import parse_unit

    try:
        read_polymer(smiles) if has_several_units(smiles) else parse_unit(smiles)
    except StructureError:
        return False
    return True


def structures_html(table: pa.Table, most: int = _MOST_IN_NOTEBOOK) -> str:
    """The first ``most`` rows of a table with a ``smiles`` column as an HTML fragment, as for a notebook."""
    tiles = []
    for tile in _tiles(table.slice(0, most)):
        lines = "".join(f"<div>{escape(line)}</div>" for line in tile.lines)
        caption = f'<p style="margin:6px 0 0">{escape(tile.caption)}</p>' if tile.caption else ""
        tiles.append(
            f'<div style="width:{CELL[0]}px;padding:10px;border:1px solid #dde2e8;border-radius:6px;background:#fff">'
            f"{structure_svg(tile.smiles) if _drawable(tile.smiles) else ''}"
            f'<div style="color:{_INK};font-weight:600">{escape(tile.title)}</div>{lines}{caption}'
            f'<div style="margin-top:4px;font:11px monospace">{escape(tile.smiles)}</div></div>'
        )
    more = f"<p>The first {most:,} of {table.num_rows:,} rows.</p>" if table.num_rows > most else ""
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap;gap:10px;color:{_FAINT};'
        f'font:13px/1.4 Arial,sans-serif;overflow-wrap:anywhere">{"".join(tiles)}</div>{more}'
    )


class _Grid:
    """Where each tile's structure and lines of text lie in a picture."""

    def __init__(self, tiles: list[_Tile]) -> None:
        legends = [self._legend(tile) for tile in tiles]
        height = CELL[1] + _LINE_HEIGHT * (max(map(len, legends)) + 1)
        self.size = CELL[0] * min(len(tiles), _COLUMNS), height * -(-len(tiles) // _COLUMNS)
        self.structures: list[tuple[int, int, str]] = []
        self.labels: list[tuple[int, int, str, str]] = []  # The middle of the baseline, the text and its colour.
        for place, (tile, legend) in enumerate(zip(tiles, legends, strict=True)):
            left, top = place % _COLUMNS * CELL[0], place // _COLUMNS * height
            if _drawable(tile.smiles):
                self.structures.append((left, top, tile.smiles))
            for number, (text, colour) in enumerate(legend, start=1):
                self.labels.append((left + CELL[0] // 2, top + CELL[1] + number * _LINE_HEIGHT, text, colour))

    @staticmethod
    def _legend(tile: _Tile) -> list[tuple[str, str]]:
        title = textwrap.wrap(tile.title, _LINE_LENGTH, max_lines=2, placeholder="…")
        lines = [line if len(line) <= _LINE_LENGTH else f"{line[: _LINE_LENGTH - 1]}…" for line in tile.lines]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES} more"]
        return [(text, _INK) for text in title] + [(text, _FAINT) for text in lines]

    def svg(self) -> bytes:
        parts = [f'<g transform="translate({x} {y})">{structure_svg(smiles)}</g>' for x, y, smiles in self.structures]
        parts += [
            f'<text x="{x}" y="{y}" fill="{colour}" text-anchor="middle" font-size="13">{escape(text)}</text>'
            for x, y, text, colour in self.labels
        ]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.size[0]}" height="{self.size[1]}" '
            f'font-family="Arial,Helvetica,sans-serif">'
            f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>'
        ).encode()

    def png(self, scale: int = 2) -> bytes:
        """RDKit's own legends would drop signs such as ° and α, and read tags in names, so Pillow writes these."""
        from PIL import Image, ImageDraw, ImageFont

        image = Image.new("RGB", (self.size[0] * scale, self.size[1] * scale), "white")
        for x, y, smiles in self.structures:
            image.paste(Image.open(io.BytesIO(structure_png(smiles, scale))), (x * scale, y * scale))
        font = ImageFont.truetype(str(files("rdkit") / "Chem" / "Draw" / "FreeSans.ttf"), 13 * scale)
        for x, y, text, colour in self.labels:
            ImageDraw.Draw(image).text((x * scale, y * scale), text, colour, font, anchor="ms")
        image.save(buffer := io.BytesIO(), "PNG")
        return buffer.getvalue()


def save_picture(table: pa.Table, path: str | Path) -> None:
    """Draw the rows of a table with a ``smiles`` column into a .png, .svg or .html file."""
    suffix = Path(path).suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise UnipolyError(f"Cannot draw into '{Path(path).name}'. End the name in .png, .svg or .html.")
    if "smiles" not in table.column_names or not table.num_rows:
        raise UnipolyError("There is nothing to draw. A picture needs at least one row, and a smiles column.")
    if table.num_rows > _MOST_DRAWN[suffix]:
        raise UnipolyError(
            f"{table.num_rows:,} rows are too many for one {suffix} file. Ask for at most {_MOST_DRAWN[suffix]:,}."
        )
    if suffix == ".html":
        tiles = structures_html(table, table.num_rows)
        content = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Polymers</title>{tiles}</html>'.encode()
    else:
        grid = _Grid(_tiles(table))
        content = grid.png() if suffix == ".png" else grid.svg()
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)
