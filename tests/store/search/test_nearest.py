import numpy as np
import pyarrow as pa
import pytest

from unipoly_store.search import exact, nearest
from unipoly_store.storage import indexes
from unipoly_store.storage.catalog import Space
from unipoly_store.storage.database import Database

ROWS = 6000
CENTRES = np.random.default_rng(0).normal(size=(200, 32))


def vectors(count, seed):
    random = np.random.default_rng(seed)
    return np.float32(CENTRES[random.integers(200, size=count)] + 0.5 * random.normal(size=(count, 32)))


def rows(first, values):
    ids = [f"p{first + row}" for row in range(len(values))]
    return pa.table({"polymer_id": ids, "fused": pa.FixedSizeListArray.from_arrays(values.ravel(), 32)})


def add(store, first, values):
    with store.write(create=True) as transaction:
        transaction.catalog.spaces["test"] = Space("test", "test", "test", [])
        transaction.catalog.active_space = "test"
        transaction.commit()
        transaction.append("embeddings", rows(first, values))


def covered(store):
    return indexes.indexed_rows(store.read().dataset("embeddings"))


def by_brute_force(queries, k, among=range(ROWS)):
    stored = vectors(ROWS, 1)[list(among)]
    cosines = queries @ stored.T / np.linalg.norm(stored, axis=1) / np.linalg.norm(queries, axis=1)[:, None]
    order = np.argsort(-cosines, axis=1)[:, :k]
    return [[f"p{among[column]}" for column in row] for row in order], np.take_along_axis(cosines, order, 1)


@pytest.fixture
def store(tmp_path, monkeypatch):
    for name, value in {"MIN_ROWS": 5000, "MAX_UNINDEXED": 100, "PARTITION_SIZE": 64}.items():
        monkeypatch.setattr(indexes, name, value)
    monkeypatch.setattr(nearest, "PROBES", 6)
    store = Database(tmp_path / "store")
    add(store, 0, vectors(ROWS, 1))
    return store


def test_a_small_store_has_no_index(tmp_path):
    store = Database(tmp_path / "store")
    add(store, 0, vectors(ROWS, 1))
    assert covered(store) == {}


def test_the_index_finds_the_neighbours_and_their_exact_similarities(store, monkeypatch):
    monkeypatch.delattr(nearest, "exact_nearest")
    queries = vectors(300, 2)
    found = nearest.nearest(store.read(), "fused", queries, 10, None)
    ids, scores = by_brute_force(queries, ROWS)
    assert np.mean([len(set(hits.ids) & set(true[:10])) for hits, true in zip(found, ids, strict=True)]) >= 9.8
    for hits, true, cosines in zip(found, ids, scores, strict=True):
        np.testing.assert_allclose(hits.scores, [cosines[true.index(hit)] for hit in hits.ids], atol=1e-5)


@pytest.mark.parametrize(("added", "indexed"), [(5, ROWS), (200, ROWS + 200), (3000, ROWS + 3000)])
def test_new_rows_are_found_before_and_after_a_refresh(store, added, indexed):
    new = np.float32(np.random.default_rng(3).normal(size=(added, 32)))
    add(store, ROWS, new)
    assert covered(store) == {"fused": indexed, "polymer_id": indexed}
    found = nearest.nearest(store.read(), "fused", new[:5], 1, None)
    assert [hits.ids for hits in found] == [[f"p{ROWS + row}"] for row in range(5)]


def test_changed_and_deleted_rows_leave_the_index(store):
    old, new = vectors(ROWS, 1)[:2], -vectors(1, 4)
    with store.write() as transaction:
        transaction.update("embeddings", rows(0, new))
        transaction.delete_polymers("embeddings", ["p1"])
    changed, deleted, moved = nearest.nearest(store.read(), "fused", np.concatenate([old, new]), 3, None)
    assert "p0" not in changed.ids
    assert "p1" not in deleted.ids
    assert moved.ids[0] == "p0"


@pytest.mark.parametrize("in_memory", [10, ROWS])
@pytest.mark.parametrize("every", [2, 20, 500, 2000, None])
def test_any_filter_gives_all_the_hits_that_there_are(store, monkeypatch, every, in_memory):
    monkeypatch.setattr(exact, "MAX_ROWS_IN_MEMORY", in_memory)
    among = range(0, ROWS, every) if every else range(0)
    queries = vectors(20, 5)
    found = nearest.nearest(store.read(), "fused", queries, 10, pa.array([f"p{row}" for row in among], pa.string()))
    ids, _ = by_brute_force(queries, 10, among)
    assert {len(hits.ids) for hits in found} == {min(10, len(among))}
    assert {int(name[1:]) for hits in found for name in hits.ids} <= set(among)
    misses = sum(hits.ids[:1] != true[:1] for hits, true in zip(found, ids, strict=True))
    assert misses <= (1 if every in (2, 20) else 0)  # Wide filters use the index, whose k-means takes no seed.


def test_a_filter_that_excludes_the_whole_neighbourhood_still_gives_k(store):
    query = vectors(1, 6)
    (ranking,), _ = by_brute_force(query, ROWS)
    (hits,) = nearest.nearest(store.read(), "fused", query, 10, pa.array(ranking[ROWS // 2 :]))
    assert hits.ids == ranking[ROWS // 2 :][:10]


def test_a_streamed_scan_equals_brute_force(store, monkeypatch):
    monkeypatch.setattr(exact, "MAX_ROWS_IN_MEMORY", 10)
    monkeypatch.setattr(exact, "_ROWS_AT_ONCE", 700)
    queries = vectors(5, 7)
    found = exact.exact_nearest(store.read(), "fused", queries, 10, None)
    assert [hits.ids for hits in found] == by_brute_force(queries, 10)[0]
