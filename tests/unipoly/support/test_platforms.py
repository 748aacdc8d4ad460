"""What can be simulated of macOS, and of an install without torch."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from unipoly.errors import UnipolyError
from unipoly.support.extras import EXTRAS, naming_what_to_install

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
from unipoly.embedding import placement
from unipoly.errors import UnipolyError
from unipoly_store import PolymerStore
placement.WORTH_AN_ACCELERATOR = 0
store = PolymerStore(sys.argv[1])
print(len(store.search("*CCCCCCCCCCS*", k=2)), len(store.search(text="a clear film", k=2)))
for job in (lambda: store.finetune("tg"), lambda: store.train("tg", head="fusion")):
    try:
        job()
    except UnipolyError as error:
        print(error)
"""


def test_on_macos_no_openmp_runtime_starts_threads():
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    assert subprocess.check_output([sys.executable, "-c", ON_MACOS], env=environment, text=True).strip() == "{1}"


def test_a_missing_openmp_library_is_named():
    with pytest.raises(UnipolyError, match="brew install libomp"), naming_what_to_install():
        raise OSError("dlopen(lib_lightgbm.dylib, 0x0006): Library not loaded: @rpath/libomp.dylib")


def test_without_torch_new_polymers_are_embedded_and_training_names_the_extra(own_store, lacking):
    script = lacking("torch", "torch_geometric", "transformers", "onnx", "lancedb") + WITHOUT_TORCH
    lines = subprocess.check_output([sys.executable, "-c", script, own_store.path], text=True).splitlines()
    assert lines[0] == "2 2"
    assert ['pip install ".[torch]"' in line for line in lines[1:]] == [True, True]


def test_another_missing_module_is_no_users_mistake():
    with pytest.raises(ModuleNotFoundError), naming_what_to_install():
        __import__("unipoly.nothing")


def test_the_extras_are_those_declared_and_every_dependency_has_a_floor():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for extra, modules in EXTRAS.items():
        names = [line.partition(">=")[0].partition("[")[0] for line in project["optional-dependencies"][extra]]
        assert [name.replace("-", "_") for name in names] == list(modules)
    assert [line for line in project["dependencies"] if ">=" not in line] == []
