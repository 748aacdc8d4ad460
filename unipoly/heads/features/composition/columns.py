"""Columns that tell a mixture from a homopolymer with the same mean descriptors, and one kind from another."""

from functools import lru_cache

import numpy as np

from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.sequences import piece_shares, unit_shares
from unipoly.chem.statement import KINDS
from unipoly.records import Descriptors

NAMES = (*(f"is_{kind}" for kind in KINDS), "junction_share", "unit_diversity")


def composition_columns(smiles: np.ndarray) -> Descriptors:
    """The columns [polymers, names] of polymers given by their keys. Homopolymers have them too."""
    return Descriptors(NAMES, np.array([_row(key) for key in smiles], dtype=np.float32).reshape(-1, len(NAMES)))


@lru_cache(maxsize=100_000)
def _row(key: str) -> tuple[float, ...]:
    if " + " not in key:
        return (1.0,) + (0.0,) * (len(NAMES) - 1)
    polymer = read_polymer(key)
    units = unit_shares(polymer)
    junctions = sum(share for piece, share in piece_shares(polymer).items() if piece not in units)
    return (*(float(polymer.kind == kind) for kind in KINDS), junctions, 1 - sum(x * x for x in units.values()))
