from types import SimpleNamespace

import numpy as np
import pytest

from unipoly.errors import UnipolyError
from unipoly.labels.roles import CALIBRATION, TEST, TRAINING, VALIDATION, assign_roles
from unipoly.labels.target import Target
from unipoly.training.finetune.data import Dataset


def dataset(size, *labelled):
    """Polymers named by their row. Each further argument gives the rows that have one property."""
    labels = np.full((size, len(labelled)), np.nan)
    for column, rows in enumerate(labelled):
        labels[rows, column] = np.arange(size)[rows]
    records = [SimpleNamespace(smiles=str(row), text="") for row in range(size)]
    return Dataset(records, [Target(f"p{column}") for column in range(len(labelled))], labels, [""] * size)


def counts(roles):
    return [int((roles == role).sum()) for role in (TRAINING, VALIDATION, CALIBRATION, TEST)]


@pytest.mark.parametrize(
    ("size", "expected"), [(30, [13, 4, 9, 4]), (1000, [700, 100, 100, 100]), (20_000, [16_500, 1000, 500, 2000])]
)
def test_a_tenth_is_the_test_set(size, expected):
    data = dataset(size, slice(None))
    assert counts(assign_roles(data.labels, data.polymers, data.targets, data.unseen([]), seed=0)) == expected


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_property_gets_its_own_share_of_each_set(seed):
    data = dataset(1000, slice(None), slice(40))
    roles = assign_roles(data.labels, data.polymers, data.targets, data.unseen([]), seed)
    assert counts(roles) == [700, 100, 100, 100]
    assert counts(roles[:40]) == [23, 4, 9, 4]


def test_the_seed_alone_decides_the_split():
    data = dataset(100, slice(None))
    first, again, other = (
        assign_roles(data.labels, data.polymers, data.targets, data.unseen([]), seed).tolist() for seed in (1, 1, 2)
    )
    assert first == again != other


def test_polymers_that_the_model_has_seen_are_never_held_out():
    data = dataset(200, slice(None))
    roles = assign_roles(data.labels, data.polymers, data.targets, data.unseen(map(str, range(150))), seed=0)
    assert counts(roles[:150]) == [150, 0, 0, 0]
    assert counts(roles[150:]) == [31, 5, 9, 5]


def test_too_few_or_constant_labels_are_refused():
    with pytest.raises(UnipolyError, match=r"30 polymers with p1, and there are 29\. Ingest"):
        dataset(100, slice(None), slice(29)).unseen([])
    with pytest.raises(UnipolyError, match="20 that this model has not trained on"):
        dataset(100, slice(None)).unseen(map(str, range(80)))
    constant = dataset(40, slice(None))
    constant.labels[:] = 1.0
    with pytest.raises(UnipolyError, match="same p0"):
        constant.unseen([])


def test_slips_are_left_out_and_test_labels_choose_no_scale(model_records):
    records = model_records * 5
    gaps = 5 + np.arange(len(records)) % len(model_records) / 10
    tested = np.arange(len(records)) >= 4 * len(model_records)
    wide = np.where(tested, gaps * 30, gaps)
    gaps[0] *= 1000
    data = Dataset(records, [Target("gap"), Target("wide")], np.c_[gaps, wide], [""] * len(records)).vetted(tested)
    assert np.flatnonzero(np.isnan(data.labels[:, 0])).tolist() == [0]
    assert [(target.log, target.possible[0]) for target in data.targets] == [(False, 0), (False, 0)]
