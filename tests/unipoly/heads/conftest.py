from dataclasses import replace

import numpy as np
import pytest

from unipoly.heads.features.inputs import Inputs, stack_counts
from unipoly.records import Counts


@pytest.fixture(scope="session")
def synthetic():
    """Makes polymers in families that share Morgan keys, with a smooth target that two of ten descriptors set."""

    def make(size, seed=0, noise=0.1, families=range(6)):
        random = np.random.default_rng(seed)
        family = random.choice(families, size)
        keys = [np.unique(np.r_[7, 1000 * (one + 1) + random.choice(14, 10)]).astype(np.uint32) for one in family]
        descriptors = random.normal(size=(size, 10)).astype(np.float32)
        vectors = (descriptors[:, :2] @ np.random.default_rng(0).normal(size=(2, 16))).astype(np.float32)
        blocks = {
            "descriptors": descriptors,
            "morgan": (np.repeat(descriptors, 4, axis=1) > np.tile([-1, -0.3, 0.3, 1], 10)).astype(np.uint8),
            "graph_vec": vectors + 1 + np.linspace(-3, 3, 16, dtype=np.float32),
            "geometry_vec": np.where(np.arange(size)[:, None] % 7 == 0, np.nan, vectors),
        }
        smiles = np.array([f"*C{'C' * seed}O{'C' * index}*" for index in range(size)], dtype=object)
        counts = stack_counts([Counts(one, np.full(len(one), 0.1, np.float32)) for one in keys])
        targets = 300 + 50 * (descriptors[:, 0] + np.sin(descriptors[:, 1]) + noise * random.normal(size=size))
        return Inputs(smiles, counts, blocks), targets.astype(float)

    return make


@pytest.fixture(scope="session")
def under():
    """Puts some polymers, by position, under conditions that are given as a value for each row or one for all."""

    def make(inputs, polymers, **conditions):
        polymers, *columns = np.broadcast_arrays(np.atleast_1d(polymers), *conditions.values())
        typed = [column.astype(float if column.dtype.kind in "fi" else object) for column in columns]
        return replace(inputs.take(polymers), conditions=dict(zip(conditions, typed, strict=True)))

    return make
