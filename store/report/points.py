"""The polymers on the report's map: where each lies, its neighbours and its picture."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from unipoly.chem.drawing import structure_svg
from unipoly.support.progress import Progress
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import matrix
from unipoly_store.views.connection import connect

_NEIGHBOURS = 8
_FEWEST_FOR_TSNE = 12


def _choose(state: State, medians: pa.Table, most: int) -> list[str]:
    """Polymers with measurements first. An id is a hash, so taking the lowest is a fair and repeatable sample."""
    ids = state.table("polymers", ["polymer_id"])
    ids = ids.append_column("measured", pc.is_in(ids[0], medians["polymer_id"].combine_chunks()))
    return ids.sort_by([("measured", "descending"), ("polymer_id", "ascending")])[0][:most].to_pylist()


def _project(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors [n, d] as points [n, 2]: by t-SNE, which keeps neighbours together, or for a handful by PCA."""
    if len(vectors) < 2:
        return np.zeros((len(vectors), 2))
    if len(vectors) < _FEWEST_FOR_TSNE:
        return PCA(2).fit_transform(vectors)
    perplexity = min(20.0, (len(vectors) - 1) / 3)
    return TSNE(perplexity=perplexity, max_iter=500, angle=0.8, random_state=0).fit_transform(vectors)


def _neighbours(vectors: np.ndarray) -> list[list[tuple[int, float]]]:
    """For each unit vector, the positions of the nearest others, with their cosines."""
    if len(vectors) < 2:
        return [[]]
    distances, places = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(vectors) - 1)).fit(vectors).kneighbors()
    cosines = (1 - distances.astype(float) ** 2 / 2).round(3)
    return [list(zip(*pair, strict=True)) for pair in zip(places.tolist(), cosines.tolist(), strict=True)]


def map_points(state: State, medians: pa.Table, most: int) -> list[dict[str, Any]]:
    """Up to ``most`` polymers, each with its names, class, median ``values``, ``x``, ``y`` and ``neighbours``."""
    ids = _choose(state, medians, most)
    with connect(state, "polymers", ids=ids) as connection:
        rows = connection.sql("SELECT polymer_id, smiles, name, names, polymer_class FROM polymers").to_arrow_table()
    points = {row["polymer_id"]: row | {"values": {}, "varies": {}} for row in rows.to_pylist()}
    for row in medians.filter(pc.is_in(medians["polymer_id"], pa.array(ids))).to_pylist():
        points[row["polymer_id"]]["values"][row["property"]] = row["median"]
        if row["varies_with"]:
            points[row["polymer_id"]]["varies"][row["property"]] = row["varies_with"]
    vectors = normalize(matrix(state.rows("embeddings", ids, ["fused"])[0]))
    places = _project(vectors).astype(float).round(3).tolist()
    return [
        points[polymer_id] | {"x": x, "y": y, "neighbours": neighbours}
        for polymer_id, (x, y), neighbours in zip(ids, places, _neighbours(vectors), strict=True)
    ]


def packed_structures(smiles: Sequence[str], progress: Progress) -> str:
    """A picture of each repeat unit, as a JSON list of SVG that is gzipped and in base64."""
    pictures = []
    for one in smiles:
        pictures.append(structure_svg(one))
        progress("Drawing structures", len(pictures), len(smiles))
    return base64.b64encode(gzip.compress(json.dumps(pictures).encode(), compresslevel=6, mtime=0)).decode()
