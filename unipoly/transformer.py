"""Uni-Poly vectors as a scikit-learn step."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from unipoly.chem.notations.registry import read_polymer
from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.embedding.stream import embed_records
from unipoly.errors import StructureError, UnipolyError
from unipoly.featurise.many import featurise_many
from unipoly.models.folder import model_id
from unipoly.models.modalities import VECTORS
from unipoly.records import Job


class PolymerEmbedder(TransformerMixin, BaseEstimator):
    """Turn SMILES, or lines of copolymers, into ``[n, 256]`` vectors. It needs no store, and ``fit`` learns nothing.

    ``vector`` is "fused_structure", "fused" (with an offline caption) or one modality, such as "graph_vec".
    ``geometry_vec`` is NaN where no conformer can be made. ``model`` is "compact" or a model's folder.

    >>> model = make_pipeline(PolymerEmbedder(), Ridge())
    >>> cross_val_score(model, smiles, tg)
    """

    def __init__(
        self,
        vector: str = "fused_structure",
        model: str | Path = "compact",
        device: str = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.vector = vector
        self.model = model
        self.device = device
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str], y: Any = None) -> "PolymerEmbedder":
        return self

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """``X`` is a sequence of SMILES, or a table with that one column."""
        if self.vector not in VECTORS:
            raise UnipolyError(f"There is no vector '{self.vector}'. Choose from {', '.join(VECTORS)}.")
        canonicals = _canonicals(X)
        embedder = self._embedder()
        position = {smiles: row for row, smiles in enumerate(dict.fromkeys(canonicals))}
        workers = self.n_jobs if self.n_jobs and self.n_jobs > 0 else None
        records = featurise_many([Job(smiles) for smiles in position], workers)
        chunks = embed_records(records, embedder, [self.vector])
        empty = np.empty((0, embedder.config.width), np.float32)
        vectors = np.concatenate([empty, *(vectors[self.vector] for _, vectors in chunks)])
        return vectors[[position[smiles] for smiles in canonicals]]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"{self.vector}_{index}" for index in range(self._embedder().config.width)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def _embedder(self) -> Embedder:
        folder = resolve_model(self.model)
        return _load(folder, model_id(folder), self.device)


@lru_cache(maxsize=1)
def _load(folder: Path, content: str, device: str) -> Embedder:
    """Clones of the transformer share one loaded model, for as long as the folder's ``content`` is the same."""
    return Embedder(folder, device)


def _canonicals(X: Iterable[str]) -> list[str]:
    texts = np.asarray(X, object)
    if texts.ndim == 0 or texts.size != len(texts):
        raise UnipolyError(f"Expected a sequence or one column of SMILES, and got the shape {texts.shape}.")
    canonicals = []
    for row, text in enumerate(texts.ravel()):
        try:
            canonicals.append(read_polymer(str(text)).key)
        except StructureError as error:
            raise StructureError(f"Item {row}: {error}", error.cause) from None
    return canonicals
