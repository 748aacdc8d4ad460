"""``--monomers``: the polymers that known reactions give from a list of monomers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa

from unipoly.chem.polymerisation.reactivity import reactivity, refusal
from unipoly.chem.polymerisation.shelf import shelf_products
from unipoly.errors import StructureError, UnipolyError
from unipoly.library.monomers import find_monomers
from unipoly_store.deciding.chunks import Chunk, made_chunks
from unipoly_store.learning.candidates import Candidate
from unipoly_store.reading.formats.frames import Data, origin_of
from unipoly_store.reading.formats.registry import read_sheets
from unipoly_store.reading.formats.sheet import Sheet
from unipoly_store.reading.structures.monomers import Monomers
from unipoly_store.storage.state import State

MOST_MONOMERS = 100_000
_SAMPLE = 30
_HEADER = re.compile(r"smiles|monomer|name|structure|compound|chemical|reagent|abbrev", re.IGNORECASE)


@dataclass(frozen=True)
class _Item:
    """One row of the list. ``cells`` are all but the one that is its ``text``."""

    number: int
    text: str
    cells: dict[str, str]


def shelf_chunks(state: State, shelf: Data | Sequence[str], monomers: Monomers) -> Iterator[Chunk]:
    """Each product, with its route and the rows of its monomers. A monomer that gives none has its reason."""
    if isinstance(shelf, list | tuple):
        items = [_Item(number, text.strip(), {}) for number, text in enumerate(shelf, 1)]
    else:
        sheets = read_sheets(origin_of(shelf), monomers.options.encoding)  # type: ignore[arg-type]
        items = [item for sheet in sheets for item in _items(sheet, monomers)]
    if not items:
        raise UnipolyError("--monomers found no monomer. Give a column of their names or SMILES, such as C=Cc1ccccc1.")
    headers = ["", *dict.fromkeys(f"_{header}" for item in items for header in item.cells)]
    names = [f"monomer_{place}{header}" for header in headers for place in (1, 2)]
    schema = pa.schema((name, pa.string()) for name in ("route", *names))
    return made_chunks(state, _made(items, monomers), schema)


def _made(items: Sequence[_Item], monomers: Monomers) -> Iterator[tuple[str | Candidate, dict[str, str]]]:
    def failed(item: _Item, error: StructureError) -> tuple[Candidate, dict[str, str]]:
        return Candidate(item.text, source_row=item.number, reason=str(error)), {}

    usable, smiles = [], []
    for item in items:
        try:
            chosen = monomers.own_unit(item.text) if monomers.options.monomer_key(item.text) else None
            reactivity(found := chosen or monomers.read(item.text).smiles)
        except StructureError as error:
            yield failed(item, error)
        else:
            usable.append(item)
            smiles.append(found)
    idle = set(range(len(usable)))
    for product in shelf_products(smiles):
        idle -= set(product.monomers)
        cells = {"route": product.route}
        for place, item in enumerate((usable[at] for at in product.monomers), 1):
            cells[f"monomer_{place}"] = item.text
            cells |= {f"monomer_{place}_{header}": cell for header, cell in item.cells.items() if cell}
        yield product.unit, cells
    yield from (failed(usable[at], refusal(smiles[at])) for at in sorted(idle))


def _items(sheet: Sheet, monomers: Monomers) -> list[_Item]:
    """A row's monomer is in the column that has the most structures, or where that is empty, in the next best."""
    rows = list(islice((row for row in sheet.records() if any(row[1])), MOST_MONOMERS + 2))
    if len(rows) > MOST_MONOMERS + 1:
        raise UnipolyError(f"A list of monomers may have {MOST_MONOMERS:,} rows. Give a shorter one.")
    if sheet.separator:  # In a plain list, 1,4-butanediol has no quotes.
        joined = ((number, cells, sheet.separator.join(cells).strip(sheet.separator)) for number, cells in rows)
        rows = [(number, [line] if find_monomers(line) else cells) for number, cells, line in joined]
    headers = sheet.headers or []
    first = next((at for at, (_, cells) in enumerate(rows[:_SAMPLE]) if any(map(monomers.is_known, cells))), 0)
    if not headers and first and (len(rows[first - 1][1]) > 1 or _HEADER.search(rows[first - 1][1][0])):
        first = next((at + 1 for at in range(first) if any(map(_HEADER.fullmatch, rows[at][1]))), first)
        headers, rows = rows[first - 1][1], rows[first:]
    width = max((len(cells) for _, cells in rows), default=0)
    headers = [(headers[at] if at < len(headers) else "") or f"column_{at + 1}" for at in range(width)]
    rows = [(number, [*cells, *[""] * (width - len(cells))]) for number, cells in rows]

    def merit(at: int) -> tuple[bool, bool, int]:
        known = [cells[at] for _, cells in rows[:_SAMPLE] if monomers.is_known(cells[at])]
        spelled = sum(not find_monomers(cell) for cell in known)
        is_chosen = (monomers.options.column(headers[at], at) or "").startswith(("smiles", "monomer"))
        return is_chosen, 2 * spelled > len(known) and "smiles" in headers[at].lower(), len(known) + spelled

    columns = sorted((at for at in range(width) if any(merit(at))), key=merit, reverse=True)
    return [
        _Item(
            number,
            next((cells[at] for at in columns if cells[at]), ""),
            {headers[at]: cells[at] for at in range(width) if at != columns[0]},
        )
        for number, cells in (rows if columns else [])
    ]
