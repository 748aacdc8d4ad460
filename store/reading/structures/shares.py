"""The shares in a cell: one number, or a list such as "75/25", "3:1" or "[0.7, 0.3]"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from unipoly.chem.statement import BAD_SHARES, Basis
from unipoly.errors import StructureError
from unipoly_store.reading.cells.numbers import PLAIN_NUMBER, CellError, parse_cell
from unipoly_store.reading.cells.text import is_missing, plain_signs, shorten

VOLUME = "vol"
_BASES = {"mol": r"mol(?:ar|es?)?(?:/mol)?", "wt": r"w/w|wt(?:/wt)?|weight|mass|w(?= ?%)", VOLUME: r"v/v|vol(?:ume)?"}
BASIS_WORD = re.compile(
    rf"(?<![^\W\d_])(?:{'|'.join(f'(?P<{basis}>{words})' for basis, words in _BASES.items())})"
    r"(?:\.|(?![^\W\d_])|(?=pct|perc|frac|ratio))",
    re.IGNORECASE,
)
_FILLERS = re.compile(r"%|\b(by|fraction|ratio|percent)\b|[()\[\]{}']", re.IGNORECASE)
_TIME = re.compile(r"(\d{4}-\d\d-\d\d[ T])?\d+:\d\d:00|0\d:\d\d|\d{4}-\d\d-\d\d.*")
_WORDS = {"neat": 100.0, "pure": 100.0}
_REST = re.compile(r"rest|balance|bal\.?|remainder", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Shares:
    """``percent`` and ``basis`` are what the cell itself says."""

    numbers: tuple[float, ...] = ()
    percent: bool = False
    basis: Basis | None = None


def stated_basis(text: str) -> str | None:
    """The one basis that a text names: "mol", "wt" or ``VOLUME``."""
    found = {match.lastgroup for match in BASIS_WORD.finditer(text)}
    return found.pop() if len(found) == 1 else None


@lru_cache(maxsize=65_536)
def read_shares(cell: str, listed: bool = False) -> Shares:
    """The number in a cell, or with ``listed`` its numbers. Raises ``StructureError`` if it holds anything else."""
    if PLAIN_NUMBER.fullmatch(cell):
        return Shares((float(cell),))
    if is_missing(cell) or _REST.fullmatch(cell):
        return Shares()
    if cell.lower() in _WORDS:
        return Shares((_WORDS[cell.lower()],), percent=True)
    text = plain_signs(cell[:400])
    basis = stated_basis(text)
    if basis == VOLUME or (basis is None and BASIS_WORD.search(text)):
        raise StructureError(f"Its share {shorten(cell)} is not by moles or by mass alone. Convert it.", BAD_SHARES)
    if _TIME.fullmatch(text):
        raise StructureError(
            f"Its share {shorten(cell)} is a time or date, which a spreadsheet may have made of a ratio. "
            "Format the column as text, and type it again.",
            BAD_SHARES,
        )
    numbers = _FILLERS.sub(" ", BASIS_WORD.sub(" ", text)).strip(" ,")
    found = tuple(_number(part, cell) for part in (_split(numbers) if listed else [numbers]))
    return Shares(found, "%" in text, "mol" if basis == "mol" else "wt" if basis else None)


def _split(text: str) -> list[str]:
    """A comma is decimal where another mark parts the numbers, and between two numbers that do not make 100."""
    for gap in (r"[/:;|]", r", ", r"(?<=\d) ?-(?=[ \d])", r"(?<=\d) +(?=\d)"):
        if len(parts := re.split(gap, text)) > 1 and "±" not in text:
            return parts
    pair = re.fullmatch(r"(\d+),(\d+)", text)
    return [text] if pair and (pair[1] == "0" or int(pair[1]) + int(pair[2]) != 100) else text.split(",")


def _number(text: str, cell: str) -> float:
    try:
        figure = parse_cell(text.strip())
    except CellError:
        figure = None
    if figure is None or figure.unit is not None or figure.qualifier not in (None, "~"):
        raise StructureError(
            f"Its share {shorten(cell)} is not a number, or one for each unit. Correct it.", BAD_SHARES
        )
    return figure.value
