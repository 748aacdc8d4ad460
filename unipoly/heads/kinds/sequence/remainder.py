"""What a network leaves of its labels, fitted by ridge regression.

A set of units has a value for each unit and each pair of neighbours in it, mixed by share, so that the measured
compositions of a pair correct the others. A unit has a curve over its share in each kind of polymer, whatever its
partners. The design's dense columns take part too, since the network reads none but the conditions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr

from unipoly.heads.features.composition.arrangement import Arrangement

CURVE_SCALE, DENSE_SCALE = 0.5, 0.01  # Prior sizes of effects, in units of the noise. That within a set is one.
SEGMENTS = 4  # A curve is this many straight lines.


@dataclass(frozen=True)
class Remainder:
    """A linear correction."""

    names: list[str]
    values: np.ndarray  # float [names]
    slopes: np.ndarray  # float32 [dense columns]

    @classmethod
    def of(cls, polymers: Sequence[Arrangement], dense: np.ndarray, errors: np.ndarray) -> "Remainder":
        """Fit ``errors`` [rows], with ``dense`` [rows, columns]."""
        shares, names = _weights(polymers, None)
        count = len(names)
        both = LinearOperator(
            (len(errors), count + dense.shape[1]),
            matvec=lambda x: shares @ x[:count] + dense @ (DENSE_SCALE * x[count:]).astype(np.float32),
            rmatvec=lambda y: np.r_[y @ shares, DENSE_SCALE * (y.astype(np.float32) @ dense)],
            dtype=float,
        )
        solved = lsqr(both, errors, damp=1.0, atol=1e-4, btol=1e-4)[0]
        return cls(names, solved[:count], (DENSE_SCALE * solved[count:]).astype(np.float32))

    def predict(self, polymers: Sequence[Arrangement], dense: np.ndarray) -> np.ndarray:
        """The correction, [rows]."""
        return _weights(polymers, self.names)[0] @ self.values + dense @ self.slopes


def _terms(polymer: Arrangement) -> Iterator[tuple[str, float]]:
    """The name and weight of each value that a polymer draws on."""
    together = " ".join(polymer.units)
    for unit, share in zip(polymer.units, polymer.moles, strict=True):
        yield f"{unit} in {together}", share
        knot, beyond = divmod(share * SEGMENTS, 1)
        yield f"{unit} {polymer.kind} {knot:.0f}", CURVE_SCALE * share * (1 - beyond)
        yield f"{unit} {polymer.kind} {knot + 1:.0f}", CURVE_SCALE * share * beyond
    for first, second, share in polymer.neighbours:
        yield f"{first} {second} in {together}", share


def _weights(polymers: Sequence[Arrangement], names: list[str] | None) -> tuple[sparse.csr_array, list[str]]:
    """The weights [polymers, names] of these values, or with None of all that occur."""
    place = {name: column for column, name in enumerate(names or ())}
    columns, weights, starts = [], [], [0]
    for polymer in polymers:
        for name, weight in _terms(polymer):
            if names is None or name in place:
                columns.append(place.setdefault(name, len(place)))
                weights.append(weight)
        starts.append(len(columns))
    return sparse.csr_array((weights, columns, starts), (len(polymers), len(place)), dtype=float), list(place)
