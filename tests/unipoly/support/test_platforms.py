"""What can be simulated of macOS, and what an install needs."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from unipoly.errors import UnipolyError
from unipoly.support.extras import naming_what_to_install

ROOT = Path(__file__).parents[3]

ON_MACOS = """
import sys, threadpoolctl, torch
torch.set_num_threads(2)
real, sys.platform = sys.platform, "darwin"
import unipoly
sys.platform = real
import lightgbm
print({pool["num_threads"] for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "openmp"})
"""

WITHOUT_TORCH = """
import sys
from unipoly_store import PolymerStore
store = PolymerStore(sys.argv[1])
print(len(store.search("*CCCCCCCCCCS*", k=2)), len(store.search(text="a clear film", k=2)))
"""


def test_on_macos_no_openmp_runtime_starts_threads():
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    assert subprocess.check_output([sys.executable, "-c", ON_MACOS], env=environment, text=True).strip() == "{1}"


def test_a_missing_openmp_library_is_named():
    with pytest.raises(UnipolyError, match="brew install libomp"), naming_what_to_install():
        raise OSError("dlopen(lib_lightgbm.dylib, 0x0006): Library not loaded: @rpath/libomp.dylib")


def test_a_first_search_on_a_cpu_imports_no_torch(own_store, lacking):
    script = lacking("torch", "torch_geometric", "transformers", "onnx", "lancedb") + WITHOUT_TORCH
    lines = subprocess.check_output([sys.executable, "-c", script, own_store.path], text=True).splitlines()
    assert lines[0] == "2 2"


def test_every_dependency_has_a_floor():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert [line for line in project["dependencies"] if ">=" not in line] == []
