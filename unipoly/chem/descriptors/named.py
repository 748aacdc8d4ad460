"""Named physical descriptors of the infinite chain.

Every descriptor is intensive (per heavy atom, backbone bond, mass or volume, or an extreme over the chain), so none
depends on where the repeat unit was cut or how often it was repeated.

Stores, models and heads ask for descriptors by name, so a name keeps its meaning for good. One may be added anywhere.
To change one, add the new form under a new name and go on computing the old.
"""

import numpy as np

from unipoly.chem.cell import unit_cell
from unipoly.chem.chain import Chain
from unipoly.chem.descriptors import bulk, shape
from unipoly.chem.descriptors.groups import group_descriptors
from unipoly.chem.descriptors.huckel import huckel_descriptors


def named_descriptors(chain: Chain) -> dict[str, float]:
    """Compute every descriptor, by name."""
    cell = unit_cell(chain)
    atoms = bulk.atom_contributions(cell)
    return {
        **bulk.composition_descriptors(cell, atoms),
        **bulk.packing_descriptors(cell, atoms),
        **shape.flexibility_descriptors(cell, atoms),
        **shape.side_chain_descriptors(cell, atoms),
        **shape.ring_descriptors(cell),
        **shape.conjugation_descriptors(cell),
        **huckel_descriptors(cell, atoms),
        **bulk.index_descriptors(cell, atoms),
        **group_descriptors(cell),
    }


def chain_descriptors(chain: Chain) -> np.ndarray:
    """Compute the descriptors as float32 [descriptors], in the order of ``DESCRIPTOR_NAMES``."""
    return np.array(list(named_descriptors(chain).values()), dtype=np.float32)


DESCRIPTOR_NAMES = tuple(named_descriptors(Chain("*C*")))
