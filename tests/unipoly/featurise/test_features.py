import os

import numpy as np
import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.errors import StructureError
from unipoly.featurise import features, featurise
from unipoly.featurise.features import features_of, featurised_ahead, unit_features
from unipoly.featurise.naming import name_batch, named_chunks
from unipoly.records import Job
from unipoly.support.pool import Failure, Workers

UNITS = [f"*CC(*){'C' * length}{end}" for length in range(1, 11) for end in ("O", "F", "C#N")]
MIXED = [read_polymer(f"{kind}: *CC(*)Cl 30 mol% + *CCO* 70 mol%").key for kind in ("random", "blend")]


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setattr(features, "_known", {})
    monkeypatch.setattr(features, "_failed", {})


def test_features_from_workers_are_those_of_the_whole_record():
    keys = [*UNITS, *MIXED, UNITS[0]]
    for key, found in zip(keys, features_of(keys, 2), strict=True):
        record = featurise(Job.only(key))
        assert found.smiles == key
        assert [(part.smiles, share) for part, share in found.parts] == [(p.smiles, s) for p, s in record.parts]
        np.testing.assert_array_equal(found.descriptors.values, record.descriptors.values)
        np.testing.assert_array_equal(found.counts.keys, record.counts.keys)
        np.testing.assert_array_equal(found.counts.values, record.counts.values)


def test_chunks_arrive_with_nothing_left_to_compute(monkeypatch):
    chunks = [UNITS[:3], MIXED, [], UNITS[2:6], UNITS[6:7], UNITS[7:9]]
    arrived = []
    for chunk in featurised_ahead(chunks, list, 2):
        with monkeypatch.context() as patch:
            patch.setattr(features, "unit_features", None)
            arrived.append([each.smiles for each in features_of(chunk)])
    assert arrived == chunks


def test_a_unit_that_crashes_a_worker_costs_only_itself(monkeypatch):
    def fragile(units):
        return os._exit(1) if "*CC(*)CF" in units else unit_features(units)

    monkeypatch.setattr(features, "unit_features", fragile)
    assert len(list(featurised_ahead([UNITS[:3], UNITS[3:6]], list, 2))) == 2
    with pytest.raises(StructureError, match=r"could not process '\*CC\(\*\)CF'"):
        features_of(UNITS[:6])
    assert len(features_of([UNITS[0], *UNITS[2:6]])) == 5


def test_names_from_workers_are_those_of_this_process():
    chunks = [["*CCCC*", "CC"], ["*CC* 30 mol% + *CC(*)C"], ["*CC* + *CCO*", ""]]
    named = list(named_chunks(chunks, list, 2))
    assert named == [(chunk, name_batch(chunk)) for chunk in chunks]
    assert [(each.key, bool(each.reason)) for each in named[0][1]] == [("*C*", False), (None, True)]


def test_jobs_share_their_workers_and_outlive_each_others_failures():
    def process_ids(items):
        return [os._exit(1) if item == "crash" else os.getpid() for item in items]

    with Workers(1) as first:
        before = first.finish(first.start(process_ids, ["a"]))
    with Workers(1) as one, Workers(1) as other:
        assert one.finish(one.start(process_ids, ["a"])) == before
        crashing, innocent = one.start(process_ids, ["crash", "a"]), other.start(process_ids, ["b", "c"])
        assert [isinstance(each, Failure) for each in one.finish(crashing)] == [True, False]
        assert not any(isinstance(each, Failure) for each in other.finish(innocent))
