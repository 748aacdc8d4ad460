"""The plain arrays that pass from RDKit workers to the model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

import numpy as np

from unipoly.errors import UnipolyError


@dataclass(frozen=True)
class Conformer:
    """A relaxed geometry, hydrogens included."""

    numbers: np.ndarray  # uint8 [atoms]: atomic numbers
    positions: np.ndarray  # float32 [atoms, 3]: in Å


@dataclass(frozen=True)
class Counts:
    """Unfolded Morgan environments of the infinite chain."""

    keys: np.ndarray  # uint32 [environments], sorted
    values: np.ndarray  # float32 [environments]: occurrences per heavy atom


@dataclass(frozen=True)
class Descriptors:
    """Named descriptors. Whatever keeps or learns them keeps their names, and asks for those by ``select``."""

    names: tuple[str, ...]
    values: np.ndarray  # float32 [..., names]

    def select(self, names: Sequence[str]) -> np.ndarray:
        """The values of these descriptors, [..., names]."""
        return self.values[..., _positions(self.names, tuple(names))]

    @staticmethod
    def stack(rows: Sequence["Descriptors"], names: Sequence[str]) -> np.ndarray:
        """The values of these descriptors for each polymer, [rows, names]."""
        runs = groupby(rows, attrgetter("names"))
        return np.vstack([Descriptors(held, np.array([row.values for row in run])).select(names) for held, run in runs])


@lru_cache(maxsize=16)
def _positions(held: tuple[str, ...], wanted: tuple[str, ...]) -> np.ndarray:
    position = {name: place for place, name in enumerate(held)}
    if missing := [name for name in wanted if name not in position]:
        raise UnipolyError(f"The descriptor '{missing[0]}' is needed, and is not computed. Upgrade unipoly-store.")
    return np.array([position[name] for name in wanted], dtype=np.intp)


@dataclass(frozen=True)
class Graph:
    """The periodic graph of a repeat unit. Each bond is listed in both directions."""

    atoms: np.ndarray  # int [atoms, atom features]
    edges: np.ndarray  # int [2, edges]
    bonds: np.ndarray  # int [edges, bond features]


@dataclass(frozen=True)
class Facts:
    """What a file says about a polymer, for its caption. Never a measured value."""

    names: tuple[str, ...] = ()
    polymer_class: str | None = None
    synthesis: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Job:
    """A polymer to featurise, by ``Polymer.key``: for one unit, canonical SMILES. A caption or conformer is reused."""

    smiles: str
    facts: Facts = Facts()
    caption: str | None = None
    conformer: Conformer | None = None
    make_conformer: bool = True

    @classmethod
    def only(cls, smiles: str, *, caption: bool = False, conformer: bool = False) -> "Job":
        """A job that spares the two costly inputs, unless they are asked for."""
        return cls(smiles, caption=None if caption else "Not captioned.", make_conformer=conformer)


@dataclass(frozen=True)
class Features:
    """What the teachers and default heads read about one polymer, by its ``Polymer.key``."""

    smiles: str
    counts: Counts
    descriptors: Descriptors
    # Of a polymer of several units: the pieces whose mean it is, with their shares of its heavy atoms.
    parts: tuple[tuple["Features", float], ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Record(Features):
    """Everything that the model reads, too."""

    formula: str
    caption: str
    text: str  # The caption less any property figures: what the text encoder reads.
    graph: Graph | None  # A polymer of several units has neither of these two. Its pieces do.
    conformer: Conformer | None
    bits: np.ndarray  # uint8 [128]: 1,024 packed Morgan bits of radius 2
    polymer_class: str | None = None  # As derived from the structure.
    pieces: tuple["Piece", ...] = ()  # Of a polymer of several units, also those with no share.

    @property
    def has_geometry(self) -> bool:
        """Whether it has a conformer, or each of its units has."""
        units = [piece.record for piece in self.pieces if piece.unit_share] or [self]
        return all(unit.conformer is not None for unit in units)


@dataclass(frozen=True)
class Piece:
    """A unit of a copolymer or blend, or a junction of two units, as a homopolymer. See ``unipoly.chem.sequences``."""

    record: Record
    share: float  # Of the heavy atoms, among all pieces.
    unit_share: float  # The same among the units alone, which have conformers. Zero for a junction.


def has_several_units(smiles: str) -> bool:
    """Whether a polymer's canonical text, or its line, is that of a copolymer or blend."""
    return " + " in smiles
