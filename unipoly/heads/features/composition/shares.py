"""Polymers as sparse rows of shares of their units."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from unipoly.heads.features.composition.arrangement import Arrangement


def units_of(polymers: Iterable[Arrangement]) -> list[str]:
    """Every unit that these polymers hold, in alphabetical order."""
    return sorted({unit for polymer in polymers for unit in polymer.units})


def share_matrix(polymers: Sequence[Arrangement], units: Sequence[str], *, by_mole: bool = False) -> sparse.csr_array:
    """Mass or mole fractions [polymers, units]. ``units`` must hold every unit of the polymers."""
    place = {unit: column for column, unit in enumerate(units)}
    shares = [share for polymer in polymers for share in (polymer.moles if by_mole else polymer.masses)]
    columns = [place[unit] for polymer in polymers for unit in polymer.units]
    starts = np.cumsum([0, *(len(polymer.units) for polymer in polymers)])
    return sparse.csr_array((shares, columns, starts), (len(polymers), len(units)), dtype=float)
