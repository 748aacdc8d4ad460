"""A run on a real cluster takes over a minute, so it is checked by benchmarks/ray_cluster.py."""

import os

import pytest

from unipoly.errors import UnipolyError
from unipoly.support.cluster import own_versions, run_batch
from unipoly.support.pool import Failure


def test_an_item_that_crashes_on_a_node_costs_only_itself():
    results = run_batch(lambda items: [each or os._exit(1) for each in items], [1, 0, 3], own_versions())
    assert results[::2] == [1, 3] and isinstance(results[1], Failure)


def test_a_node_with_another_rdkit_takes_no_batch():
    with pytest.raises(UnipolyError, match="other vectors"):
        run_batch(list, [1], own_versions() | {"rdkit": "2020.3.1"})
