"""Kills, full disks and concurrent writers. With UNIPOLY_STRESS=1: 20 kills and 10 rounds of two writers."""

import contextlib
import errno
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from unipoly_store import PolymerStore
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.transaction import Transaction

KILLS, ROUNDS = (20, 10) if os.environ.get("UNIPOLY_STRESS") else (2, 1)
# The command line, with chunks small enough that a short run commits several.
DRIVER = """
from unipoly.embedding import stream
from unipoly_store.cli.main import main
stream.CHUNK_SIZE = 8
main()
"""
CONTENTS = (
    "SELECT polymer_id, smiles, names, caption FROM polymers ORDER BY ALL",
    "SELECT polymer_id FROM embeddings ORDER BY ALL",
    "SELECT polymer_id, property, value, list_sort(sources) FROM measurements ORDER BY ALL",
    "FROM components ORDER BY ALL",
    "FROM rejects ORDER BY ALL",
)


def table(numbers):
    units = [f"*CC(*){'C' * (1 + n // 4)}{('F', 'Cl', 'Br', 'I')[n % 4]}" for n in numbers]
    units = [f"{unit} {n} mol% + *CC(*)C#N" if n % 3 == 2 else unit for n, unit in zip(numbers, units, strict=True)]
    rows = "".join(f"P{n},{unit},{200 + n}\n" for n, unit in zip(numbers, units, strict=True))
    return f"name,smiles,Tg (K)\n{rows}bad,*CC,1\n"


def start(store, file):
    command = [sys.executable, "-c", DRIVER, "ingest", str(file), "--store", str(store.path)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True)


def finish(process):
    _, log = process.communicate(timeout=300)
    assert process.returncode == 0, log.decode()


def contents(store):
    return [store.sql(query).to_pylist() for query in CONTENTS]


def assert_consistent(store):
    if store.exists:
        assert "integrity" not in store.check()["kind"].to_pylist()
        assert store.sql("FROM polymers ANTI JOIN entries USING (polymer_id)").num_rows == 0


def test_the_same_command_finishes_what_a_kill_interrupted(write_csv, tmp_path, example_store):
    file = write_csv("lab.csv", table(range(48)))
    whole = PolymerStore(tmp_path / "whole")
    began = time.monotonic()
    finish(start(whole, file))
    duration = time.monotonic() - began
    moments = random.Random(0)
    for attempt in range(KILLS):
        store = PolymerStore(tmp_path / f"killed{attempt}")
        process = start(store, file)
        time.sleep(moments.uniform(0.3, 1) * duration)
        os.killpg(process.pid, signal.SIGINT if attempt % 4 == 1 else signal.SIGKILL)
        process.communicate(timeout=60)
        assert_consistent(store)
        store.ingest(file)
        assert contents(store) == contents(whole)


def test_a_failure_at_any_write_loses_nothing(own_store, write_csv, tmp_path, monkeypatch):
    own_store.ingest(write_csv("lab.csv", table([0, 1])))
    file = write_csv("lab.csv", table([1, 2]))
    before = contents(own_store)[2]
    whole = PolymerStore(shutil.copytree(own_store.path, tmp_path / "whole"))
    whole.ingest(file, replace=True)

    @contextlib.contextmanager
    def disk_full_at(step):
        steps = itertools.count()

        def failing(write):
            def guarded(*arguments):
                if next(steps) == step:
                    raise OSError(errno.ENOSPC, "No space left on device")
                return write(*arguments)

            return guarded

        with monkeypatch.context() as patch:
            patch.setattr(Transaction, "pin", failing(Transaction.pin))
            patch.setattr(Catalog, "save", failing(Catalog.save))
            yield

    for step in itertools.count():
        with contextlib.suppress(OSError), disk_full_at(step):
            own_store.ingest(file, replace=True)
            break
        assert_consistent(own_store)
        assert contents(own_store)[2] == before
    assert step > 5
    assert contents(own_store) == contents(whole)


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_two_writers_and_a_reader(write_csv, tmp_path, example_store, seed):
    choose = random.Random(seed)
    samples = [choose.sample(range(40), 25) for _ in "ab"]
    files = [write_csv(f"{name}.csv", table(sample)) for name, sample in zip("ab", samples, strict=True)]
    store = PolymerStore(tmp_path / "shared")
    writers = [start(store, file) for file in files]
    while any(writer.poll() is None for writer in writers):
        if store.exists and store.read().count("polymers"):
            assert store.sql("FROM polymers ANTI JOIN embeddings USING (polymer_id)").num_rows == 0
            assert store.search(store.sql("SELECT min(smiles) FROM polymers")[0][0].as_py()).num_rows
        time.sleep(0.5)
    for writer in writers:
        finish(writer)
    expected = sorted(200 + number for number in (*samples[0], *samples[1]))
    assert store.sql("SELECT value FROM measurements ORDER BY 1")[0].to_pylist() == expected
    assert store.read().count("polymers") == len(set(expected))
    assert store.check().num_rows == 0
