"""A cheap model of what the full models predict: ridge regression on sketches, with a conformal margin of error.

Each candidate has a spread, which grows with the rarity of its fragments among the examples. An error is measured in
spreads, and always before the example is learned (Papadopoulos et al., ECML 2002, 345).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from unipoly.featurise.sketches import SLOTS, Sketch

MOST_EXAMPLES = 6000
_PENALTY = 4.0
_PRESENCE = 0.5  # The weight of having a fragment at all, which tells of properties that one group sets.
_TYPICAL_ATOMS = 20
_STEPS = 20
_MOST_NEW_FRAGMENTS = 5  # A new link between known monomers brings about four.
_FEWEST_OF_A_KIND = 3
_SIZES = 4
_FLOOR = 2.0  # Of the squared spread.
_KINDS = 2 * SLOTS + _SIZES  # The columns from here on only say which kinds of atom there are.


def design(sketches: Sequence[Sketch]) -> sparse.csr_array:
    """float32 [rows, columns]: which fragments each has, their counts for each atom, sizes, and its kinds of atom."""
    slots, counts, kinds, *numbers = zip(*sketches, strict=True)
    atoms, backbone, rings = np.array(numbers, np.float32)
    present = _rows(slots)
    shares = present.copy()
    shares.data = np.frombuffer(b"".join(counts), np.uint16) * np.repeat(_TYPICAL_ATOMS / atoms, np.diff(shares.indptr))
    sizes = 3 * np.column_stack([np.log(atoms), np.log(backbone), backbone / atoms, _TYPICAL_ATOMS / 3 * rings / atoms])
    return sparse.hstack([present * _PRESENCE, shares, sparse.csr_array(sizes), _rows(kinds)], "csr", np.float32)


def _rows(slots: Sequence[bytes]) -> sparse.csr_array:
    columns = np.frombuffer(b"".join(slots), np.uint16).astype(np.int32)
    starts = np.cumsum([0, *map(len, slots)], dtype=np.int32) // 2
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(slots), SLOTS))


@dataclass(frozen=True)
class Guess:
    """What the student makes of some candidates."""

    values: np.ndarray  # float [rows, properties]
    spread: np.ndarray  # float [rows, 1]
    is_familiar: np.ndarray  # bool [rows]


@dataclass(frozen=True)
class Student:
    """The newest examples, and the fit to them."""

    examples: sparse.csr_array  # Rows of ``design``.
    labels: np.ndarray  # float [examples, properties]
    weights: np.ndarray  # float32 [columns, properties]
    offset: np.ndarray  # float [properties]
    seen: np.ndarray  # int [columns]: how many examples have each.

    @classmethod
    def untaught(cls, properties: int) -> "Student":
        columns = _KINDS + SLOTS
        nothing = sparse.csr_array((0, columns), dtype=np.float32), np.empty((0, properties))
        return cls(*nothing, np.zeros((columns, properties), np.float32), np.zeros(properties), np.zeros(columns, int))

    def guess(self, rows: sparse.csr_array) -> Guess:
        has = sparse.csr_array((np.ones_like(rows.data), rows.indices, rows.indptr), rows.shape)
        marks = np.zeros((len(self.seen), 3), np.float32)
        marks[:SLOTS, 0], marks[:SLOTS, 1] = 1 / (1 + self.seen[:SLOTS]), self.seen[:SLOTS] == 0
        marks[_KINDS:, 2] = self.seen[_KINDS:] < _FEWEST_OF_A_KIND
        rarity, new_fragments, new_kinds = (has @ marks).T
        is_familiar = (new_fragments <= _MOST_NEW_FRAGMENTS) & (new_kinds == 0)
        return Guess(rows @ self.weights + self.offset, np.sqrt(_FLOOR + rarity)[:, None], is_familiar)

    def taught(self, rows: sparse.csr_array, labels: np.ndarray) -> "Student":
        """With these examples too. Some steps of conjugate gradients lead on from the present weights."""
        examples = sparse.vstack([self.examples, rows], "csr")[-MOST_EXAMPLES:]
        labels = np.vstack([self.labels, labels])[-MOST_EXAMPLES:]
        seen = np.bincount(examples.indices, minlength=len(self.seen))
        used = np.flatnonzero(seen[:_KINDS])
        table, scale = examples[:, used], np.maximum(labels.std(axis=0), 1e-12).astype(np.float32)
        mean, shape = np.asarray(table.mean(axis=0), np.float32), (len(used), labels.shape[1])

        def normal(flat: np.ndarray) -> np.ndarray:
            weights = flat.reshape(shape)
            return (table.T @ (table @ weights - mean @ weights) + _PENALTY * weights).ravel()

        size = shape[0] * shape[1]
        diagonal = np.bincount(table.indices, table.data**2, len(used)) - len(labels) * mean**2 + _PENALTY
        solved, _ = cg(
            LinearOperator((size, size), normal, dtype=np.float32),
            (table.T @ ((labels - labels.mean(axis=0)) / scale).astype(np.float32)).ravel(),
            (self.weights[used] / scale).ravel(),
            maxiter=_STEPS,
            M=sparse.diags_array(np.repeat(1 / np.sqrt(np.maximum(diagonal, _PENALTY)), shape[1]).astype(np.float32)),
        )
        weights = np.zeros_like(self.weights)
        weights[used] = solved.reshape(shape) * scale
        return Student(examples, labels, weights, labels.mean(axis=0) - mean @ weights[used], seen)
