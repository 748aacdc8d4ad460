"""Synthetic accessibility: RDKit's score (Ertl and Schuffenhauer, J. Cheminform. 2009, 1, 8) on a short chain."""

import math
from functools import lru_cache

from unipoly.chem.chain import Chain
from unipoly.labels.polymers import makeup

_FEWEST_ATOMS = 12  # The score takes a very small molecule for a rare one.


def sa_score(key: str) -> float:
    """From 1 (easy) to 10 (hard), for a ``Polymer.key``. A copolymer is as hard as its hardest unit."""
    return max(map(_of_unit, makeup(key).units))


@lru_cache(maxsize=4096)
def _of_unit(smiles: str) -> float:
    """Two units or more hold every link of the chain. The ends are capped, as a ``*`` would count as a rare atom."""
    from rdkit.Contrib.SA_Score import sascorer

    chain = Chain(smiles)
    count = max(2, math.ceil(_FEWEST_ATOMS / max(chain.heavy_atoms, 1)))
    return round(float(sascorer.calculateScore(chain.capped(count))), 2)
