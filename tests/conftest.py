import shutil
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

EXAMPLE = Path(__file__).parents[1] / "examples" / "polymers.csv"


def open_store(path):
    from unipoly_store import PolymerStore

    return PolymerStore(path)


@pytest.fixture(scope="session")
def example_store(tmp_path_factory):
    """The example file's store. Tests must not change it."""
    store = open_store(tmp_path_factory.mktemp("example") / "polymers.lancedb")
    store.ingest(EXAMPLE)
    return store


@pytest.fixture
def own_store(example_store, tmp_path):
    """A copy of the example store that a test may change."""
    return open_store(shutil.copytree(example_store.path, tmp_path / "own.lancedb"))


@pytest.fixture
def empty_store(tmp_path):
    """A store that does not exist yet."""
    return open_store(tmp_path / "new.lancedb")


@pytest.fixture
def write_csv(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def cli():
    from unipoly_store.cli.main import main

    def run(*arguments, store=None):
        chosen = [] if store is None else ["--store", store.path]
        return CliRunner().invoke(main, [str(item) for item in (*arguments, *chosen)], catch_exceptions=False)

    return run
