"""The heads of ``train`` as a scikit-learn regressor, which needs no store."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from cachetools import LRUCache
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.embedding.stream import embed_records
from unipoly.errors import UnipolyError
from unipoly.featurise.features import features_of
from unipoly.featurise.many import featurise_many
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features.inputs import Inputs, stack_counts
from unipoly.heads.head import Problem
from unipoly.heads.kinds.registry import DEFAULT_HEAD
from unipoly.labels.target import Target
from unipoly.models.modalities import KNOWLEDGE, needs_caption, needs_conformer
from unipoly.records import Counts, Job
from unipoly.support.batching import batched
from unipoly_store.learning.candidates import require_readable, typed_candidate
from unipoly_store.learning.labels import target_of
from unipoly_store.learning.problem import LEAST_LABELS
from unipoly_store.reading.cells.units import Conversion, conversion
from unipoly_store.schemas.properties import BUILTIN

_Row = tuple[Counts, dict[str, np.ndarray]]

_AT_ONCE = 4096
_REMEMBERED = 50_000  # Polymers, about 150 MB with the default features.
_rows: LRUCache[tuple[str, tuple[str, ...]], _Row] = LRUCache(_REMEMBERED)
_lock = threading.Lock()
_candidate = lru_cache(_REMEMBERED)(typed_candidate)


class PolymerRegressor(RegressorMixin, BaseEstimator):
    """Predict a property from SMILES, or lines of copolymers, with 90% intervals.

    ``head``, ``features``, ``scale`` and ``keep_slips`` are as in ``train``, with the shipped model. Naming a built-in
    ``property`` lets the head start from what the model knows of it. ``y`` and the predictions are then in ``unit``, or
    else in the property's stored unit. After ``fit``, ``slips_`` are the rows that were set aside, and ``has_skill_``
    says whether the head beat the mean.

    A process featurises a polymer once, whichever clone, fold or setting asks for it.

    >>> cross_val_score(PolymerRegressor(property="tg", unit="C"), smiles, tg)
    """

    def __init__(
        self,
        head: str = DEFAULT_HEAD,
        *,
        features: str | Sequence[str] | None = None,
        property: str | None = None,
        unit: str | None = None,
        scale: str = "auto",
        keep_slips: bool = False,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.head = head
        self.features = features
        self.property = property
        self.unit = unit
        self.scale = scale
        self.keep_slips = keep_slips
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str], y: Any) -> Self:
        """``X`` is a sequence of SMILES, or a table with that one column."""
        keys, (target, self.to_stored_) = _keys(X), self._target()
        values = column_or_1d(y, dtype=float, warn=True) * self.to_stored_.scale + self.to_stored_.offset
        _check_labels(values, len(keys), target)
        teachers = _embedder().teachers
        subjects = teachers.names if teachers else []
        recipe = HeadRecipe.checked(self.head, self.features, self.random_state or 0, subjects, is_shipped=True)
        prior = subjects.index(target.name) if KNOWLEDGE in recipe.features and target.name in subjects else None
        between_labs = BUILTIN[target.name].between_labs if self.property else 0.0
        recipe = replace(recipe, prior=prior, between_labs=between_labs, scale=self.scale, keep_slips=self.keep_slips)
        self.features_ = recipe.features
        problem = Problem(recipe, target, self._inputs(keys), values)
        problem.check()
        self.head_, self.slips_ = problem.fit(), problem.vetted.slips
        self.has_skill_ = self.head_.predictor.has_skill
        return self

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """The values, [polymers]."""
        return self._columns(X)["value"]

    def predict_interval(self, X: Iterable[str]) -> np.ndarray:
        """The lower and upper ends of the 90% intervals, [polymers, 2]."""
        columns = self._columns(X)
        return np.column_stack([columns["lower"], columns["upper"]])

    def in_domain(self, X: Iterable[str]) -> np.ndarray:
        """Whether each polymer is like those that the head learned from, bool [polymers]."""
        return self._columns(X)["in_domain"]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def _columns(self, X: Iterable[str]) -> dict[str, np.ndarray]:
        check_is_fitted(self, "head_")
        columns, line = self.head_.predict(self._inputs(_keys(X))).columns(), self.to_stored_
        return columns | {name: (columns[name] - line.offset) / line.scale for name in ("value", "lower", "upper")}

    def _target(self) -> tuple[Target, Conversion]:
        """What is learned, and the way from ``y`` to its unit."""
        if self.property is None:
            return Target("y", self.unit), Conversion()
        if (entry := BUILTIN.get(self.property.lower())) is None:
            raise UnipolyError(f"property is one of {', '.join(BUILTIN)}. For '{self.property}', leave it out.")
        line = conversion(self.unit, entry.unit or "") if self.unit else Conversion()
        if line is None or line.from_log:
            raise UnipolyError(f"'{self.unit}' is no linear unit of {entry.name}. Give one such as {entry.unit}.")
        return target_of(entry), line

    def _inputs(self, keys: Sequence[str]) -> Inputs:
        names = tuple(name for name in self.features_ if name != "counts")
        with _lock:
            rows = {key: _rows[key, names] for key in keys if (key, names) in _rows}
            if new := [key for key in dict.fromkeys(keys) if key not in rows]:
                computed = dict(zip(new, _featurised(new, names, max(self.n_jobs or 0, 0) or None), strict=True))
                _rows.update(((key, names), row) for key, row in computed.items())
                rows |= computed
        blocks = {name: np.stack([rows[key][1][name] for key in keys]) for name in names}
        return Inputs(np.array(keys, dtype=object), stack_counts([rows[key][0] for key in keys]), blocks)


@lru_cache(maxsize=1)
def _embedder() -> Embedder:
    return Embedder(resolve_model("compact"))


def _featurised(keys: Sequence[str], names: Sequence[str], workers: int | None) -> Iterable[_Row]:
    if (teachers := _embedder().teachers) and {"descriptors", KNOWLEDGE}.issuperset(names):
        for batch in (features_of(part, workers) for part in batched(keys, _AT_ONCE)):
            for each, taught in zip(batch, teachers(batch), strict=True):
                yield each.counts, {"descriptors": each.descriptors.values, KNOWLEDGE: taught}
        return
    jobs = (Job.only(key, caption=needs_caption(names), conformer=needs_conformer(names)) for key in keys)
    for records, vectors in embed_records(featurise_many(jobs, workers), _embedder(), names):
        for at, record in enumerate(records):
            own = {"descriptors": record.descriptors.values, "morgan": np.unpackbits(record.bits)}
            yield record.counts, {name: own[name] if name in own else vectors[name][at].copy() for name in names}


def _keys(X: Iterable[str]) -> list[str]:
    texts = np.asarray(X, object)
    if texts.ndim == 0 or texts.size != len(texts) or not texts.size:
        raise UnipolyError(f"X is a sequence or one column of SMILES, but this has the shape {texts.shape}.")
    return require_readable([_candidate(str(text)) for text in texts.ravel()])


def _check_labels(values: np.ndarray, polymers: int, target: Target) -> None:
    if len(values) != polymers or polymers < LEAST_LABELS:
        raise UnipolyError(f"Give {LEAST_LABELS} or more polymers with a value each, not {polymers} and {len(values)}.")
    low, high = target.possible
    if len(bad := np.flatnonzero(~((values > low) & (values < high)))):
        fix = f"If it is not in {target.unit}, give its unit." if np.isfinite(values[bad[0]]) else "Drop that row."
        raise UnipolyError(f"Item {bad[0]} of y is no possible value. {fix}")
    if np.ptp(values) == 0:
        raise UnipolyError("All values of y are the same, so there is nothing to learn.")
