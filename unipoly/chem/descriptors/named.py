"""Named physical descriptors of the infinite chain.

Every descriptor is intensive (per heavy atom, backbone bond, mass or volume, or an extreme over the chain), so none
depends on where the repeat unit was cut or how often it was repeated.

Stores, models and heads ask for descriptors by name, so a name keeps its meaning for good. One may be added anywhere.
To change one, add the new form under a new name and go on computing the old.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from unipoly.chem.cell import Cells, Columns
from unipoly.chem.chain import Chain
from unipoly.chem.descriptors import bulk, shape
from unipoly.chem.descriptors.groups import group_descriptors
from unipoly.chem.descriptors.huckel import huckel_descriptors
from unipoly.records import Descriptors

MOST_PAIRS = 150_000  # Of atoms within units, in one batch. This bounds the memory, and keeps arrays in the cache.


def descriptor_columns(chains: Sequence[Chain]) -> Columns:
    """Compute every descriptor of a batch, by name. A chain's values do not depend on the others."""
    cells = Cells(chains)
    atoms = bulk.atom_contributions(cells)
    return {
        **bulk.composition_descriptors(cells, atoms),
        **bulk.packing_descriptors(cells, atoms),
        **shape.flexibility_descriptors(cells, atoms),
        **shape.side_chain_descriptors(cells, atoms),
        **shape.ring_descriptors(cells),
        **shape.conjugation_descriptors(cells),
        **huckel_descriptors(cells, atoms),
        **bulk.index_descriptors(cells, atoms),
        **group_descriptors(cells),
    }


def named_descriptors(chain: Chain) -> dict[str, float]:
    """The descriptors of one chain. For many, ``describe`` is several times quicker."""
    return {name: float(values[0]) for name, values in descriptor_columns([chain]).items()}


def describe(chains: Sequence[Chain]) -> Descriptors:
    """The descriptors of any number of chains, as float32 [chains, names]."""
    parts = [np.array(list(descriptor_columns(batch).values()), np.float32).T for batch in _batches(chains)]
    return Descriptors(DESCRIPTOR_NAMES, np.concatenate([np.empty((0, len(DESCRIPTOR_NAMES)), np.float32), *parts]))


def _batches(chains: Sequence[Chain]) -> Iterator[Sequence[Chain]]:
    start = pairs = 0
    for stop, chain in enumerate(chains, start=1):
        pairs += len(chain.atoms) ** 2
        if pairs >= MOST_PAIRS or stop == len(chains):
            yield chains[start:stop]
            start, pairs = stop, 0


DESCRIPTOR_NAMES = tuple(named_descriptors(Chain("*C*")))
