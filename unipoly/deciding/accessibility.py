"""Synthetic accessibility: RDKit's score (Ertl and Schuffenhauer, J. Cheminform. 2009, 1, 8) on a short chain."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from unipoly.chem.chain import Chain
from unipoly.labels.polymers import makeup
from unipoly.support.batching import batched
from unipoly.support.pool import Failure, Workers

_BATCH = 128
_FEWEST_ATOMS = 12  # The score takes a very small molecule for a rare one.


def sa_score(key: str) -> float:
    """From 1 (easy) to 10 (hard), for a ``Polymer.key``. A copolymer is as hard as its hardest unit."""
    return max(map(_of_unit, makeup(key).units))


def sa_scores(keys: Sequence[str], workers: int | None) -> np.ndarray:
    """``sa_score`` of each. Many are scored in workers, where one that RDKit fails on gets NaN."""
    if len(keys) <= 4 * _BATCH:
        return np.array(_scores(keys), float)
    with Workers(workers) as pool:
        tasks = [pool.start(_scores, batch) for batch in batched(keys, _BATCH)]
        return np.array([np.nan if isinstance(each, Failure) else each for task in tasks for each in pool.finish(task)])


def _scores(keys: Sequence[str]) -> list[float]:
    return list(map(sa_score, keys))


@lru_cache(maxsize=4096)
def _of_unit(smiles: str) -> float:
    """Two units or more hold every link of the chain. The ends are capped, as a ``*`` would count as a rare atom."""
    from rdkit.Contrib.SA_Score import sascorer

    chain = Chain(smiles)
    count = max(2, math.ceil(_FEWEST_ATOMS / max(chain.heavy_atoms, 1)))
    return round(float(sascorer.calculateScore(chain.capped(count))), 2)
