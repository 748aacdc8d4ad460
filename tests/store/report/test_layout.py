import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from unipoly_store.report import layout


def clusters(size):
    random = np.random.default_rng(0)
    labels = np.arange(size) % 6
    return normalize(random.normal(size=(6, 32))[labels] + random.normal(0, 0.4, (size, 32))).astype("f4"), labels


def test_the_nearest_are_those_of_scikit_learn():
    vectors, _ = clusters(700)
    expected = NearestNeighbors(n_neighbors=5).fit(vectors).kneighbors()[0]
    assert layout.nearest(vectors, 5)[1] == pytest.approx(1 - expected**2 / 2, abs=1e-5)


@pytest.mark.parametrize("size", [24, 150, 700])
def test_clusters_stay_together_and_points_apart(size):
    vectors, labels = clusters(size)
    points = layout.lay_out(vectors, *layout.nearest(vectors))
    distances, places = NearestNeighbors(n_neighbors=1).fit(points).kneighbors()
    assert (labels[places[:, 0]] == labels).mean() > 0.98
    assert np.median(distances) > 0.01


def test_the_grid_gives_nearly_the_exact_repulsion():
    points = (np.random.default_rng(0).normal(0, 12, (1500, 2)) @ [1, 1j]).astype(np.complex64)
    exact = layout._exact_repulsion(points)
    assert np.abs(layout._grid_repulsion(points) - exact).mean() < 0.2 * np.abs(exact).mean()


@pytest.mark.parametrize("size", [1, 2, 12, 450])
def test_equal_vectors_get_finite_places(size):
    vectors = normalize(np.ones((size, 8), np.float32))
    assert np.isfinite(layout.lay_out(vectors, *layout.nearest(vectors))).all()
