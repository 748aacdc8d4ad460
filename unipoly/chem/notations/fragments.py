"""The units of a SMILES that has several, each with its counter-ions. This works on the text alone."""

import re

from unipoly.chem.statement import BAD_NOTATION
from unipoly.errors import StructureError

_CHARGE = re.compile(r"([+-])(\d|\1{0,7})(?::\d{1,4})?\]")
_MOST_MOLECULES = 500


def split_units(smiles: str) -> tuple[str, ...]:
    """Cut at the dots between repeat units. A text with one unit comes back whole.

    An ion goes to the nearest unit whose charge it offsets, and any other molecule to the unit before it.

    >>> split_units("*CC(*)C(=O)[O-].*CC*.[Na+]")
    ('*CC(*)C(=O)[O-].[Na+]', '*CC*')
    """
    if not 0 < smiles.count(".") < _MOST_MOLECULES:
        return (smiles,)
    pieces = smiles.split(".")
    units = {at: piece for at, piece in enumerate(pieces) if "*" in piece}
    if len(units) < 2 or any(unit.count("*") < 2 or unit.count("(") != unit.count(")") for unit in units.values()):
        return (smiles,)
    if len(units) == len(pieces):
        return tuple(pieces)
    charges = {at: net_charge(unit) for at, unit in units.items()}
    for at, piece in enumerate(pieces):
        if at not in units and piece:
            charge = net_charge(piece)
            _, _, _, host = min(
                (own * charge >= 0, place > at, abs(place - at), place) for place, own in charges.items()
            )
            units[host] += f".{piece}"
            charges[host] += charge
    return tuple(units.values())


def with_counter_ions(units: list[str], molecules: list[str]) -> list[str]:
    """The units, with the molecules drawn beside the chain. An ion that offsets no unit belongs to an end group."""
    units = list(units)
    for smiles in molecules:
        charge = net_charge(smiles)
        hosts = [at for at, unit in enumerate(units) if not charge or net_charge(unit) * charge < 0]
        if not charge and len(hosts) > 1:
            raise StructureError(f"It is unclear which unit {smiles[:40]} belongs to. Put it in one.", BAD_NOTATION)
        if hosts:
            units[hosts[0]] += f".{smiles}"
    return units


def net_charge(smiles: str) -> int:
    return sum(int(sign + (size if size.isdigit() else str(len(size) + 1))) for sign, size in _CHARGE.findall(smiles))
