"""The terms of a mixing rule, each as a kernel between polymers.

With shares w, features φ of the units whose kernel is k = φ·φ', and each unit's own value T of the property:

    additive   Σ wᵢφᵢ, and Σ wᵢeᵢ for what is peculiar to a unit
    contrast   Cov_w(φ, φ): the excess of a regular solution, which grows as the units differ
    weighting  Cov_w(T, φ): the first order of Gordon and Taylor's rule, in which some units count for more
    curvature  Var_w(T): the first order of Fox's rule, and of any rule that is additive in a function of the property
    basis      Σ (w'ᵢ - wᵢ)Tᵢ, where w' are the shares by the other basis, mole or mass
    skew       Σ wᵢ(wᵢ - Σwⱼ²)φᵢ: an excess that peaks off centre
    pairs      what is peculiar to a pair: two Redlich-Kister terms, as they are and times Tᵢ - Tⱼ

All but the additive terms vanish for a homopolymer, and are shared only by half between polymers of different kinds.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Mixtures:
    """Rows as the terms read them."""

    masses: sparse.csr_array  # float [rows, units]
    moles: sparse.csr_array
    kinds: np.ndarray  # int [rows]
    conditions: np.ndarray  # float32 [rows, columns]: scaled

    def take(self, rows: np.ndarray | slice) -> "Mixtures":
        """The rows at these positions."""
        return Mixtures(self.masses[rows], self.moles[rows], self.kinds[rows], self.conditions[rows])

    def shares(self, by_mole: bool) -> sparse.csr_array:
        """Mole or mass fractions, [rows, units]."""
        return self.moles if by_mole else self.masses


def additive_terms(first: Mixtures, second: Mixtures, likeness: np.ndarray, by_mole: bool) -> list[np.ndarray]:
    """The kernels [first, second] of the additive rule. If there are conditions, three more let them act on it."""
    one, other = first.shares(by_mole), second.shares(by_mole)
    terms = [one @ (other @ likeness).T, (one @ other.T).toarray()]
    if width := first.conditions.shape[1]:
        products = first.conditions.astype(float) @ second.conditions.T / width
        lengths = [(each.conditions.astype(float) ** 2).mean(axis=1) for each in (first, second)]
        near = np.exp(products - (lengths[0][:, None] + lengths[1]) / 2)
        terms += [products, near, near * terms[0]]
    return terms


def excess_terms(
    first: Mixtures, second: Mixtures, likeness: np.ndarray, by_mole: bool, levels: np.ndarray
) -> Iterator[np.ndarray]:
    """The other kernels [first, second]. ``likeness`` is k [units, units], and ``levels`` is T [units]."""
    one, other = first.shares(by_mole), second.shares(by_mole)
    of_one, of_other = one @ likeness, other @ likeness
    alike = (1 + (first.kinds[:, None] == second.kinds)) / 2
    yield 16 * alike * (one @ (other @ likeness**2 - of_other**2).T - of_one**2 @ other.T + (one @ of_other.T) ** 2)
    weighting, skew, curvature, basis, *pairs = zip(
        *(_moments(each, by_mole, levels) for each in (first, second)), strict=True
    )
    yield from (alike * (left @ (right @ likeness).T) for left, right in (weighting, skew))
    yield from (alike * np.outer(*both) for both in (curvature, basis))
    yield from (alike * (left @ right.T).toarray() for left, right in pairs)


def _moments(rows: Mixtures, by_mole: bool, levels: np.ndarray) -> tuple[sparse.csr_array, ...]:
    """Each row's part in the terms. Scaled so that a term is about one for equal shares of two unlike units."""
    shares = rows.shares(by_mole)
    weighting = 4 * (shares * levels - shares * (shares @ levels)[:, None])
    skew = 4 * (shares**2 - shares * (shares**2).sum(axis=1)[:, None])
    return weighting, skew, weighting @ levels, (rows.moles - rows.masses) @ levels, *_pairs(shares, levels)


def _pairs(shares: sparse.csr_array, levels: np.ndarray) -> list[sparse.csr_array]:
    """4wᵢwⱼ and 4wᵢwⱼ(wᵢ - wⱼ) for each pair i < j, then both times Tᵢ - Tⱼ. All are [rows, units²]."""
    count, width = shares.shape
    spans = zip(shares.indptr[:-1].tolist(), shares.indptr[1:].tolist(), strict=True)
    found = np.array([(row, *pair) for row, span in enumerate(spans) for pair in combinations(range(*span), 2)], int)
    rows, entries = found.reshape(-1, 3)[:, 0], found.reshape(-1, 3)[:, 1:].T
    (first, second), (one, other) = shares.indices[entries].astype(np.int64), shares.data[entries]
    even, gap = 4 * one * other, levels[first] - levels[second]
    terms = even, even * (one - other), even * gap, even * (one - other) * gap
    return [sparse.csr_array((term, (rows, first * width + second)), (count, width**2)) for term in terms]
