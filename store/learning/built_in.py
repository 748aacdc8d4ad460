"""Predicting with the shipped knowledge, for properties that have no head."""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from unipoly_store.learning.asked import Needs
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.labels import target_of
from unipoly_store.learning.results import predicted_columns
from unipoly_store.learning.saved import HeadCard
from unipoly_store.schemas.properties import BUILTIN, Property

if TYPE_CHECKING:
    from unipoly.knowledge.estimates import BuiltIn

BUILT_IN = "built-in"


@cache
def _shipped() -> "BuiltIn":
    from unipoly.knowledge.estimates import BuiltIn

    return BuiltIn.shipped()


def estimated_properties() -> dict[str, Property]:
    """The properties that have built-in estimates."""
    return {name: BUILTIN[name] for name in _shipped().reaches}


@cache
def knowledge_version() -> str:
    """Changes whenever the built-in estimates do."""
    from unipoly.embedding.embedder import SHIPPED
    from unipoly.knowledge.estimates import FILE
    from unipoly.models.folder import TEACHERS

    files = SHIPPED / FILE, SHIPPED / "compact" / TEACHERS
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


class BuiltInEstimates:
    """Uses the teachers of this release, whatever model a store has."""

    uses_helpers = False
    cards: Sequence[HeadCard] = ()

    def __init__(self, properties: Sequence[str], workers: int | None) -> None:
        self.properties, self.workers = list(properties), workers
        self.needs = [Needs(name, (), {}, ()) for name in properties]

    def __call__(self, candidates: Sequence[Candidate]) -> list[dict[str, Any]]:
        from unipoly.featurise.features import features_of
        from unipoly.heads.head import Prediction

        records = features_of([str(one.key) for one in candidates], self.workers)
        entries = [estimated_properties()[name] for name in self.properties]
        return [
            {"property": entry.name, "unit": entry.unit, "head": BUILT_IN}
            | predicted_columns(Prediction.of(target_of(entry), each))
            for entry, each in zip(entries, _shipped().estimate(records, self.properties), strict=True)
        ]
