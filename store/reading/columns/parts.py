"""Finding the columns that give a polymer's units or monomers, and putting each in its slot."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from unipoly.errors import StructureError
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.options import PART_ROLE
from unipoly_store.reading.structures.comparison import same_polymer
from unipoly_store.reading.structures.monomers import Monomers
from unipoly_store.reading.structures.parts import LENGTH, MONOMER, NAME, UNIT, Part, named_monomers, read_part
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit
from unipoly_store.reading.structures.shares import read_shares
from unipoly_store.reading.tables.layout import Table
from unipoly_store.schemas.properties import BUILTIN

CHOSEN = "chosen"
_OPEN_ROLES = ("measured", "metadata", "synthesis", "composition", "type", "alias")
_PROBES = 12


@dataclass(frozen=True)
class SlotColumn:
    """A column that may say what is in a slot."""

    column: Column
    holds: str


@dataclass
class Slots:
    """For each part of the polymer, by its key, the columns that may name it, the best first.

    A key is "1", "2" and so on, or "diamine 1". ``whole`` is a column of repeat units beside those of all their parts.
    ``from_zero`` holds the labels in use where the headers count from 0.
    """

    sources: dict[str, list[SlotColumn]] = field(default_factory=dict)
    whole: Column | None = None
    from_zero: frozenset[int] = frozenset()
    comonomer_shift: int = 1

    @property
    def columns(self) -> list[Column]:
        """All that hold structures or monomers."""
        return [*filter(None, [self.whole]), *(each.column for held in self.sources.values() for each in held)]

    def key(self, part: Part, labels: set[int]) -> str | None:
        """The slot of a header whose family has these labels, or None if it is unclear where they start."""
        label = (part.label or 0) + (0 in labels)
        if part.side:
            return str(label + self.comonomer_shift) if part.side == "comonomer" else f"{part.side} {label}"
        return None if 0 not in labels and labels <= self.from_zero and part.family != CHOSEN else str(label)


def read_parts(table: Table, columns: list[Column]) -> dict[Column, Part]:
    """What the header or the user says of each column that may be about one part."""
    parts = {}
    for column in columns:
        is_open = not column.chosen and column.role in _OPEN_ROLES and column.header.name not in BUILTIN
        part = read_part(column.text)
        if chosen := PART_ROLE.fullmatch(column.part or ""):
            holds = {"smiles": UNIT, "monomer": MONOMER}.get(chosen[1])
            said = replace(part or Part(), side="", names=(), is_feed=False, is_share=not holds, is_sure=not holds)
            parts[column] = replace(said, label=int(chosen[2]), holds=holds, family=CHOSEN)
        elif column.role == "composition" and (column.chosen or part is None):
            said = replace(part or Part(), label=None, names=(), side="")
            parts[column] = replace(said, is_share=True, is_sure=True, family=CHOSEN if column.chosen else "")
        elif part is not None and (is_open or column.index == table.structure):
            parts[column] = part
    return parts


def family_labels(parts: dict[Column, Part]) -> dict[str, set[int]]:
    """The labels that each family of headers uses."""
    labels: dict[str, set[int]] = defaultdict(set)
    for part in parts.values():
        labels[part.family].update(() if part.label is None else [part.label])
    return labels


def holds_numbers(table: Table, column: Column) -> bool:
    """Whether at least half of a column's first cells are shares."""
    cells = table.filled(column.index)[:50]
    return 2 * sum(bool(share_numbers(cell)) for cell in cells) >= len(cells) > 0


def share_numbers(cell: str, listed: bool = True) -> tuple[float, ...]:
    """The numbers in a cell of shares, and none if it holds anything else."""
    try:
        return read_shares(cell, listed).numbers
    except StructureError:
        return ()


def find_slots(table: Table, columns: list[Column], parts: dict[Column, Part], monomers: Monomers) -> Slots:
    """The slots of a table. Its main column is the first, or the ``whole`` if other columns give every part."""
    main = columns[table.structure]
    found = {column: holds for column, part in parts.items() if (holds := _holds(table, column, part, monomers))}
    labelled = {
        column: replace(parts[column], label=1) if parts[column].label is None else parts[column] for column in found
    }
    labels = family_labels(labelled)
    is_main_share = main in parts and parts[main].is_share and main not in found
    is_main_share = is_main_share and (
        holds_numbers(table, main) or (not table.filled(main.index) and named_monomers(parts[main]))
    )
    has_first = main not in found or any(part.side != "comonomer" for part in labelled.values())
    slots = Slots(
        from_zero=frozenset().union(*(each for each in labels.values() if 0 in each)), comonomer_shift=has_first
    )
    sources: dict[str, list[SlotColumn]] = defaultdict(list)
    for column, part in labelled.items():
        key = slots.key(part, labels[part.family])
        is_copy = main not in found and found[column] == UNIT and not column.chosen and _is_oligomer(table, column)
        if key is not None and not is_copy:
            sources[key].append(SlotColumn(column, found[column]))
    for key, held in sorted(sources.items(), key=lambda item: (len(item[0]), item[0])):
        held.sort(key=lambda source: (not source.column.chosen, _precision(source, parts[source.column])))
        if any(source.holds != NAME or not _is_mere_name(parts[source.column]) for source in held):
            slots.sources[key] = held
    if main not in found and not is_main_share:
        if any(key == "1" or not key.isdigit() for key in slots.sources):
            slots.whole = main
        else:
            slots.sources = {"1": [SlotColumn(main, UNIT)]} | slots.sources
    return slots


def _holds(table: Table, column: Column, part: Part, monomers: Monomers) -> str | None:
    """Whether the column names a part by its repeat unit, its monomer or a polymer's name."""
    if part.family == CHOSEN:
        return part.holds if not part.is_share else None
    if part.names or part.holds == LENGTH or (part.label is None and part.holds != MONOMER):
        return None
    cells = table.filled(column.index)[:50]
    has_units = any(map(looks_like_repeat_unit, cells))
    if has_units and part.holds != MONOMER:
        return UNIT
    if part.label is None and has_units and column.index == table.structure:
        return MONOMER
    if part.holds is None or part.is_sure or holds_numbers(table, column) or (part.is_share and not cells):
        return None
    if part.holds == UNIT and "smi" in part.family:
        return UNIT
    if part.holds == UNIT or part.family.lower() == "m":
        return MONOMER if has_units or any(map(monomers.is_known, cells)) else None
    return part.holds


def _precision(source: SlotColumn, part: Part) -> int:
    return 0 if source.holds == UNIT else 1 if "smi" in part.family else 2 if source.holds == MONOMER else 3


def _is_mere_name(part: Part) -> bool:
    """Beside no structure of its own, "Name 2" is another name of the same polymer."""
    return "name" in part.family or "abbreviation" in part.family


def _is_oligomer(table: Table, column: Column) -> bool:
    """Whether a column such as PSMILES_2 repeats the main column's unit."""
    at = (table.structure, column.index)
    rows = [cells for cells in table.sample if len(cells) > max(at) and cells[column.index]]
    pairs = [(cells[at[0]], cells[at[1]]) for cells in rows[:: len(rows) // _PROBES + 1]]
    return 3 * sum(len(other) > len(own) and same_polymer(own, other) for own, other in pairs) > 2 * len(pairs)
