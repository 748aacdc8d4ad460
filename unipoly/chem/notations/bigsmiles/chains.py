"""The repeat units of the chains that a stochastic object's descriptors allow."""

from dataclasses import dataclass
from functools import reduce
from itertools import product

from rdkit import Chem, rdBase

from unipoly.chem.notations.bigsmiles.syntax import StochasticObject, Unit, filled, invalid, partner, unsupported
from unipoly.chem.parsing import find_ends, parse_unit, shorten, strip_labels
from unipoly.chem.polymer import check_unit_count
from unipoly.chem.splice import join

_Step = tuple[Unit, bool]  # A unit in a chain, and whether it lies backwards.


@dataclass(frozen=True)
class Chains:
    units: tuple[str, ...]
    orders: dict[str, float]  # The bond order of each descriptor.


def read_chains(found: StochasticObject) -> Chains:
    """Units that follow each other freely stay apart. Those that must take turns, as AA and BB do, become one."""
    units = list(dict.fromkeys(found.units))
    check_unit_count(len(units))
    orders = _bond_orders(units)
    if lone := next((each for each in orders if partner(each) not in orders), None):
        raise invalid(f"no repeat unit has the [{partner(lone)}] that [{lone}] bonds to")
    labels = {each[1:] + ("$" if each[0] == "$" else "") for each in orders}
    free = [unit for unit in units if all(partner(each) in unit.descriptors for each in unit.descriptors)]
    if len(labels) == 1 and len(free) == len(units):
        return Chains(tuple(unit.smiles for unit in units), orders)
    if any(len(unit.descriptors) > 2 for unit in units):
        raise unsupported("Its bonding descriptors make branches or a network of set pattern")
    if len(labels) > 1:
        return Chains((_joined(_only_sequence(units)),), orders)
    sides = [[unit for unit in units if unit not in free and unit.descriptors[0][0] == side] for side in "<>"]
    if not all(sides):
        raise unsupported("One of its units can occur only once in a chain, as a core")
    check_unit_count(len(sides[0]) * len(sides[1]))
    pairs = (_joined([(one, False), (other, False)]) for one, other in product(*sides))
    return Chains((*pairs, *(unit.smiles for unit in free)), orders)


def _bond_orders(units: list[Unit]) -> dict[str, float]:
    orders: dict[str, float] = {}
    for unit in units:
        mol, ends = _parse(unit.smiles)
        for descriptor, end in zip(unit.descriptors, ends, strict=True):
            order = mol.GetAtomWithIdx(end).GetBonds()[0].GetBondTypeAsDouble()
            if {orders.setdefault(descriptor, order), orders.get(partner(descriptor), order)} != {order}:
                raise invalid(f"the bonds of [{descriptor}] and its partners differ in order")
    return orders


def _parse(smiles: str) -> tuple[Chem.Mol, tuple[int, ...]]:
    """Unlike a repeat unit's, these ends may differ in bond order."""
    labelled = filled(smiles, "*", (f"[{number + 1}*]" for number in range(smiles.count("*"))))
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(labelled) if smiles.isascii() else None
    if mol is None:
        parse_unit(smiles)  # It names the fault.
    if mol is None or any(mol.GetAtomWithIdx(end).GetDegree() != 1 for end in find_ends(mol)):
        raise invalid(f"in {shorten(smiles)}, each bonding descriptor must be bonded to one atom")
    return mol, find_ends(mol)


def _only_sequence(units: list[Unit]) -> list[_Step]:
    """One period of the chain, if the descriptors leave no choice at any step."""
    sequence: list[_Step] = [(units[0], False)]
    while True:
        unit, backwards = sequence[-1]
        wanted = partner(unit.descriptors[0 if backwards else 1])
        following = [(each, each.descriptors[0] != wanted) for each in units if wanted in each.descriptors]
        if len(following) == 1 and following[0] not in sequence:
            sequence += following
        elif following == sequence[:1] and len(dict(sequence)) == len(units):
            return sequence
        else:
            raise unsupported("Its numbered bonding descriptors allow some sequences of its units and not others")


def _joined(sequence: list[_Step]) -> str:
    def extended(chain: tuple[Chem.Mol, int], step: _Step) -> tuple[Chem.Mol, int]:
        mol, ends = _parse(step[0].smiles)
        longer = join(*chain, mol, ends[step[1]], True)
        return longer, find_ends(longer)[1]

    first, ends = _parse(sequence[0][0].smiles)
    return strip_labels(Chem.MolToSmiles(reduce(extended, sequence[1:], (first, ends[1]))[0]))
