"""What plain LanceDB sees of a store, and what it can do to one."""

import shutil
import tarfile
from datetime import timedelta
from pathlib import Path

import lancedb
import pytest

from unipoly_store import PolymerStore
from unipoly_store.storage import indexes
from unipoly_store.storage.snapshots import snapshot

pytestmark = pytest.mark.filterwarnings("ignore:optimize")

OPTIONS = [{}, {"cleanup_older_than": timedelta(0)}, {"cleanup_older_than": timedelta(0), "delete_unverified": True}]


def plain(store, name="numbers"):
    return lancedb.connect(store.path).open_table(name)


def seen(store):
    return sorted(plain(store).to_arrow()["n"].to_pylist())


def optimize_all(store, options):
    for name in lancedb.connect(store.path).list_tables().tables:
        plain(store, name).optimize(**options)


def room(store):
    return sum({file.stat().st_ino: file.stat().st_size for file in store.path.glob("**/data/*")}.values())


@pytest.mark.parametrize("options", OPTIONS)
def test_optimize_at_any_moment_harms_nothing(numbers, options):
    snapshot(numbers, "create", "first")
    optimize_all(numbers, options)
    with numbers.write() as transaction:
        transaction.delete_polymers("numbers", ["p1"])
        transaction.append("numbers", numbers.rows([4]))
        optimize_all(numbers, options)
        assert seen(numbers) == numbers.stored() == [1, 2, 3]
        transaction.commit()
        optimize_all(numbers, options)
        transaction.append("numbers", numbers.rows([5]))
    optimize_all(numbers, options)
    assert seen(numbers) == numbers.stored() == [2, 3, 4, 5]
    snapshot(numbers, "restore", "first")
    optimize_all(numbers, options)
    assert seen(numbers) == numbers.stored() == [1, 2, 3]
    assert numbers.stored("before-restore-1") == [2, 3, 4, 5]
    assert plain(numbers).tags.list() == {}


def test_an_upgraded_store_is_as_safe(tmp_path):
    with tarfile.open(Path(__file__).parent / "formats" / "format_1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    store = PolymerStore(tmp_path / "format_1")
    store.snapshot("create", "upgraded")
    optimize_all(store, OPTIONS[-1])
    store.remove(polymer="PS")
    optimize_all(store, OPTIONS[-1])
    query = "SELECT * FROM polymers JOIN embeddings USING (polymer_id)"
    assert [store.sql(query, snapshot=name).num_rows for name in (None, "upgraded", "first")] == [11, 12, 13]
    assert plain(store, "polymers").count_rows() == 11
    assert plain(store, "reports").schema == store.read().dataset("reports").schema


def test_an_interrupted_job_shows_what_it_committed(numbers):
    with pytest.raises(KeyboardInterrupt), numbers.write() as transaction:
        transaction.append("numbers", numbers.rows([4]))
        transaction.commit()
        transaction.append("numbers", numbers.rows([5]))
        transaction.append("other", numbers.rows([5]))
        raise KeyboardInterrupt
    assert seen(numbers) == [1, 2, 3, 4]
    assert lancedb.connect(numbers.path).list_tables().tables == ["numbers"]


def test_the_next_writer_catches_up_after_a_kill(numbers, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("unipoly_store.storage.database.tidy", lambda transaction: None)
        numbers.add(4)
    reader = plain(numbers)
    assert reader.count_rows() == 3
    numbers.add()
    reader.checkout_latest()
    assert reader.count_rows() == 4


@pytest.mark.parametrize(
    ("edit", "edited"),
    [
        (lambda table, rows: table.add(rows), [1, 2, 3, 9]),
        (lambda table, rows: table.add(rows, mode="overwrite"), [9]),
        (lambda table, rows: table.delete("n = 2"), [1, 3]),
        (lambda table, rows: table.update("n = 2", {"n": 9}), [1, 3, 9]),
    ],
)
def test_another_programs_rows_stay_out_and_are_kept_under_a_tag(numbers, edit, edited, no_grace, caplog):
    edit(plain(numbers), numbers.rows([9]))
    assert numbers.stored() == [1, 2, 3]
    numbers.add(4)
    assert seen(numbers) == numbers.stored() == [1, 2, 3, 4]
    table = plain(numbers)
    (tag,) = table.tags.list()
    table.checkout(tag)
    assert sorted(table.to_arrow()["n"].to_pylist()) == edited
    assert tag in caplog.text


def test_a_dropped_table_comes_back_and_another_programs_table_is_left_alone(numbers):
    connection = lancedb.connect(numbers.path)
    connection.drop_table("numbers")
    connection.create_table("mine", numbers.rows([7]))
    numbers.add()
    assert (seen(numbers), plain(numbers, "mine").count_rows()) == ([1, 2, 3], 1)


def test_a_table_that_a_restore_takes_away_is_emptied(numbers):
    snapshot(numbers, "create", "first")
    with numbers.write() as transaction:
        transaction.append("later", numbers.rows([7]))
    snapshot(numbers, "restore", "first")
    assert plain(numbers, "later").count_rows() == 0
    snapshot(numbers, "restore", "before-restore-1")
    assert plain(numbers, "later").count_rows() == 1


def test_the_mirror_takes_no_room_and_has_the_indexes(numbers, tmp_path, monkeypatch, no_grace):
    monkeypatch.setattr(indexes, "MIN_ROWS", 1)
    plain(numbers).optimize()
    numbers.add(4)
    own = sum(file.stat().st_size for file in numbers.path.glob("tables/*/data/*"))
    assert room(numbers) == own
    assert [index.columns for index in plain(numbers).list_indices()] == [["polymer_id"]]
    copy = type(numbers)(shutil.copytree(numbers.path, tmp_path / "copy"))
    shutil.rmtree(numbers.path)
    assert (seen(copy), room(copy)) == ([1, 2, 3, 4], 2 * own)
    copy.add()
    assert room(copy) == own
