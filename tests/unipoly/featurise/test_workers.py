import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from unipoly.errors import StructureError
from unipoly.featurise import featurise, featurise_batch
from unipoly.featurise.workers import featurise_all
from unipoly.records import Job

JOBS = [Job(f"*CC(*){'C' * length}") for length in range(1, 21)]


def test_records_do_not_depend_on_the_workers():
    for job, record in zip(JOBS * 2, featurise_all(JOBS * 2, 2), strict=True):
        alone = featurise(job)
        assert record.smiles == job.smiles
        np.testing.assert_allclose(record.conformer.positions, alone.conformer.positions, atol=1e-4)


def test_a_crash_or_hang_costs_only_that_conformer():
    def fragile(jobs):
        shaped = [job.smiles for job in jobs if job.make_conformer]
        if "*CC(*)CC" in shaped:
            os._exit(1)
        if "*CC(*)CCC" in shaped:
            time.sleep(600)
        return featurise_batch(jobs)

    records = list(featurise_all(JOBS, 2, function=fragile, timeout=6))
    assert [record.smiles for record in records] == [job.smiles for job in JOBS]
    assert [record.smiles for record in records if record.conformer is None] == ["*CC(*)CC", "*CC(*)CCC"]


def test_a_polymer_that_always_fails_is_reported():
    def broken(jobs):
        if any(job.smiles == "*CC(*)CC" for job in jobs):
            raise ValueError("no")
        return featurise_batch(jobs)

    failed = []
    records = list(featurise_all(JOBS[:3], 1, function=broken, on_failure=lambda job, _: failed.append(job.smiles)))
    assert (len(records), failed) == (2, ["*CC(*)CC"])
    with pytest.raises(StructureError, match="could not process"):
        list(featurise_all(JOBS[1:2], 1, function=broken))


BUSY_PARENT = """
import os
from unipoly.featurise.workers import featurise_all
from unipoly.records import Job

def busy(jobs):
    os.write(1, b"busy\\n")
    return sum(range(10**12))  # Never lets go of the GIL.

list(featurise_all([Job("*CC*")] * 64, 2, function=busy))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, a worker ends once it has the GIL again")
def test_busy_workers_end_with_a_killed_parent():
    command = [sys.executable, "-c", BUSY_PARENT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == [b"busy\n"] * 2
        parent.kill()
        try:
            parent.communicate(timeout=3)  # The pipes close when the last process that inherited them has ended.
        except subprocess.TimeoutExpired:
            os.killpg(parent.pid, signal.SIGKILL)
            raise
