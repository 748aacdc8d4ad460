"""Tiles in rows and columns, as SVG or PNG."""

import io
import textwrap
from html import escape
from importlib.resources import files

from unipoly.chem.drawing import CELL, structure_png, structure_svg
from unipoly_store.pictures.tiles import FAINT, INK, Tile, drawable

_COLUMNS = 4
_LINE_HEIGHT, _LINE_LENGTH, _MOST_LINES = 17, 42, 10


class Grid:
    """Where each tile's structure and lines of text lie in a picture."""

    def __init__(self, tiles: list[Tile]) -> None:
        legends = [self._legend(tile) for tile in tiles]
        height = CELL[1] + _LINE_HEIGHT * (max(map(len, legends)) + 1)
        self.size = CELL[0] * min(len(tiles), _COLUMNS), height * -(-len(tiles) // _COLUMNS)
        self.structures: list[tuple[int, int, str]] = []
        self.labels: list[tuple[int, int, str, str]] = []  # The middle of the baseline, the text and its colour.
        for place, (tile, legend) in enumerate(zip(tiles, legends, strict=True)):
            left, top = place % _COLUMNS * CELL[0], place // _COLUMNS * height
            if drawable(tile.smiles):
                self.structures.append((left, top, tile.smiles))
            for number, (text, colour) in enumerate(legend, start=1):
                self.labels.append((left + CELL[0] // 2, top + CELL[1] + number * _LINE_HEIGHT, text, colour))

    @staticmethod
    def _legend(tile: Tile) -> list[tuple[str, str]]:
        title = textwrap.wrap(tile.title, _LINE_LENGTH, max_lines=2, placeholder="…")
        lines = [line if len(line) <= _LINE_LENGTH else f"{line[: _LINE_LENGTH - 1]}…" for line in tile.lines]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES} more"]
        return [(text, INK) for text in title] + [(text, FAINT) for text in lines]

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
