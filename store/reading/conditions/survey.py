"""What all the cells of a condition show about how each is to be read."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from unipoly_store.reading.cells.numbers import mark_evidence
from unipoly_store.reading.conditions.inference import infer_condition_unit
from unipoly_store.reading.conditions.spelling import Spelling
from unipoly_store.reading.conditions.typed import typed_values
from unipoly_store.reading.conditions.units import MOLAR_MASSES
from unipoly_store.reading.conditions.words import holds_smiles


@dataclass(frozen=True)
class Settled:
    """``bare`` holds the numbers that need a unit and state none, and ``reason`` why one was inferred for them."""

    spelling: Spelling
    bare: frozenset[float] = frozenset()
    reason: str | None = None


def settle(spelling: Spelling, cells: Collection[str]) -> Settled:
    """Complete a spelling from a column's different cells: names or SMILES, the decimal mark, and a missing unit."""
    condition = spelling.condition
    if condition and condition.type == "molecule" and spelling.smiles is None:
        return Settled(replace(spelling, smiles=holds_smiles(list(cells))))
    if condition and condition.type != "number":
        return Settled(spelling)
    if spelling.name in MOLAR_MASSES or any("," in cell for cell in cells):
        marks = {mark for cell in cells for mark in mark_evidence(cell)} & {".", ","}
        spelling = replace(spelling, grouped=marks == {"."} if len(marks) == 1 else None)
    if spelling.unit is not None or not (condition and condition.unit):
        return Settled(spelling)
    values = [value for cell in cells for value in typed_values(spelling, cell)]
    bare = frozenset(value.number for value in values if value.number is not None and value.unit is None)
    inferred = infer_condition_unit(spelling.name, bare)
    return Settled(replace(spelling, unit=inferred[0]), bare, inferred[1]) if inferred else Settled(spelling, bare)


def unread_cells(spelling: Spelling, cells: Collection[str]) -> list[str]:
    """The cells of a numeric condition that give no number."""
    is_numeric = spelling.condition is not None and spelling.condition.type == "number"
    return sorted(cell for cell in cells if is_numeric and any(value.text for value in typed_values(spelling, cell)))
