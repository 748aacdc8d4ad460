"""From a BigSMILES text to a statement. End groups, linkers and cores are no part of the polymer."""

import re

from rdkit import Chem, rdBase

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.notations.bigsmiles.chains import read_chains
from unipoly.chem.notations.bigsmiles.nesting import unnest
from unipoly.chem.notations.bigsmiles.syntax import (
    OBJECT,
    filled,
    invalid,
    outermost,
    read_object,
    unsupported,
    with_brackets,
)
from unipoly.chem.notations.fragments import with_counter_ions
from unipoly.chem.polymer import MOST_UNITS
from unipoly.chem.statement import BLEND, BLOCK, RANDOM, Statement
from unipoly.errors import StructureError

NOTATION = "BigSMILES"
_SIGN = re.compile(r"\{\s*[\[$<>]|\[[$<>]\d*\]|^[^a-z]*$")
_MOST_OBJECTS = 5 * MOST_UNITS


def read_bigsmiles(text: str) -> Statement | None:
    if not (("{" in text or "}" in text) and _SIGN.search(text)):
        return None
    if text.count("{") > _MOST_OBJECTS:
        raise StructureError(f"It has over {_MOST_OBJECTS} stochastic objects. Give one polymer.", "too large")
    around, bodies = outermost(with_brackets(text))
    frame = _frame(around, len(bodies))
    chains, kinds = zip(*(_read(body, frame, number) for number, body in enumerate(bodies)), strict=True)
    molecules = Chem.GetMolFrags(frame, asMols=True, sanitizeFrags=False)
    polymers = [{(at.GetIsotope() - 1) // 2 for at in each.GetAtoms() if not at.GetAtomicNum()} for each in molecules]
    loose = [Chem.MolToSmiles(each) for each, objects in zip(molecules, polymers, strict=True) if not objects]
    units = with_counter_ions(list(dict.fromkeys(unit for chain in chains for unit in chain)), loose)
    kind = kinds[0] if len(chains) == 1 else _kind_of_several(chains, kinds, list(filter(None, polymers)))
    return Statement(tuple(units), kind=kind if len(units) > 1 else None, notation=NOTATION)


def _frame(around: str, count: int) -> Chem.Mol:
    """What is around the objects, with the two ends of object i as ``*`` atoms of isotopes 2i + 1 and 2i + 2."""
    ends = (f"[{2 * at + 1}*][{2 * at + 2}*]" for at in range(count))
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(filled(around, OBJECT, ends), sanitize=False) if around.isascii() else None
    if mol is None or "*" in around:
        raise invalid("what stands outside its braces is not valid SMILES")
    return mol


def _read(body: str, frame: Chem.Mol, number: int) -> tuple[tuple[str, ...], str]:
    """The units and kind of one outermost object."""
    found, inner, kinds = unnest(read_object(body))
    chains = read_chains(found)
    ends = [atom for atom in frame.GetAtoms() if not atom.GetAtomicNum() and (atom.GetIsotope() - 1) // 2 == number]
    for end, terminal in zip(ends, (found.left, found.right), strict=True):
        bonds = [
            bond for bond in end.GetBonds() if bond.GetOtherAtomIdx(end.GetIdx()) not in (at.GetIdx() for at in ends)
        ]
        if len(bonds) > 1:
            raise invalid("one end of a stochastic object has two bonds")
        order = bonds[0].GetBondTypeAsDouble() if bonds else 1
        if chains.orders.get(terminal, order) != order:
            raise invalid(f"the bond outside its terminal [{terminal}] differs in order from those inside")
    if len(kinds) > 1:
        raise unsupported("It is both a graft and a multiblock copolymer")
    return (*chains.units, *inner), next(iter(kinds), RANDOM)


def _kind_of_several(chains: tuple[tuple[str, ...], ...], kinds: tuple[str, ...], polymers: list[set[int]]) -> str:
    """Objects in one molecule are blocks, and molecules are a blend. A polymer has one kind, so neither may nest."""
    distinct = [frozenset(map(canonical_smiles, chain)) for chain in chains]
    if len(set(zip(distinct, kinds, strict=True))) == 1:
        return kinds[0]
    if len(polymers) > 1 and any(len(frozenset().union(*(distinct[at] for at in each))) > 1 for each in polymers):
        raise unsupported("It is a blend with a copolymer in it")
    if any(len(units) > 1 for units in distinct):
        raise unsupported("It is a block copolymer with a copolymer for a block")
    return BLEND if len(polymers) > 1 else BLOCK
