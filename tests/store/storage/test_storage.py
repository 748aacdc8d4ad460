import json
from datetime import timedelta

import lancedb
import pyarrow as pa
import pytest

from unipoly_store import PolymerStore, UnipolyError
from unipoly_store.schemas.tables import SCHEMAS

COUNTS = "SELECT (SELECT count(*) FROM polymers), (SELECT count(*) FROM embeddings), count(*) FROM measurements"


def counts(store, **options):
    return [column[0].as_py() for column in store.sql(COUNTS, **options).columns]


def add_reject(transaction, reason):
    transaction.append("rejects", pa.Table.from_pylist([{"source_id": 1, "reason": reason}], SCHEMAS["rejects"]))


def test_lancedb_opens_the_store(example_store):
    state = example_store.read()
    table = lancedb.connect(example_store.path).open_table(state.space.table)
    (first,) = state.dataset("embeddings").take([5]).to_pylist()
    hit = table.search(first["fused"], vector_column_name="fused").distance_type("cosine").limit(1).to_list()
    assert hit[0]["polymer_id"] == first["polymer_id"]


def test_uncommitted_writes_are_never_seen(own_store):
    with own_store.write() as transaction:
        add_reject(transaction, "first")
    with pytest.raises(KeyboardInterrupt), own_store.write() as transaction:
        add_reject(transaction, "interrupted")
        assert own_store.read().count("rejects") == 1
        raise KeyboardInterrupt
    with own_store.write() as transaction:
        add_reject(transaction, "second")
    assert own_store.sql("SELECT reason FROM rejects ORDER BY 1")[0].to_pylist() == ["first", "second"]


def test_a_snapshot_can_be_read_and_restored_and_the_restore_undone(own_store):
    whole = counts(own_store)
    own_store.snapshot("create", "v1.0")
    own_store.remove(polymer="PS")
    reduced = counts(own_store)
    assert reduced[0] == whole[0] - 1
    assert counts(own_store, snapshot="v1.0") == whole
    assert own_store.snapshot("restore", "v1.0")["name"].to_pylist() == ["v1.0", "before-restore-1"]
    assert counts(own_store) == whole
    assert lancedb.connect(own_store.path).open_table("polymers").count_rows() == whole[0]
    own_store.snapshot("restore", "before-restore-1")
    assert counts(own_store) == reduced


def test_housekeeping_compacts_and_spares_snapshots(own_store, monkeypatch):
    monkeypatch.setattr("unipoly_store.storage.housekeeping.GRACE", timedelta(seconds=-60))
    whole = counts(own_store)
    own_store.snapshot("create", "kept")
    own_store.remove(source="polymers.csv")
    with own_store.write() as transaction:
        for number in range(30):
            add_reject(transaction, str(number))
    rejects = own_store.read().dataset("rejects")
    assert (rejects.count_rows(), len(rejects.get_fragments()), len(rejects.versions())) == (30, 1, 1)
    assert counts(own_store) == [0, 0, 0]
    assert counts(PolymerStore(own_store.path), snapshot="kept") == whole


@pytest.mark.parametrize(("action", "name"), [("create", "../up"), ("restore", "absent"), ("create", None)])
def test_bad_snapshot_requests(own_store, action, name):
    with pytest.raises(UnipolyError, match="snapshot"):
        own_store.snapshot(action, name)


def test_a_newer_format_is_refused(own_store):
    catalog = own_store.path / "catalog.json"
    catalog.write_text(json.dumps(json.loads(catalog.read_text()) | {"format_version": 99}))
    with pytest.raises(UnipolyError, match=r"format 99.*Upgrade"):
        own_store.info()


def test_a_folder_of_other_things_is_left_alone(write_csv, tmp_path):
    file = write_csv("lab.csv", "smiles\n*CC*\n")
    with pytest.raises(UnipolyError, match="other data"):
        PolymerStore(tmp_path).ingest(file)
    assert list(tmp_path.iterdir()) == [file]


def test_polymers_are_found_after_canonical_smiles_have_changed(own_store, write_csv):
    own_id = own_store.show("PS")["polymer_id"][0].as_py()
    with own_store.write() as transaction:
        other = ["c1ccccc1C(*)C*"]
        transaction.update("polymers", pa.table({"polymer_id": [own_id], "smiles": other, "key": other}))
        transaction.catalog.identity = "1/rdkit-2020.03.1"
    assert own_store.show("*CC(*)c1ccccc1")["polymer_id"].to_pylist() == [own_id]
    assert own_store.ingest(write_csv("lab.csv", "smiles\n*CC(*)c1ccccc1\n")).polymers_added == 0
    assert own_store.show("*CC(*)c1ccccc1")["polymer_id"].to_pylist() == [own_id]
