"""``--mix``: every composition of some monomers, on an even grid."""

import logging
import math
import re
from collections.abc import Iterator, Sequence

import pyarrow as pa

from unipoly.chem.notations.line import write_line
from unipoly.chem.polymer import MOST_UNITS
from unipoly.chem.polymerisation.reactions import Product, mole_shares
from unipoly.chem.statement import KINDS, Basis, Statement
from unipoly.deciding.compositions import grid, grid_size
from unipoly.errors import UnipolyError
from unipoly_store.deciding.chunks import Chunk, made_chunks
from unipoly_store.reading.structures.monomers import Monomers
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)

MOST_COMPOSITIONS = 100_000
_USUAL_COMPOSITIONS = 300
_USUAL_STEPS = (1, 2, 5, 10, 20, 25, 50, 100)
_FINEST_STEP = 0.1  # A polymer's identity holds its shares no closer.
_MOST_COMMAS = 8  # In one name.
_KIND = re.compile(rf"\s*({'|'.join(KINDS[1:])})\s*:", re.IGNORECASE)


def mix_chunks(
    state: State, mix: str | Sequence[str], step: float | None, basis: Basis, monomers: Monomers
) -> tuple[Iterator[Chunk], int]:
    """The compositions and their number. Step-growth monomers share 100% within each of their two sides."""
    named = _KIND.match(mix) if isinstance(mix, str) else None
    texts = _split(mix[named.end() if named else 0 :], monomers) if isinstance(mix, str) else list(mix)
    if not 2 <= len(texts) <= MOST_UNITS:
        raise UnipolyError(f"--mix takes 2 to {MOST_UNITS} monomers or repeat units, as in 'styrene, butyl acrylate'.")
    if len({monomers.read(text).smiles for text in texts}) < len(texts):
        raise UnipolyError("--mix names a monomer twice. Give each one once.")
    products = monomers.polymerise(texts)
    paired = all(len(product.monomers) == 2 for product in products)
    sides = _sides(products) if paired else []
    if paired:
        labels = [texts[place] for side in sides for place in side]
    else:
        labels = [" + ".join(texts[place] for place in product.monomers) for product in products]
    sizes = [len(side) for side in sides] or [len(products)]
    steps = _steps(sizes, step)
    schema = pa.schema((f"{label} ({basis}%)", pa.float64()) for label in labels)
    units, kind = tuple(product.unit for product in products), named[1].lower() if named else None

    def stated(shares: tuple[float, ...]) -> Statement:
        if not paired:
            return Statement(units, shares, 100.0, basis, kind)
        given = iter(shares)
        amounts: dict[int, float] = {}
        for side in sides:
            moles = [next(given) * (1.0 if basis == "mol" else monomers.moles(texts[place], 1.0)) for place in side]
            amounts |= {place: each / sum(moles) for place, each in zip(side, moles, strict=True)}
        return Statement(units, tuple(mole_shares(products, [amounts[at] for at in sorted(amounts)])), 1.0, "mol", kind)

    logger.info("Mixing %s in steps of %g %s%%.", _taken(texts, products), 100 / steps, basis)
    made = ((write_line(stated(shares)), dict(zip(schema.names, shares, strict=True))) for shares in grid(sizes, steps))
    return made_chunks(state, made, schema), grid_size(sizes, steps)


def _split(text: str, monomers: Monomers) -> list[str]:
    """A comma parts two monomers, unless it belongs to a known name such as 1,3-butadiene."""
    names = []
    for part in re.split(r";|\s\+\s|\sand\s|,\s+(?!\d+['′]*[,-])", text):
        pieces = part.split(",")
        while pieces:
            runs = range(min(len(pieces), _MOST_COMMAS), 0, -1)
            length = next((count for count in runs if monomers.is_known(",".join(pieces[:count]).strip())), None)
            length = length or next((at for at in range(1, len(pieces)) if len(pieces[at - 1].strip()) > 3), None)
            names.append(",".join(pieces[:length]).strip())
            pieces = pieces[length:] if length else []
    return [name for name in names if name]


def _sides(products: Sequence[Product]) -> list[list[int]]:
    first = products[0].monomers[0]
    partners = {place for product in products if first in product.monomers for place in product.monomers} - {first}
    return [sorted({place for product in products for place in product.monomers} - partners), sorted(partners)]


def _steps(sizes: Sequence[int], step: float | None) -> int:
    """Into how many steps 100% is cut. With no ``step``, the finest that gives a few hundred compositions."""
    if step is None:
        return 100 // next(each for each in _USUAL_STEPS if grid_size(sizes, 100 // each) <= _USUAL_COMPOSITIONS)
    if not _FINEST_STEP <= step <= 100 or not math.isclose(100 / step, round(100 / step), rel_tol=1e-3):
        raise UnipolyError(f"--step {step:g} must divide 100 and be at least {_FINEST_STEP}. Give 1, 2, 5, 10 or 20.")
    if (count := grid_size(sizes, round(100 / step))) > MOST_COMPOSITIONS:
        raise UnipolyError(
            f"--step {step:g} gives {count:,} compositions, and a sweep may have {MOST_COMPOSITIONS:,}. "
            "Give a larger step, or fewer monomers."
        )
    return round(100 / step)


def _taken(texts: Sequence[str], products: Sequence[Product]) -> str:
    made = ((" + ".join(texts[place] for place in product.monomers), product.unit) for product in products)
    return ", ".join(unit if typed == unit else f"{typed} as {unit}" for typed, unit in made)
