import json
import shutil
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pytest

from unipoly.embedding.embedder import resolve_model
from unipoly_store import UnipolyError
from unipoly_store.vectors.compute import vectors_for
from unipoly_store.vectors.rows import matrix

NEW = "*CC(*)CCCI"


@pytest.fixture
def small_store(own_store, write_csv):
    own_store.ingest(write_csv("few.csv", "smiles\n*CC(*)Cl\n*CCO*\n*c1ccc(*)[se]1\n"))
    own_store.remove(source="polymers.csv")
    return own_store


def test_a_vector_is_the_same_alone_and_in_a_batch(small_store, write_csv):
    alone = matrix(vectors_for(small_store.read(), [NEW], ["fused"])["fused"])[0]
    others = "".join(f"*CC(*){'C' * length}F\n" for length in range(1, 40))
    small_store.ingest(write_csv("batch.csv", f"smiles\n{others}*C(CCCI)CC(CCCI)C*\n"), workers=2)
    stored = vectors_for(small_store.read(), [NEW], ["fused"])
    assert stored["polymer_id"].null_count == 0
    batched = matrix(stored["fused"])[0]
    assert alone @ batched / np.linalg.norm(alone) / np.linalg.norm(batched) >= 0.9999


def test_a_long_job_tidies_as_it_goes(small_store, write_csv, monkeypatch):
    monkeypatch.setattr("unipoly.embedding.stream.CHUNK_SIZE", 1)
    monkeypatch.setattr("unipoly_store.storage.housekeeping._COMMITS_BETWEEN_TIDYING", 20)
    monkeypatch.setattr("unipoly_store.storage.housekeeping.GRACE", timedelta(seconds=-60))
    files = []

    def count_files(label, done, total):
        files.append(len(small_store.read().dataset("embeddings").get_fragments()))

    rows = "".join(f"*CC(*){'C' * length}F,300\n" for length in range(1, 26))
    small_store.ingest(write_csv("batch.csv", f"smiles,Tg (K)\n{rows}"), progress=count_files)
    assert files[-1] < 10 < max(files)
    assert small_store.sql("FROM properties JOIN embeddings USING (polymer_id) WHERE tg = 300").num_rows == 25


def test_a_polymer_without_a_conformer_is_kept_and_flagged(small_store):
    query = "SELECT smiles, has_geometry, fused IS NULL FROM polymers JOIN embeddings USING (polymer_id)"
    rows = small_store.sql(query + " WHERE geometry_vec IS NULL").to_pylist()
    assert [list(row.values()) for row in rows] == [["*c1ccc(*)[se]1", False, False]]
    assert small_store.search("*CCO*", by="geometry").num_rows == 2


def test_drifted_vectors_never_meet_new_ones(small_store):
    with small_store.write() as transaction:
        rows = transaction.state.table("embeddings", ["polymer_id", "graph_vec"])
        transaction.update("embeddings", pa.table({"polymer_id": rows[0], "fused": rows[1]}))
    with pytest.raises(UnipolyError, match="unipoly-store embed"):
        small_store.search(NEW)
    assert small_store.embed().computed == 3
    assert small_store.search(NEW).num_rows == 3
    assert small_store.embed().computed == 0


def test_another_model_is_added_beside_the_first(small_store, tmp_path, write_csv, monkeypatch):
    other = shutil.copytree(resolve_model("compact"), tmp_path / "other")
    (other / "config.json").write_text(json.dumps(json.loads((other / "config.json").read_text()), indent=7))
    first = small_store.read().space
    with pytest.raises(UnipolyError, match="embed --model"):
        small_store.ingest(write_csv("new.csv", f"smiles\n{NEW}\n"), model=other)

    def interrupt(label, done, total):
        raise KeyboardInterrupt

    monkeypatch.setattr("unipoly.embedding.stream.CHUNK_SIZE", 2)
    with pytest.raises(KeyboardInterrupt):
        small_store.embed(other, progress=interrupt)
    assert small_store.read().space == first
    resumed = small_store.embed(other)
    assert (resumed.computed, resumed.reused) == (1, 2)
    assert small_store.read().space.model_id != first.model_id
    assert small_store.embed("compact").computed == 0
