"""A rough picture of a repeat unit, from one parse of its text as typed. Features cost eight times as much."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator, rdMolDescriptors

from unipoly.chem.fingerprint import BACKBONE_MARK
from unipoly.chem.forms.radicals import refuse_radicals
from unipoly.chem.notations.registry import read_statement
from unipoly.chem.parsing import is_marked, parse_unit
from unipoly.chem.statement import Statement
from unipoly.errors import StructureError

SLOTS = 1 << 15

_COUNTER = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=SLOTS)


class Sketch(NamedTuple):
    """Morgan counts of radius 0 to 2 with the backbone told apart, folded to ``SLOTS``, and a few sizes."""

    slots: bytes  # uint16
    counts: bytes  # uint16
    kinds: bytes  # uint16: a slot for each kind of atom, by its element, charge, bonds and hydrogens.
    atoms: int  # Heavy ones.
    backbone: int  # Atoms on the shortest path from head to tail.
    rings: int


def sketch_batch(stated: Sequence[Statement | str]) -> list[Sketch | None]:
    """None for anything but a readable homopolymer with two ends."""
    return list(map(_sketch, stated))


def _sketch(stated: Statement | str) -> Sketch | None:
    try:
        statement = read_statement(stated) if isinstance(stated, str) else stated
        if len(statement.units) != 1 or statement.shares:
            return None
        (text,) = statement.units
        mol, ends = parse_unit(text, is_marked(text))
        refuse_radicals(mol, ends, text)
    except StructureError:
        return None
    if len(ends) != 2:
        return None
    invariants, path = rdMolDescriptors.GetConnectivityInvariants(mol), Chem.GetShortestPath(mol, *ends)
    kinds = np.array([each % SLOTS for each in set(invariants)], np.uint16).tobytes()
    for atom in path:
        invariants[atom] ^= BACKBONE_MARK
    invariants[ends[0]] = invariants[ends[1]] = 0
    found = _COUNTER.GetCountFingerprint(mol, customAtomInvariants=invariants).GetNonzeroElements()
    slots, counts = (np.fromiter(each, np.uint16, len(found)).tobytes() for each in (found, found.values()))
    return Sketch(slots, counts, kinds, mol.GetNumHeavyAtoms(), len(path) - 2, mol.GetRingInfo().NumRings())
