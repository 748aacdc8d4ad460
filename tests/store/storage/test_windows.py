"""Windows's rule that an open file cannot be replaced, simulated."""

from pathlib import Path

import pytest

from unipoly.support import files
from unipoly_store.storage.catalog import CATALOG_FILE


@pytest.fixture
def refusing(monkeypatch):
    """Have a method of ``Path`` refuse the catalog this many times. Gives the list of refusals."""

    def refuse(method, times):
        original, refusals = getattr(Path, method), []

        def call(*paths):
            if Path(paths[-1]).name == CATALOG_FILE and len(refusals) < times:
                refusals.append(paths)
                raise PermissionError(13, "Access is denied", str(paths[-1]))
            return original(*paths)

        monkeypatch.setattr(Path, method, call)
        return refusals

    monkeypatch.setattr(files, "OPEN_FILES_ARE_LOCKED", True)
    return refuse


def test_a_commit_waits_for_a_reader_to_close_the_catalog(numbers, refusing):
    refusals = refusing("replace", 3)
    numbers.add(4)
    assert (len(refusals), numbers.stored()) == (3, [1, 2, 3, 4])


def test_a_reader_waits_while_the_catalog_is_replaced(numbers, refusing):
    refusals = refusing("read_bytes", 3)
    assert (numbers.stored(), len(refusals)) == ([1, 2, 3], 3)


def test_a_catalog_that_stays_open_fails_the_job_and_loses_nothing(numbers, refusing, monkeypatch):
    monkeypatch.setattr(files, "PATIENCE", 0)
    refusing("replace", 1)
    with pytest.raises(PermissionError):
        numbers.add(4)
    assert numbers.stored() == [1, 2, 3]
    numbers.add(5)
    assert numbers.stored() == [1, 2, 3, 5]
