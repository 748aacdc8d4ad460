"""Choosing the column that says most of a row's polymer: its repeat unit, or else its first monomer or share."""

from collections import Counter

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import shorten
from unipoly_store.reading.headers.parsing import parse_header
from unipoly_store.reading.headers.vocabulary import structure_rank
from unipoly_store.reading.options import Options, typed_option
from unipoly_store.reading.structures.parts import MONOMER, UNIT, named_monomers, read_part
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit, looks_like_smiles
from unipoly_store.schemas.conditions import find_condition


def header_rank(header: str, options: Options) -> int:
    """How surely a cell heads the structures, from 0 to 4."""
    return 4 if options.names_structure(header) else structure_rank(header) or int(_names_part(header, options))


def structure_column(headers: list[str], rows: list[list[str]], place: str, options: Options) -> int | None:
    """The column that the user named, or else the best header among the columns that hold repeat units."""
    roles = [options.column(header, at) for at, header in enumerate(headers)]
    for role in ("smiles", "smiles1", "monomer1"):
        if role in roles:
            return roles.index(role)
    free = [at for at, role in enumerate(roles) if role is None and not _is_second_molecule(headers[at])]
    units = Counter(at for cells in rows for at in free if at < len(cells) and looks_like_repeat_unit(cells[at]))
    candidates = sorted(units) or [at for at in free if structure_rank(headers[at])]
    if not candidates:
        is_list = not any(headers) and rows and looks_like_smiles(rows[0][0])
        return 0 if is_list else _first_part(headers, free, options)
    most = max(units.values(), default=0)
    candidates.sort(key=lambda at: (-structure_rank(headers[at]), -(2 * units[at] > most)))
    best = candidates[0]
    if headers[best] and any(headers[at] == headers[best] for at in candidates[1:]):
        raise UnipolyError(
            f"{place} has two columns {shorten(headers[best])}, as if tables stood side by side. "
            "Put one under the other, or rename one column."
        )
    rivals = [at for at in candidates[1:] if 2 * units[at] > units[best] and not _is_labelled(headers[at])]
    if rivals and not structure_rank(headers[best]):
        first, second = (headers[at] or str(at + 1) for at in (best, rivals[0]))
        raise UnipolyError(
            f"{place}: columns {shorten(first)} and {shorten(second)} both hold repeat units. "
            f"Choose one, as in --column {typed_option(first[:200], 'smiles')}, or make them the units of one polymer "
            "with =smiles1 and =smiles2."
        )
    return best


def _first_part(headers: list[str], free: list[int], options: Options) -> int | None:
    parts = [at for at in free if _names_part(headers[at], options)]
    holders = [at for at in parts if (part := read_part(headers[at])) and not part.is_share]
    names = [name for at in parts if (part := read_part(headers[at])) for name in part.names]
    return holders[0] if holders else parts[0] if len(names) > 1 else None


def _names_part(header: str, options: Options) -> bool:
    """Whether the header is that of a column of monomers, or of a known monomer's shares."""
    part = read_part(header)
    if part is None or not any(map(str.isalpha, header)):
        return False
    if not part.names:
        return not part.is_share and (part.holds == MONOMER or (part.holds == UNIT and part.label is not None))
    return any(map(options.monomer_key, part.names)) or (len(header) > 1 and named_monomers(part))


def _is_labelled(header: str) -> bool:
    return (part := read_part(header)) is not None and part.label is not None


def _is_second_molecule(header: str) -> bool:
    return (found := find_condition(parse_header(header).name)) is not None and found.type == "molecule"
