"""Pairs of polymers that differ by one group, or by one unit. A model's difference on a pair is that contribution."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.polymer import Polymer, compose
from unipoly.chem.statement import HOMOPOLYMER, Statement
from unipoly.errors import StructureError
from unipoly.explaining.edits import edit_out
from unipoly.explaining.groups import GroupedUnit
from unipoly.explaining.names import describe

WHOLE_UNIT = "whole unit"


@dataclass(frozen=True)
class Contrast:
    """``sites`` has the atoms, in the ``GroupedUnit`` at position ``unit``, of each group that gives this very pair."""

    group: str
    fragment: str
    place: str
    change: str
    having: Polymer
    lacking: Polymer
    unit: int
    sites: tuple[frozenset[int], ...]


def grouped_units(polymer: Polymer) -> list[GroupedUnit]:
    """Each unit as its mole share counts it."""
    return [GroupedUnit(each.counted) for each in polymer.components]


def contrasts(polymer: Polymer) -> list[Contrast]:
    """One for each group that can be taken out, and in a copolymer one for each unit. Mole shares stay as they are."""
    found: dict[tuple[object, ...], Contrast] = {}
    for position, unit in enumerate(grouped_units(polymer)):
        for each in _of_unit(polymer, position, unit):
            same = found.get(key := (position, each.fragment, each.having.key, each.lacking.key))
            found[key] = replace(same, sites=same.sites + each.sites) if same else each
    return list(found.values())


def _of_unit(polymer: Polymer, position: int, unit: GroupedUnit) -> Iterator[Contrast]:
    if len(polymer.components) > 1:
        rest = _with_unit(polymer, position, None)
        yield Contrast(WHOLE_UNIT, unit.smiles, "unit", "left out", polymer, rest, position, ())
    for group in unit.groups:
        if (edit := edit_out(unit, group)) is None:
            continue
        try:
            if canonical_smiles(edit.having) == canonical_smiles(edit.lacking):  # As a CH2 less in polyethylene.
                continue
            having, lacking = (_with_unit(polymer, position, smiles) for smiles in (edit.having, edit.lacking))
        except StructureError:  # What is left is no repeat unit.
            continue
        place = "backbone" if group.in_backbone else "side"
        yield Contrast(*describe(unit, group), place, edit.change, having, lacking, position, (group.atoms,))


def _with_unit(polymer: Polymer, position: int, smiles: str | None) -> Polymer:
    """The polymer with another unit at this position, or with none."""
    units = [smiles if at == position else each.counted for at, each in enumerate(polymer.components)]
    if polymer.kind == HOMOPOLYMER:
        return compose(Statement((str(smiles),)))
    if smiles is not None and canonical_smiles(smiles) == polymer.components[position].smiles:
        return polymer
    kept = [(unit, each.mole_fraction) for unit, each in zip(units, polymer.components, strict=True) if unit]
    return compose(
        Statement(tuple(unit for unit, _ in kept), tuple(share for _, share in kept), None, "mol", polymer.kind)
    )
