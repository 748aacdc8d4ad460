import shutil

import pytest

from unipoly_store import PolymerStore


@pytest.fixture(scope="session")
def trained_store(example_store, tmp_path_factory):
    """The example store with heads for tg and resistivity. Tests must not change it."""
    store = PolymerStore(shutil.copytree(example_store.path, tmp_path_factory.mktemp("trained") / "store"))
    store.train("tg", head="gp", cv=3)
    store.train("resistivity", head="gp", cv=4, compare=False)
    return store


@pytest.fixture
def own_trained_store(trained_store, tmp_path):
    return PolymerStore(shutil.copytree(trained_store.path, tmp_path / "trained"))
