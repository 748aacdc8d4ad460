"""Putting a row's units, monomers and shares together as one statement."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from unipoly.chem.polymer import MOST_UNITS, TOLERANCE
from unipoly.chem.polymerisation.reactions import Product, mole_shares
from unipoly.chem.statement import BAD_SHARES, Basis, Statement
from unipoly.errors import StructureError
from unipoly_store.reading.structures.monomers import Monomers

MIXTURE = "copolymer or blend"
UNCLEAR_BASIS = "unclear basis"


@dataclass(slots=True)
class Entry:
    """One unit or monomer of a row, and its share if the row gives one."""

    text: str
    is_monomer: bool = False
    share: float | None = None


def assemble(entries: Sequence[Entry], whole: float | None, basis: Basis | None, monomers: Monomers) -> Statement:
    """The statement of these entries, without a kind. Those with no share of it drop out unread."""
    given = math.fsum(entry.share or 0 for entry in entries)
    is_full = whole is not None and abs(given / whole - 1) < 1e-6
    missing = sum(entry.share is None for entry in entries)
    present = [entry for entry in entries if entry.share != 0] or list(entries)
    if len(present) > MOST_UNITS:
        raise StructureError(f"It has {len(present)} units, and a polymer may have {MOST_UNITS}.", "too many units")
    units, shares = [entry.text for entry in present], [entry.share for entry in present]
    if any(entry.is_monomer for entry in present):
        if is_full and missing and not _has_pairs(units, monomers):
            return assemble([entry for entry in present if entry.share], whole, basis, monomers)
        products = monomers.polymerise(units)
        if len(products) != len(units) or any(len(product.monomers) > 1 for product in products):
            return _step_growth(present, products, whole, basis, monomers)
        units = [product.unit for product in products]
    elif is_full and missing:
        return assemble([entry for entry in present if entry.share], whole, basis, monomers)
    if missing == len(entries):
        return Statement(tuple(units))
    if len(units) == 1:
        return _alone(units[0], shares[0], whole)
    return Statement(tuple(units), tuple(shares), whole, basis)


def _has_pairs(texts: list[str], monomers: Monomers) -> bool:
    try:
        return any(len(product.monomers) > 1 for product in monomers.polymerise(texts, noted=False))
    except StructureError:
        return False


def _alone(unit: str, share: float | None, whole: float | None) -> Statement:
    if share is None or (share > 0 and (whole is None or abs(share / whole - 1) <= TOLERANCE)):
        return Statement((unit,))
    if whole is not None and 0 <= share < whole:
        raise StructureError(
            f"Its one unit has a share of {share:g} in {whole:g}, and the rest is not named. Give the other units.",
            MIXTURE,
        )
    return Statement((unit,), (share,), whole)


def _step_growth(
    entries: list[Entry], products: list[Product], whole: float | None, basis: Basis | None, monomers: Monomers
) -> Statement:
    """Shares count within each side, so they may add up to the whole once or twice. One of a side may be left out."""
    units = tuple(product.unit for product in products)
    if len(units) == 1 or all(entry.share is None for entry in entries):
        return Statement(units)
    if basis is None:
        raise StructureError("It is unclear whether its shares are by moles or by mass.", UNCLEAR_BASIS)
    partners = [
        {other for each in products if at in each.monomers for other in each.monomers} - {at}
        for at in range(len(entries))
    ]
    amounts = []
    for at, entry in enumerate(entries):
        side = [other.share for other, theirs in zip(entries, partners, strict=True) if theirs == partners[at]]
        share = entry.share
        if share is None and whole is not None and side.count(None) == 1 < len(side):
            opposite = [entries[other].share for other in partners[at]]
            total = whole if None in opposite or basis == "wt" else math.fsum(filter(None, opposite))
            share = total - math.fsum(filter(None, side))
        amounts.append(math.nan if share is None else share if basis == "mol" else monomers.moles(entry.text, share))
    shares = mole_shares(products, amounts)
    given = math.fsum(entry.share or 0 for entry in entries) / (whole or 1)
    is_off = whole and all(entry.share for entry in entries) and min(abs(given - 1), abs(given / 2 - 1)) > TOLERANCE
    if is_off or any(amount < 0 for amount in amounts) or any(map(math.isnan, shares)):
        listed = ", ".join("none" if entry.share is None else f"{entry.share:g}" for entry in entries)
        raise StructureError(f"Its monomers' shares ({listed}) do not make a whole. Correct them.", BAD_SHARES)
    return Statement(units, tuple(shares), 1.0, "mol")
