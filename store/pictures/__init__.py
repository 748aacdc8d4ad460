"""Tables of polymers as pictures and pages: each row's repeat unit above its name and values."""

from pathlib import Path

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.support.files import atomic_path
from unipoly_store.pictures.grid import Grid
from unipoly_store.pictures.page import structures_html, whole_page
from unipoly_store.pictures.tiles import tiles_of

__all__ = ["PICTURE_SUFFIXES", "save_picture", "structures_html"]

PICTURE_SUFFIXES = (".png", ".svg", ".html")
_MOST_DRAWN = {".png": 100, ".svg": 100, ".html": 2000}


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
        content = whole_page(table).encode()
    else:
        grid = Grid(tiles_of(table))
        content = grid.png() if suffix == ".png" else grid.svg()
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)
