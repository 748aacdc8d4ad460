"""A run on a real cluster takes over a minute, so it is checked by benchmarks/ray_cluster.py."""

import socket

import numpy as np
import pytest

from unipoly.embedding import cluster
from unipoly.errors import UnipolyError
from unipoly.featurise import featurise
from unipoly.records import Job
from unipoly.support.cluster import own_versions


@pytest.mark.parametrize("address", ["local", "", "head", "127.0.0.1:port", "ray://127.0.0.1:10001"])
def test_what_is_not_an_address_is_refused(address, tmp_path):
    with pytest.raises(UnipolyError, match="HOST:PORT"):
        next(cluster.embed_on_ray([Job("*C*")], tmp_path, address, "cpu"))


def test_a_silent_address_is_refused_at_once(tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(UnipolyError, match="No Ray cluster answers"):
            next(cluster.embed_on_ray([Job("*C*")], tmp_path, address, "cpu"))


@pytest.mark.parametrize(("gpus", "device", "each", "actors"), [(3, "auto", 1, 3), (3, "cpu", 0, 4), (0, "auto", 0, 4)])
def test_there_is_an_actor_for_each_gpu_or_for_every_second_cpu(gpus, device, each, actors):
    options = cluster._actor_options(8, gpus, device)
    assert (options["num_gpus"], options["compute"].max_size) == (each, actors)


def test_cuda_needs_a_gpu():
    with pytest.raises(UnipolyError, match="no GPU"):
        cluster._actor_options(8, 0, "cuda")


def test_a_task_gives_the_local_record_and_reports_failures():
    jobs = [Job("*CC(*)C"), Job("not a structure")]
    (record,), failures = cluster._unpack(cluster._featurise(cluster._pack(jobs), own_versions()))
    np.testing.assert_array_equal(record.conformer.positions, featurise(jobs[0]).conformer.positions)
    assert [job for job, _ in failures] == jobs[1:]


def test_a_node_with_another_rdkit_refuses_to_work():
    with pytest.raises(UnipolyError, match="other vectors"):
        cluster._featurise(cluster._pack([]), own_versions() | {"rdkit": "2020.3.1"})
