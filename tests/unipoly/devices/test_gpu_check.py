"""The script for a GPU machine, run on the CPU."""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

CHECKOUT = Path(__file__).parents[3]
SCRIPT = CHECKOUT / "benchmarks" / "gpu_check"
NOT_THERE = ("rdkit", "lance", "lancedb", "duckdb", "loky", "lightgbm", "tenacity", "unipoly_store")


@pytest.fixture
def part(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPT)
    return import_module


def test_it_runs_without_chemistry_databases_or_a_model_cache(part, lacking, tmp_path, monkeypatch):
    monkeypatch.setattr("unipoly.pretraining.captions.MOST_NOTES", 8)
    part("preparing").prepare(tmp_path / "inputs", CHECKOUT, quick=True)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    code = lacking(*NOT_THERE) + f"import runpy\nrunpy.run_path({str(SCRIPT)!r}, run_name='__main__')"
    options = ["run", tmp_path / "inputs", "--device", "cpu", "--output", tmp_path / "results.json"]
    subprocess.run([sys.executable, "-c", code, *options], check=True)
    checks = json.loads((tmp_path / "results.json").read_bytes())["checks"]
    assert [result["agrees"] and result["rate"] > 0 for result in checks.values()] == [True] * 6


@pytest.mark.parametrize(
    ("found", "agrees"), [([[1, 2], [np.nan] * 2], True), ([[1, 3], [np.nan] * 2], False), ([[np.nan] * 2] * 2, False)]
)
def test_other_or_missing_vectors_disagree(part, found, agrees):
    values = {"cpu": np.float32([[1, 2], [np.nan] * 2]), "cuda": np.float32(found)}
    outcome = part("jobs").Outcome
    assert part("checking").compare(lambda device: outcome({"v": values[device]}, 1), "cuda", True)["agrees"] == agrees


@pytest.mark.parametrize(("last", "agrees"), [(1.01, True), (1.9, False), (np.nan, False)])
def test_a_loss_that_does_not_follow_the_cpus_disagrees(part, last, agrees):
    runs = {"cpu": np.array([2, 1.0]), "cuda": np.array([2, last])}
    outcome = part("jobs").Outcome
    assert (
        part("checking").compare(lambda device: outcome({"loss": runs[device]}, 1), "cuda", False)["agrees"] == agrees
    )
