"""Polymers as mixtures of homopolymers, for values that are found once for each piece of chain."""

from collections.abc import Sequence

import numpy as np

from unipoly.records import Features


class Pieces:
    """``records`` are the distinct units and junctions of some polymers. A homopolymer is its own only piece."""

    def __init__(self, polymers: Sequence[Features]) -> None:
        parts = [polymer.parts or ((polymer, 1.0),) for polymer in polymers]
        distinct = {part.smiles: part for each in parts for part, _ in each}
        place = {smiles: number for number, smiles in enumerate(distinct)}
        self.records = list(distinct.values())
        self._which = [place[part.smiles] for each in parts for part, _ in each]
        self._shares = np.array([share for each in parts for _, share in each])
        self._starts = np.cumsum([0, *map(len, parts[:-1])])

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Each polymer's mean of ``values`` [pieces, ...], by share of heavy atoms: [polymers, ...]."""
        return np.add.reduceat((values[self._which].T * self._shares).T, self._starts)
