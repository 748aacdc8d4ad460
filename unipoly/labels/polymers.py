"""Which polymer each row of labels belongs to, and what its key says of it. No structure is parsed."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from unipoly.chem.statement import HOMOPOLYMER, RANDOM

JOINT = " + "


class Makeup(NamedTuple):
    """A polymer's kind, its canonical units in alphabetical order, and their mass fractions."""

    kind: str
    units: tuple[str, ...]
    shares: tuple[float, ...]


def number_distinct(values: Iterable[Hashable]) -> tuple[np.ndarray, np.ndarray]:
    """Number values in order of first appearance. Gives each one's number [values], and each number's first place."""
    numbers: dict[Hashable, int] = {}
    which = np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.intp)
    return which, np.unique(which, return_index=True)[1]


def members_of(numbers: np.ndarray) -> list[np.ndarray]:
    """The places at which each distinct number occurs, from the lowest number up."""
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(numbers[order][1:] != numbers[order][:-1]) + 1) if len(order) else []


def polymer_marks(keys: Iterable[str]) -> np.ndarray:
    """A hash of each key, int64 [keys], by which a saved head knows its training polymers."""
    return np.frombuffer(b"".join(blake2b(key.encode(), digest_size=8).digest() for key in keys), dtype="<i8")


def has_copolymers(keys: np.ndarray) -> bool:
    """Whether any of these polymers has several units."""
    return any(JOINT in key for key in keys)


@lru_cache(maxsize=100_000)
def makeup(key: str) -> Makeup:
    """Take ``Polymer.key`` apart. Unknown shares count as equal.

    >>> makeup("block: *CC(*)c1ccccc1 75 wt% + *CC(*)C#N 25 wt%")
    Makeup(kind='block', units=('*CC(*)C#N', '*CC(*)c1ccccc1'), shares=(0.25, 0.75))
    """
    if JOINT not in key:
        return Makeup(HOMOPOLYMER, (key,), (1.0,))
    kind, _, rest = key.rpartition(": ")
    parts = sorted(part.split() for part in rest.split(JOINT))
    shares = tuple(float(part[1]) / 100 if part[1:] else 1 / len(parts) for part in parts)
    return Makeup(kind or RANDOM, tuple(part[0] for part in parts), shares)
