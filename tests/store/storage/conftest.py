from datetime import timedelta

import pyarrow as pa
import pytest

from unipoly_store.storage.database import Database


class Numbers(Database):
    """A store with one table of numbered rows, which needs no model."""

    @staticmethod
    def rows(numbers):
        return pa.table(
            {"polymer_id": pa.array([f"p{n}" for n in numbers], pa.string()), "n": pa.array(numbers, pa.int64())}
        )

    def add(self, *numbers):
        with self.write(create=True) as transaction:
            for number in numbers:
                transaction.append("numbers", self.rows([number]))

    def replace(self, *numbers):
        with self.write() as transaction:
            transaction.overwrite("numbers", self.rows(numbers))

    def stored(self, snapshot=None):
        return sorted(Database(self.path).read(snapshot).table("numbers")["n"].to_pylist())


@pytest.fixture
def numbers(tmp_path):
    store = Numbers(tmp_path / "numbers")
    store.add(1, 2, 3)
    return store


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr("unipoly_store.storage.housekeeping.GRACE", timedelta(seconds=-60))
