"""The one-line form of a polymer of several units: ``block: *CC(*)c1ccccc1 70 mol% + *CC(*)C#N 30 mol%``.

It is read as people type it, and a plain list of units is its case with no shares. This works on the text alone.
"""

import re
from itertools import zip_longest
from typing import NamedTuple

from unipoly.chem.notations.fragments import net_charge, split_units
from unipoly.chem.statement import (
    ALTERNATING,
    BAD_SHARES,
    BLEND,
    BLOCK,
    GRADIENT,
    GRAFT,
    HOMOPOLYMER,
    KINDS,
    RANDOM,
    UNSUPPORTED,
    Basis,
    Statement,
)
from unipoly.errors import StructureError

NOTATION = "one-line form"
LIST_NOTATION = "list of units"

_KIND_WORDS = {kind: kind for kind in KINDS} | {
    **dict.fromkeys(("ran", "rand", "stat", "statistical"), RANDOM),
    **dict.fromkeys(("diblock", "triblock", "multiblock"), BLOCK),
    **{"alt": ALTERNATING, "grad": GRADIENT, "mixture": BLEND, "copolymer": "", "terpolymer": ""},
}
_LINK_WORDS = _KIND_WORDS | {"co": "", "r": RANDOM, "b": BLOCK, "g": GRAFT}
_KIND = re.compile(rf"({'|'.join(_KIND_WORDS)})(?: (?:co|ter)polymer)?(?: ?: ?| of | (?=\S*\*))", re.IGNORECASE)
_LINK = re.compile(rf" ?-({'|'.join(_LINK_WORDS)})- ?", re.IGNORECASE)
_WRAPPED = re.compile(r"poly ?(?:\((.*)\)|\[(.*)\])", re.IGNORECASE)

_PLUS = r"\+(?![^\[\]]{0,8}\])"  # Not the charge of an atom.
_BETWEEN_NAMES = re.compile(_PLUS)
# Commas and slashes are part of names, but never of a SMILES in these places. The last is the slash of "A/*B".
_BETWEEN_UNITS = re.compile(rf"{_PLUS}|[;&]|(?<!\d),|,(?!\d)| and | / |[/:](?=(?:\*|\[\*(?::\d)?\])[A-Za-z\[])")
_BEFORE_UNIT = re.compile(r" (?=[^ *]*\*)")

_NUMBER = r"-?(?:\d{1,20}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[-+]?\d{1,3})?"
_BASIS = r"(?:mol(?:ar|es?|/mol)?|w/w|wt(?:/wt)?|weight|mass)"
_MEASURE = rf"(?P<measure>(?: ?(?:by )?{_BASIS}[ .-]{{0,3}}%?| ?%(?: ?\(?(?:by )?{_BASIS}\.?\)?)?)?)"
_TRAILING = re.compile(
    rf"(?::? (?:= )?[(\[]?|\((?=[\d.,]+ ?[%mw]))(?P<number>{_NUMBER}){_MEASURE}[)\]]?$", re.IGNORECASE
)
_LEADING = re.compile(rf"(?P<number>{_NUMBER}){_MEASURE} (?:of )?", re.IGNORECASE)
_RATIO = re.compile(
    rf"[,;]? [(\[]?(?P<number>{_NUMBER}(?: ?[:/] ?{_NUMBER}){{1,30}}),?{_MEASURE}[)\]]?$", re.IGNORECASE
)


class _Share(NamedTuple):
    number: float
    measure: str  # What follows the number, such as "mol%".


def read_line(text: str) -> Statement | None:
    """The statement, or None if the text is not in this form. One share may be left out."""
    if text.count("*") < 4 and not re.search(r"[\s:+]", text):
        return None
    text = " ".join(text.split())
    named = _KIND.match(text)
    text = text[named.end() :] if named else text
    ratio = _RATIO.search(text)
    parts, links = _parts(text[: ratio.start()] if ratio else text)
    units, shares = zip(*map(_unit_and_share, parts), strict=True)
    if not any(shares):
        units = tuple(unit for part in _with_ions(units) for unit in split_units(part))
        shares = tuple(_share(each, ratio) for each in re.split("[:/]", ratio["number"])) if ratio else ()
    elif ratio:
        raise StructureError("It gives its shares twice. Keep the ratio, or the share beside each unit.", BAD_SHARES)
    is_list = len(units) > 1 and all("*" in unit for unit in units)
    if not (named or is_list or any(share and "%" in share.measure for share in shares)):
        return None
    kind = _one_kind([_KIND_WORDS[named[1].lower()]] if named else [], links)
    given = [share for share in shares if share]
    if named and len(units) == 1 and not given and kind not in (HOMOPOLYMER, ALTERNATING):
        raise StructureError(f"It says '{named[1]}', but has one unit. Join its units with +.", "bad kind")
    numbers = tuple(share.number if share else None for share in shares)
    whole = _whole(given, len(units))
    return Statement(units, numbers, whole, _basis(given), kind, NOTATION if given or named else LIST_NOTATION)


def write_line(statement: Statement) -> str:
    """A statement as it was made, in this form. A ratio is written as percentages."""
    given = [share for share in statement.shares if share is not None]
    scale = 100 / (statement.whole or sum(given) or 1)
    shares = ["" if share is None else f" {share * scale:.10g} {statement.basis or ''}%" for share in statement.shares]
    parts = [unit + share for unit, share in zip_longest(statement.units, shares, fillvalue="")]
    return (f"{statement.kind}: " if statement.kind else "") + " + ".join(parts)


def _parts(text: str) -> tuple[list[str], list[str]]:
    """The text of each unit with its share, and the kinds that links such as ``-b-`` name."""
    if text.count("*") < 4:
        return [part.strip() for part in _BETWEEN_NAMES.split(text)], []
    wrapped = _WRAPPED.fullmatch(text)
    linked = _LINK.split(wrapped[1] or wrapped[2] if wrapped else text)
    parts = [part.strip() for piece in linked[::2] for part in _BETWEEN_UNITS.split(piece) if part.strip()]
    if len(parts) == 1 and not _LEADING.match(text):
        parts = _BEFORE_UNIT.split(parts[0])
    return parts, [_LINK_WORDS[link.lower()] for link in linked[1::2]]


def _unit_and_share(part: str) -> tuple[str, _Share | None]:
    if found := _TRAILING.search(part):
        return part[: found.start()].strip(), _share(found["number"], found)
    if found := _LEADING.match(part):
        return part[found.end() :], _share(found["number"], found)
    return part, None


def _share(number: str, found: re.Match[str]) -> _Share:
    return _Share(float(number.replace(",", ".")), found["measure"].lower())


def _with_ions(parts: tuple[str, ...]) -> list[str]:
    """An ion that is listed like a unit joins the unit before it."""
    joined: list[str] = []
    for part in parts:
        if joined and "*" not in part and net_charge(part):
            joined[-1] += f".{part}"
        else:
            joined.append(part)
    return joined


def _one_kind(named: list[str], links: list[str]) -> str | None:
    """``-co-`` names no kind, but beside another link it makes that of a part differ from that of the whole."""
    kinds = set(filter(None, named + links))
    if len(kinds) > 1 or (any(links) and not all(links) and kinds != {RANDOM}):
        raise StructureError(
            "Its units are arranged in several ways, and a polymer has one kind. Name one.", UNSUPPORTED
        )
    return next(iter(kinds), None)


def _basis(shares: list[_Share]) -> Basis | None:
    by_mole = {"mol" in share.measure for share in shares if share.measure.strip(" %")}
    if len(by_mole) > 1:
        raise StructureError("Its shares mix mol% and wt%. Use one of them for all units.", BAD_SHARES)
    return None if not by_mole else "mol" if by_mole.pop() else "wt"


def _whole(shares: list[_Share], units: int) -> float | None:
    """Bare numbers are fractions if all are below one, and otherwise a ratio."""
    if not shares:
        return None
    if any("%" in share.measure for share in shares):
        return 100.0
    if all(share.number < 1 for share in shares):
        return 1.0
    return None if len(shares) == units else 100.0
