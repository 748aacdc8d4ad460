"""Headers that take several rows: group names above the column names, and units or conditions below them."""

import re
from itertools import zip_longest

from unipoly_store.reading.cells.conditions import split_conditions
from unipoly_store.reading.cells.text import is_missing, plain_signs, squash, tidy
from unipoly_store.reading.cells.units import conversion, is_unit
from unipoly_store.reading.headers.parsing import computed_word, parse_header
from unipoly_store.reading.headers.vocabulary import usual_role
from unipoly_store.reading.structures.parts import named_monomers, read_part
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit, looks_like_smiles
from unipoly_store.schemas.properties import BUILTIN

STARTS_NUMBER = re.compile(r"[-+−<>~]? ?[.,]?\d")


def join_heading(rows: list[list[str]], at: int, structure: int) -> tuple[list[str], list[list[str]], int]:
    """One header for each column, the rows that they come from, and the index of the row after those.

    ``rows[at]`` is the row that names the structure column.
    """
    headers, heading, end = [tidy(cell) for cell in rows[at]], [rows[at]], at + 1
    if at and any(rows[at - 1][1:]):
        heading.append(rows[at - 1])
        headers = [_with_group(group, own) for group, own in _pairs(rows[at - 1], headers)][: len(headers)]
    while end < len(rows) and _continues_header(rows[end], headers, structure):
        details = ["" if is_missing(cell) or squash(cell) in ("unit", "units") else cell for cell in rows[end]]
        details[structure : structure + 1] = [""]
        headers = [_with_detail(own, detail) for own, detail in _pairs(headers, details)]
        heading.append(rows[end])
        end += 1
    return headers, heading, end


def unit_share(cells: list[str], structure: int) -> float:
    """The share of a row's filled cells that are units, and 0 if any is a number."""
    others = [_unbracketed(cell) for at, cell in enumerate(cells) if at != structure and not is_missing(cell)]
    units = [is_unit(cell) and cell not in ("1", "PA", "PM") for cell in others]
    if any(STARTS_NUMBER.match(cell) and not unit for cell, unit in zip(others, units, strict=True)):
        return 0.0
    return sum(units) / max(len(units), 1)


def _pairs(upper: list[str], lower: list[str]) -> list[tuple[str, str]]:
    """Each cell with the one below it. An upper cell also covers the filled lower cells to its right."""
    pairs: list[tuple[str, str]] = []
    for group, detail in zip_longest(upper, lower, fillvalue=""):
        spans = detail and pairs and pairs[-1][1] and not is_unit(_unbracketed(pairs[-1][0]))
        pairs.append((tidy(group) or (pairs[-1][0] if spans else ""), tidy(detail)))
    return pairs


def _with_group(group: str, own: str) -> str:
    """A column's name, with what the cell above it adds. That cell may be a mere title, so it adds little."""
    if not group or group == own:
        return own
    shares, part = read_part(group), read_part(own)
    is_part = part is not None and (part.label is not None or named_monomers(part))
    if shares and shares.is_sure and shares.basis and not shares.names and part and is_part:
        return own if part.basis or part.holds else f"{own} ({shares.basis}{'%' if shares.whole else ' fraction'})"
    if not own or _is_detail(own):
        return f"{group} ({_unbracketed(own)})" if own else group
    if (word := computed_word(group)) and not computed_word(own):
        own = f"{word} {own}"
    header = parse_header(own)
    if header.unit is not None:
        return own
    if is_unit(_unbracketed(group)) and not STARTS_NUMBER.match(group):
        return f"{own} ({_unbracketed(group)})"
    unit = parse_header(group).unit
    fits = unit and header.name in BUILTIN and conversion(unit, BUILTIN[header.name].unit or "")
    return f"{own} ({unit})" if fits else own


def _with_detail(own: str, detail: str) -> str:
    """A column's name, with what the cell below it adds."""
    if (
        not own
        or not detail
        or own == detail
        or own.endswith((f"({_unbracketed(detail)})", f"[{_unbracketed(detail)}]"))
    ):
        return own or detail
    if not _is_detail(detail) and (parse_header(detail).name in BUILTIN or usual_role(detail)):
        return _with_group(own, detail)
    return f"{own} ({_unbracketed(detail)})"


def _unbracketed(cell: str) -> str:
    text = tidy(cell)
    return text[1:-1].strip() if text[:1] + text[-1:] in ("()", "[]", "（）") else text


def _is_detail(header: str) -> bool:
    """Whether a header says nothing without its group: it is a unit, or a condition such as "onset"."""
    text = plain_signs(_unbracketed(header))
    is_name = text.lower() in ("mn", "cp", "cv", "n", "f", "s", "h", "m", "g", "min") or re.fullmatch(
        r"[cCfFM]\d", text
    )
    return (is_unit(text) and not is_name) or not split_conditions(text)[1]


def _continues_header(cells: list[str], headers: list[str], structure: int) -> bool:
    own = cells[structure] if structure < len(cells) else ""
    has_numbers = any(STARTS_NUMBER.match(cell) and not _is_detail(cell) for cell in cells)
    if has_numbers or looks_like_smiles(own) or "*" in own or looks_like_repeat_unit(own):
        return False
    if unit_share(cells, structure) > 0:
        return True
    below = [cell for cell in cells[1:] if not is_missing(cell)]
    unlabelled = is_missing(own) or own == headers[structure]
    return unlabelled and any(_is_detail(cell) or parse_header(cell).name in BUILTIN for cell in below)
