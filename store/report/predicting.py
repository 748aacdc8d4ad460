"""Predictions for the report, made as ``predict`` makes them. A stale head makes none, and nothing is stored."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from unipoly.errors import UnipolyError
from unipoly.support.progress import Progress
from unipoly_store.learning import saved
from unipoly_store.learning.asked import Asked
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.choosing import Source, choose_source
from unipoly_store.learning.conditions import condition_of
from unipoly_store.learning.defaults import default_heads
from unipoly_store.overview.session import session
from unipoly_store.report.measurements import Item, predicted_conditions
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import canonical_texts

_NUMBERS = ("value", "lower", "upper")


class DefaultHead:
    """A property's default head."""

    def __init__(self, state: State, card: saved.HeadCard) -> None:
        self.state, self.card = state, card
        self.stale = saved.staleness(state, card)
        self._reads = set(map(condition_of, card.variables()))

    def refusal(self, condition: str | None = None) -> str | None:
        """Why it predicts nothing, or nothing along this condition."""
        if self.stale:
            return f"The head is stale: {self.stale} after it was trained. Train it again."
        return None if condition is None or condition in self._reads else f"The head did not learn from {condition}."

    def __call__(self, candidates: Sequence[Candidate]) -> list[Item]:
        """For each, ``value``, ``lower``, ``upper``, ``in_domain`` and ``conditions``, or else a ``reason``."""
        own = [
            replace(each, setting=tuple(one for one in each.setting if one.name in self._reads)) for each in candidates
        ]
        try:
            asked = Asked(dict.fromkeys(self.card.optional, "none"), self._source.needs)(own)
            usable = [each for each in asked if not each.reason]
            (columns,) = self._source(usable) if usable else [{}]
        except UnipolyError as error:
            return [{"reason": str(error)}] * len(candidates)
        words = columns.get("conditions") or [None] * len(usable)
        conditions = {each: predicted_conditions(each) for each in set(words)}
        rows = (
            {name: _rounded(columns[name][row]) for name in _NUMBERS}
            | {"in_domain": bool(columns["in_domain"][row]), "conditions": conditions[words[row]]}
            for row in range(len(usable))
        )
        return [{"reason": each.reason} if each.reason else next(rows) for each in asked]

    @cached_property
    def _source(self) -> Source:
        return choose_source(self.state, [self.card.property], self.card.head, None, 0, "cpu", None)


def default_predictors(state: State) -> dict[str, DefaultHead]:
    """By property."""
    return {name: DefaultHead(state, default.card) for name, default in default_heads(state).items()}


def map_predictions(state: State, predictors: dict[str, DefaultHead], ids: list[str], progress: Progress) -> list[Item]:
    """For each property, its stored predictions if they are fresh, or else its head's. ``rows`` index ``ids``."""
    row_of, items = {polymer_id: row for row, polymer_id in enumerate(ids)}, {}
    with session(state, "predictions", ids=ids) as connection:
        query = "SELECT property, list(predictions ORDER BY polymer_id) FROM predictions GROUP BY 1 ORDER BY 1"
        for name, rows in connection.sql(query).fetchall():
            found = {row_of[row["polymer_id"]]: row for row in rows}
            items[name] = _columns(name, rows[0]["head"], found, predicted_conditions(rows[0]["conditions"]))
    wanted = {name: each for name, each in predictors.items() if name not in items and not each.refusal()}
    candidates = _stored(state, ids) if wanted else []
    for done, (name, predictor) in enumerate(wanted.items()):
        progress("Predicting", done, len(wanted))
        if found := {row: each for row, each in enumerate(predictor(candidates)) if "reason" not in each}:
            items[name] = _columns(name, predictor.card.head, found, next(iter(found.values()))["conditions"])
    return list(items.values())


def _stored(state: State, ids: list[str]) -> list[Candidate]:
    components = state.table("components", ["polymer_id", "mass_fraction"]).to_pylist()
    unknown = {row["polymer_id"] for row in components if row["mass_fraction"] is None}
    keys = canonical_texts(state.rows("polymers", ids, ["smiles", "key"]))
    return [
        Candidate(key, key, key, polymer_id, reason="Its shares are unknown." if polymer_id in unknown else None)
        for key, polymer_id in zip(keys, ids, strict=True)
    ]


def _columns(name: str, head: str, found: dict[int, Item], conditions: list[Item]) -> Item:
    numbers = {field: [_rounded(row[field]) for row in found.values()] for field in _NUMBERS}
    outside = [place for place, row in found.items() if not row["in_domain"]]
    return {"property": name, "head": head, "conditions": conditions, "rows": list(found), "outside": outside} | numbers


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")
