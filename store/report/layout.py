"""Laying unit vectors out in a plane by t-SNE (van der Maaten and Hinton 2008).

scikit-learn's tree walk took most of a report's time. Here the repulsion is a convolution on a grid, as in FIt-SNE
(Linderman et al. 2019). Points are complex numbers.
"""

from functools import lru_cache

import numpy as np
from scipy import fft, sparse

_PERPLEXITY, _LINKS = 15, 45
_EXAGGERATED_STEPS, _STEPS, _EXAGGERATION = 80, 330, 12
_FEWEST, _MOST_EXACT = 12, 400
_SPACING = 0.6  # Of the grid. The kernel falls to a half at 1.
_LONGEST_STEP = 5.0
_BLOCK = 512


def nearest(vectors: np.ndarray, count: int = _LINKS) -> tuple[np.ndarray, np.ndarray]:
    """For unit vectors [n, d], the positions and cosines [n, k] of the nearest others, the nearest first."""
    count = min(count, len(vectors) - 1)
    places, cosines = np.empty((len(vectors), count), np.intp), np.empty((len(vectors), count), np.float32)
    for start in range(0, len(vectors), _BLOCK):
        away = -vectors[start : start + _BLOCK] @ vectors.T
        np.fill_diagonal(away[:, start:], np.inf)
        found = np.argpartition(away, count, axis=1)[:, :count]
        found = np.take_along_axis(found, np.take_along_axis(away, found, 1).argsort(axis=1), 1)
        places[start : start + _BLOCK], cosines[start : start + _BLOCK] = found, -np.take_along_axis(away, found, 1)
    return places, cosines


def lay_out(vectors: np.ndarray, places: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Points [n, 2] for vectors [n, d] and their ``nearest``. A handful get their principal components."""
    size = len(vectors)
    if size < _FEWEST:
        return _principal_plane(vectors)
    links = _affinities(places, cosines)
    weights, degrees = links.data, np.diff(links.indptr)
    points = (_principal_plane(vectors) @ [1e-2, 1e-2j]).astype(np.complex64)
    early = min(_EXAGGERATION, 1 + size / 50)  # More would pull a small map into one point.
    velocity, gains = np.zeros(2 * size, np.float32), np.ones(2 * size, np.float32)
    for step in range(_STEPS):
        exaggeration, momentum = (early, 0.5) if step < _EXAGGERATED_STEPS else (1, 0.8)
        gaps = points.repeat(degrees) - points.take(links.indices)
        attraction = np.add.reduceat(gaps * (weights / (1 + gaps.real**2 + gaps.imag**2)), links.indptr[:-1])
        repulsion = _exact_repulsion(points) if size <= _MOST_EXACT else _grid_repulsion(points)
        gradient = (exaggeration * attraction - repulsion).astype(np.complex64).view(np.float32)
        gains = np.where(gradient * velocity < 0, gains + 0.2, gains * 0.8).clip(0.01)
        velocity = (momentum * velocity - size / exaggeration * gains * gradient).clip(-_LONGEST_STEP, _LONGEST_STEP)
        points += velocity.view(np.complex64)
    return np.column_stack([points.real, points.imag])


def _affinities(places: np.ndarray, cosines: np.ndarray) -> sparse.csr_array:
    """Symmetric weights that sum to one. Each point's own are a Gaussian whose width gives it the perplexity."""
    size, count = places.shape
    distances = cosines[:, :1] - cosines
    entropy = np.log(min(_PERPLEXITY, count / 3))
    precision = np.full((size, 1), 8.0, np.float32)  # Its log, found by bisection.
    for step in 8.0 / 2 ** np.arange(14):
        weights = np.exp(-distances * np.exp(precision)) + 1e-12
        weights /= weights.sum(axis=1, keepdims=True)
        precision += np.where(-(weights * np.log(weights)).sum(axis=1, keepdims=True) > entropy, step, -step)
    own = sparse.csr_array((weights.ravel(), places.ravel(), np.arange(size + 1) * count), (size, size))
    return ((own + own.T) / (2 * size)).astype(np.float32)


def _principal_plane(vectors: np.ndarray) -> np.ndarray:
    """The first two principal components on a scale of one, with a little noise that parts equal vectors."""
    centred = vectors - vectors.mean(axis=0)
    plane = centred @ np.linalg.eigh(centred.T @ centred)[1][:, [-1, -2]]
    return plane / (plane[:, 0].std() or 1.0) + np.random.default_rng(0).normal(0, 1e-3, plane.shape)


def _exact_repulsion(points: np.ndarray) -> np.ndarray:
    """Σ_j w_ij² (y_i − y_j) / Z, where w = 1 / (1 + distance²) and Z is its sum over all pairs."""
    gaps = points[:, None] - points
    kernel = 1 / (1 + gaps.real**2 + gaps.imag**2)
    np.fill_diagonal(kernel, 0)
    return (gaps * kernel**2).sum(axis=1) / kernel.sum()


def _grid_repulsion(points: np.ndarray) -> np.ndarray:
    """The same, with each point shared between the four corners of its cell."""
    x, y = points.real - points.real.min(), points.imag - points.imag.min()
    span = float(max(x.max(), y.max(), 1e-6))
    spacing = _SPACING / 2 ** max(0, int(np.log2(40 * _SPACING / span)))
    side = 32 * int(span / spacing / 16 + 1.125)  # Twice the span, so that the convolution does not wrap round.
    (across, column), (up, row) = np.modf(x / spacing), np.modf(y / spacing)
    cells = (column * side + row).astype(np.intp) + np.array([[0], [1], [side], [side + 1]])
    shares = np.stack([(1 - across) * (1 - up), (1 - across) * up, across * (1 - up), across * up])
    density = np.bincount(cells.ravel(), shares.ravel(), side * side).astype(np.float32)
    fields = fft.irfft2(fft.rfft2(density.reshape(side, side)) * _kernels(side, spacing), (side, side))
    total, along_x, along_y = (fields.reshape(3, -1)[:, cells] * shares).sum(axis=1)
    return (along_x + 1j * along_y) / (total.sum() - len(points))


@lru_cache(maxsize=1)
def _kernels(side: int, spacing: float) -> np.ndarray:
    """The transforms of w, w² Δx and w² Δy."""
    steps = (fft.fftfreq(side) * side * spacing).astype(np.float32)
    kernel = 1 / (1 + steps[:, None] ** 2 + steps**2)
    return fft.rfft2(np.stack([kernel, kernel**2 * steps[:, None], kernel**2 * steps]))
