"""Stochastic objects inside repeat units: the side chains of a graft, and the soft segments of a multiblock."""

import re
from dataclasses import replace

from rdkit import Chem, rdBase

from unipoly.chem.notations.bigsmiles.chains import read_chains
from unipoly.chem.notations.bigsmiles.syntax import (
    OBJECT,
    StochasticObject,
    Unit,
    filled,
    invalid,
    partner,
    read_object,
    unsupported,
)
from unipoly.chem.parsing import strip_labels
from unipoly.chem.statement import BLOCK, GRAFT


def unnest(found: StochasticObject) -> tuple[StochasticObject, list[str], set[str]]:
    """The object with one repeat in place of each nested object, the units of those, and the kinds that they make.

    One repeat stays so that the outer unit keeps its true bonds: a PEG methacrylate is an ester, and not the acid.
    """
    units, inner, kinds = [], [], set()
    for unit in found.units:
        if unit.nested:
            objects = [_simple(read_object(body)) for body in unit.nested]
            inner += [each.units[0].smiles for each in objects]
            unit, kind = _with_one_repeat(unit, objects)
            kinds.add(kind)
        units.append(unit)
    return replace(found, units=tuple(units)), inner, kinds


def _simple(found: StochasticObject) -> StochasticObject:
    unit = found.units[0]
    if len(found.units) > 1 or unit.nested or len(unit.descriptors) > 2:
        raise unsupported("A chain inside its repeat unit is itself a copolymer or branched")
    if read_chains(found).units != (unit.smiles,) or set(read_chains(found).orders.values()) != {1}:
        raise unsupported("A chain inside its repeat unit is joined head to head, or by double bonds")
    return found


def _with_one_repeat(unit: Unit, objects: list[StochasticObject]) -> tuple[Unit, str]:
    """The unit is a block if a nested chain lies between its ends, and otherwise a graft."""
    host = filled(unit.smiles, "*", (f"[{number}*]" for number in range(1, len(unit.descriptors) + 1)))
    host = re.sub(rf"{re.escape(OBJECT)}(?=\)|$)", f"{OBJECT}[H]", host)
    ports = [(f"[*:{2 * at + 1}]", f"[*:{2 * at + 2}]") for at in range(len(objects))]
    pieces = [filled(host, OBJECT, map(".".join, ports))]
    for found, pair in zip(objects, ports, strict=True):
        first, second = found.units[0].descriptors
        pieces.append(
            filled(found.units[0].smiles, "*", pair[::-1] if first != second == partner(found.left) else pair)
        )
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(".".join(pieces), sanitize=False)
        is_valid = mol is not None and not Chem.DetectChemistryProblems(mol)
    stars = [atom for atom in mol.GetAtoms() if not atom.GetAtomicNum()] if is_valid else []
    if not stars or any(
        [bond.GetBondTypeAsDouble() for bond in at.GetBonds()] != [1] for at in stars if at.GetAtomMapNum()
    ):
        raise invalid("the SMILES around a nested object is faulty, or does not join it by two single bonds")
    holders = [part for part in Chem.GetMolFrags(mol) if any(at.GetIsotope() and at.GetIdx() in part for at in stars)]
    smiles = Chem.MolToSmiles(Chem.molzip(mol))
    descriptors = tuple(unit.descriptors[int(number) - 1] for number in re.findall(r"\[(\d+)\*\]", smiles))
    return Unit(strip_labels(smiles), descriptors, ()), BLOCK if len(holders) > 1 else GRAFT
