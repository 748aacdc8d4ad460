from functools import cache

import numpy as np
import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.featurise import featurise
from unipoly.featurise.mixtures import Mixture
from unipoly.heads.features.inputs import Inputs, stack_counts
from unipoly.records import Job, has_several_units


@cache
def _record(smiles):
    job = Job(smiles, make_conformer=False)
    return Mixture.of(job).record(lambda piece: _record(piece.smiles)) if has_several_units(smiles) else featurise(job)


@pytest.fixture(scope="session")
def inputs_of():
    """Makes the real descriptors and counts of polymers in the one-line form."""

    def make(lines):
        records = [_record(read_polymer(line).key) for line in lines]
        descriptors = np.array([record.descriptors.values for record in records])
        keys = np.array([record.smiles for record in records], object)
        return Inputs(keys, stack_counts([record.counts for record in records]), {"descriptors": descriptors})

    return make
