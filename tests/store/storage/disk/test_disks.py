"""Disks that lack hard links, or lose power."""

import os
import shutil
import subprocess
import sys

import lancedb
import pytest

from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.database import Database
from unipoly_store.storage.disk.tables import listed_versions, manifest_name, version_files

NO_LINKS = """
#include <errno.h>
int link(const char *a, const char *b) { errno = EPERM; return -1; }
int linkat(int a, const char *b, int c, const char *d, int e) { errno = EPERM; return -1; }
"""
WRITER = """
import sys
import pyarrow as pa
from unipoly_store.storage import indexes
from unipoly_store.storage.database import Database
from unipoly_store.storage.snapshots import snapshot

indexes.MIN_ROWS = 10
store = Database(sys.argv[1])
with store.write(create=True) as transaction:
    for n in range(20):
        transaction.append("numbers", pa.table({"polymer_id": [f"p{n}"], "n": [n]}))
snapshot(store, "create", "first")
with store.write() as transaction:
    transaction.overwrite("numbers", pa.table({"polymer_id": ["other"], "n": [0]}))
snapshot(store, "restore", "first")
with store.write() as transaction:
    transaction.delete_polymers("numbers", ["p1"])
    transaction.update("numbers", pa.table({"polymer_id": ["p0"], "n": [1000]}))
"""


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="replaces link() in the C library")
def test_a_disk_without_hard_links(tmp_path):
    library, path = tmp_path / "no_links.so", tmp_path / "store"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, "-xc", "-"], input=NO_LINKS, text=True, check=True)
    environment = os.environ | {"LD_PRELOAD": str(library)}
    result = subprocess.run([sys.executable, "-c", WRITER, path], env=environment, capture_output=True, check=False)
    assert (result.returncode, result.stderr.decode()) == (0, "")
    assert {file.stat().st_nlink for file in path.rglob("*") if file.is_file()} == {1}
    for table in (Database(path).read().table("numbers"), lancedb.connect(path).open_table("numbers").to_arrow()):
        assert sorted(table["n"].to_pylist()) == [*range(2, 20), 1000]


def test_new_files_are_flushed_before_the_catalog_names_them(numbers, monkeypatch):
    flushed, at_commit, fsync, save = set(), [], os.fsync, Catalog.save
    monkeypatch.setattr(os, "fsync", lambda descriptor: (flushed.add(os.fstat(descriptor).st_ino), fsync(descriptor)))
    monkeypatch.setattr(Catalog, "save", lambda *arguments: (at_commit.append(set(flushed)), save(*arguments)))
    with numbers.write() as transaction:
        transaction.overwrite("numbers", numbers.rows([1, 2]))
        transaction.delete_polymers("numbers", ["p1"])
        (transaction.new_head_folder("tg:gp") / "card.json").write_text("{}")
    state = numbers.read()
    folder = state.table_folder("numbers")
    files = [folder / name for name in version_files(folder, state.dataset("numbers"))]
    assert len(files) == 3
    assert {file.stat().st_ino for file in (*files, state.head_folder("tg:gp") / "card.json")} <= at_commit[0]


def test_a_torn_manifest_of_an_uncommitted_write_is_no_obstacle(numbers):
    folder = numbers.read().table_folder("numbers")
    (folder / manifest_name(listed_versions(folder)[-1] + 1)).touch()
    numbers.add(4)
    assert numbers.stored() == [1, 2, 3, 4]
