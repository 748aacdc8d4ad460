"""Cleanup spares what a live reader uses, and nothing else."""

import shutil
import subprocess
import sys

from unipoly_store.storage.database import Database
from unipoly_store.storage.snapshots import snapshot

READER = """
import sys
from unipoly_store.storage.database import Database

state = Database(sys.argv[1]).read()
print("open", flush=True)
for _ in sys.stdin:
    print(state.table("numbers").num_rows, flush=True)
"""


def data_files(store):
    return len(list(store.path.glob("tables/numbers/data/*")))


def test_a_reader_holds_its_data_until_it_is_killed(numbers, no_grace):
    command = [sys.executable, "-c", READER, numbers.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as reader:
        assert reader.stdout.readline().strip() == b"open"
        numbers.replace(8)
        numbers.replace(9)
        reader.stdin.write(b"read\n")
        assert (reader.stdout.readline().strip(), data_files(numbers)) == (b"3", 4)
        reader.kill()
    numbers.replace(10)
    assert data_files(numbers) == 1


def test_a_reader_holds_a_deleted_snapshot_and_its_heads(numbers, no_grace):
    def train():
        with numbers.write() as transaction:
            (transaction.new_head_folder("tg:gp") / "card.json").write_text("{}")

    train()
    snapshot(numbers, "create", "first")
    numbers.replace(8)
    state = Database(numbers.path).read("first")
    snapshot(numbers, "delete", "first")
    train(), train()
    assert (state.table("numbers").num_rows, state.head_card("tg:gp")) == (3, {})
    folder = state.head_folder("tg:gp")
    del state
    train(), train()
    assert (data_files(numbers), folder.exists()) == (1, False)


def test_a_reader_without_a_lease_file_holds_everything_and_writes_nothing(numbers, no_grace):
    shutil.rmtree(numbers.path / "leases")
    before = set(numbers.path.rglob("*"))
    state = Database(numbers.path).read()
    assert set(numbers.path.rglob("*")) == before
    numbers.replace(8)
    assert state.table("numbers").num_rows == 3
    del state
    numbers.replace(9)
    assert data_files(numbers) == 1
