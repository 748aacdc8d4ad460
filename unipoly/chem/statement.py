"""A polymer as someone stated it, before any structure is parsed."""

from dataclasses import dataclass
from typing import Literal

HOMOPOLYMER, RANDOM, ALTERNATING, BLEND = "homopolymer", "random", "alternating", "blend"
BLOCK, GRAFT, GRADIENT = "block", "graft", "gradient"
KINDS = (HOMOPOLYMER, RANDOM, ALTERNATING, BLOCK, GRAFT, GRADIENT, BLEND)

# Causes of a ``StructureError``.
BAD_SHARES = "bad shares"
BAD_NOTATION = "invalid notation"
UNSUPPORTED = "unsupported architecture"

Basis = Literal["mol", "wt"]


@dataclass(frozen=True, slots=True)
class Statement:
    """Repeat units as SMILES with ``*`` ends, and what was said of their shares and arrangement.

    ``shares`` is empty if they are unknown, and one of them may be None for the rest of the ``whole``. That is 100 for
    percentages, 1 for fractions and None for a ratio. A mole share counts its unit as it is written here.
    """

    units: tuple[str, ...]
    shares: tuple[float | None, ...] = ()
    whole: float | None = None
    basis: Basis | None = None
    kind: str | None = None
    notation: str = "SMILES"  # What the summary calls the way in which it was written.
    degree: float | None = None  # Of polymerisation, if the text gives it. It describes a sample, not the polymer.
