"""From the shortlist of ``suggest`` to its batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unipoly.deciding.batches import Belief, choose_batch
from unipoly.deciding.planning import MOST_MEASURED, Measured, belief
from unipoly.deciding.process import Process
from unipoly.heads.features.inputs import Inputs, stack_counts
from unipoly.labels.polymers import number_distinct
from unipoly.models.modalities import KNOWLEDGE
from unipoly_store.deciding.reasons import Grounds, reasons
from unipoly_store.deciding.shortlist import Survivors
from unipoly_store.deciding.sieve import Sieve
from unipoly_store.learning import saved
from unipoly_store.learning.dataset import as_inputs, columns_for
from unipoly_store.learning.labels import read_labels
from unipoly_store.schemas.properties import BUILTIN
from unipoly_store.storage.state import State
from unipoly_store.vectors.compute import vectors_for
from unipoly_store.vectors.rows import canonical_texts


@dataclass(frozen=True)
class _Known:
    """The polymers that one property's model learned from. ``values`` is None unless there is one for each."""

    keys: list[str]
    values: np.ndarray | None


def chosen_batch(
    sieve: Sieve, short: Survivors, lead: Sequence[str], count: int, total: int
) -> tuple[Survivors, list[str]]:
    """The batch in the order in which it was chosen, and the reason for each. ``short`` was kept of ``total``."""
    facts = short.facts.to_pydict()
    short = short.take(number_distinct(zip(facts["key"], facts["conditions"], strict=True))[1])
    keys, known = short.facts["key"].to_pylist(), {name: _known(sieve, name) for name in lead}
    samples = {name: _sample(len(each.keys)) for name, each in known.items()}
    measured_keys = [known[name].keys[row] for name in lead for row in samples[name]]
    which, firsts = number_distinct(everything := [*keys, *measured_keys])
    inputs = _features(sieve, [everything[row] for row in firsts])
    process, candidates, start = Process(inputs), which[: len(keys)], len(keys)
    beliefs: dict[str, Belief] = {}
    for name, sample in samples.items():
        values = known[name].values
        rows, start = which[start : start + len(sample)], start + len(sample)
        measured = Measured(
            rows, len(known[name].keys), None if values is None else values[sample], _prior(sieve.state, name)
        )
        forecast = short.forecasts[name]
        beliefs[name] = belief(process, inputs, candidates, forecast, measured, sieve.goal.directions.get(name, 0))
    for place, (name, sign) in enumerate(sieve.goal.directions.items()):
        if name not in beliefs:
            beliefs[name] = Belief.certain(-sign * short.costs[:, place], sign)
    has_wants = bool(sieve.wants_of(short.forecasts))
    similarity = process.similarity[np.ix_(candidates, candidates)]
    probability = short.facts["probability"].to_numpy() if has_wants else None
    choices = choose_batch(list(beliefs.values()), similarity, probability, count)
    rows = np.array([choice.row for choice in choices])
    ends = {name: (sieve.goal.directions.get(name, 0), each.values) for name, each in known.items()}
    best = {name: sign * (sign * values).max() for name, (sign, values) in ends.items() if values is not None}
    grounds = Grounds(sieve, short, beliefs, similarity, probability, best, total)
    return short.take(rows), reasons(grounds, choices)


def _known(sieve: Sieve, name: str) -> _Known:
    state = sieve.state
    if card := sieve.cards.get(name):
        fitted = state.cached(("head", card.name()), lambda: saved.load_fitted(state, card))
        keys = list(dict.fromkeys(fitted.smiles))
        return _Known(keys, fitted.values if len(keys) == len(fitted.smiles) and not card.conditions else None)
    ids = read_labels(state, state.catalog.properties[name]).ids if state.catalog.active_space else []
    return _Known(canonical_texts(state.rows("polymers", ids, ["smiles", "key"])) if ids else [], None)


def _sample(size: int) -> np.ndarray:
    return np.unique(np.linspace(0, size - 1, min(size, MOST_MEASURED), dtype=int))


def _prior(state: State, name: str) -> int | None:
    subjects = state.space.subjects if state.catalog.active_space else []
    return subjects.index(name) if name in BUILTIN and name in subjects else None


def _features(sieve: Sieve, keys: Sequence[str]) -> Inputs:
    state, workers = sieve.state, sieve.options.get("workers")
    if state.catalog.active_space:
        names = ["descriptors", *[KNOWLEDGE] * bool(state.space.subjects)]
        rows = vectors_for(state, keys, columns_for(names), device=sieve.options.get("device", "auto"), workers=workers)
        return as_inputs(rows, keys, names)
    from unipoly.featurise.features import features_of

    records = features_of(keys, workers)
    blocks = {"descriptors": np.array([record.descriptors.values for record in records])}
    return Inputs(np.array(keys, object), stack_counts([record.counts for record in records]), blocks)
