"""A quick Gaussian process that says what each label should be, given the others."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from unipoly.heads.features.design import Design, Scaling
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.tanimoto import Vocabulary, nearest, row_blocks
from unipoly.heads.kinds.kernel import Kernel, starting_kernel
from unipoly.labels.conditions import Variable

MOST_ROWS = 400  # That the process is conditioned on.
NOISES = np.logspace(-2.5, 1, 6)  # Variances, beside the kernel's of about one.


class Probe:
    """Its kernel is not learned, so one factorisation serves labels on any scale. Nothing is computed until needed."""

    def __init__(self, inputs: Inputs, features: Sequence[str], variables: Sequence[Variable] = ()) -> None:
        self._inputs, self._features, self._variables = inputs, features, variables
        self._spectra: dict[bytes, tuple[np.ndarray, np.ndarray]] = {}

    def sample(self, rows: np.ndarray) -> np.ndarray:
        """At most ``MOST_ROWS`` of these rows, evenly spread."""
        return rows[np.unique(np.linspace(0, len(rows) - 1, MOST_ROWS).astype(int))]

    def expected(self, labels: np.ndarray, trusted: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """Predict the rows ``asked`` from ``labels`` [all rows] at a sample of ``trusted``, each without its own.

        The noise is that of ``NOISES`` with the least absolute leave-one-out error.
        """
        rows = self.sample(trusted)
        points, centre = self._design.take(rows), np.median(labels[rows])
        if rows.tobytes() not in self._spectra:
            self._spectra[rows.tobytes()] = np.linalg.eigh(self._kernel(points, points))
        variances, axes = self._spectra[rows.tobytes()]
        inverses = 1 / (variances.clip(0)[:, None] + NOISES)
        solved = axes @ (inverses * (axes.T @ (labels[rows] - centre))[:, None])
        errors = solved / (axes**2 @ inverses)
        best = np.abs(errors).mean(axis=0).argmin()
        values, others = np.empty(len(labels)), np.setdiff1d(asked, rows)
        values[rows] = labels[rows] - errors[:, best]
        for block in row_blocks(len(others), len(rows)):
            values[others[block]] = centre + self._kernel(self._design.take(others[block]), points) @ solved[:, best]
        return values[asked]

    def neighbours(self, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The other rows whose structures are most like each of these, and their similarities: both [rows, count]."""
        prints = self._design.prints or Vocabulary.of(self._inputs.counts).encode(self._inputs.counts)
        return nearest(prints.take(rows), prints, count, (rows, np.arange(len(self._inputs))))

    @cached_property
    def _design(self) -> Design:
        return Scaling.of(self._inputs, self._features, self._variables)(self._inputs)

    @cached_property
    def _kernel(self) -> Kernel:
        return starting_kernel(self._design.groups)
