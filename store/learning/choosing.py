"""Which head, model or built-in estimate predicts each property."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from unipoly.errors import UnipolyError
from unipoly_store.learning import saved
from unipoly_store.learning.asked import Needs
from unipoly_store.learning.built_in import BUILT_IN, BuiltInEstimates, estimated_properties
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.predictors import Columns, Finetuned, SavedHeads
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)


class Source(Protocol):
    """Predicts some properties. ``needs`` and the results have an item for each, in order."""

    properties: list[str]
    needs: list[Needs]
    uses_helpers: bool

    def __call__(self, candidates: Sequence[Candidate]) -> list[Columns]: ...


class Together:
    """Several sources as one, whose results are in the order of ``properties``."""

    def __init__(self, properties: list[str], sources: Sequence[Source]) -> None:
        self.properties, self._sources = properties, sources
        self.needs = [need for source in sources for need in source.needs]
        self.uses_helpers = any(source.uses_helpers for source in sources)

    def __call__(self, candidates: Sequence[Candidate]) -> list[Columns]:
        results = {result["property"]: result for source in self._sources for result in source(candidates)}
        return [results[name] for name in self.properties]


def choose_source(
    state: State,
    properties: Sequence[str],
    head: str | None,
    model: str | Path | None,
    evidence: int,
    device: str,
    workers: int | None,
) -> Source:
    """The finetuned ``model``; or for each property its newest head, of the kind ``head``, or else the estimate."""
    if evidence < 0:
        raise UnipolyError("--evidence is a number of polymers. Give 0 or more.")
    if model is not None:
        if head or evidence:
            raise UnipolyError(
                "--head and --evidence are for heads from 'train'. Leave them out, or leave out --model."
            )
        return Finetuned(state, Path(model).expanduser(), properties, device, workers)
    newest = {key.rpartition(":")[0]: key for key in state.catalog.heads if head in (None, key.rpartition(":")[2])}
    names = list(dict.fromkeys(_name(state, name) for name in properties)) or list(newest)
    if not names and head not in (None, BUILT_IN):
        raise UnipolyError(f"The store has no {head} head yet. {_train('NAME', head)}")
    names = names or list(estimated_properties())
    sources: list[Source] = []
    if cards := [_usable_card(state, newest[name], head) for name in names if name in newest]:
        sources.append(SavedHeads(state, cards, evidence, device, workers))
    if untrained := [name for name in names if name not in newest]:
        sources.append(_estimates(state, untrained, head, workers))
    return Together(names, sources)


def _name(state: State, name: str) -> str:
    try:
        return state.find_property(name).name
    except UnipolyError:
        if state.catalog.active_space:
            raise
        raise UnipolyError(f"There is no store at {state.path}, and {_offered()}, not '{name}'.") from None


def _estimates(state: State, names: Sequence[str], head: str | None, workers: int | None) -> BuiltInEstimates:
    for name in names:
        if head not in (None, BUILT_IN):
            raise UnipolyError(f"There is no {head} head for {name}. {_train(name, head)}")
        if name not in estimated_properties():
            raise UnipolyError(f"There is no head for {name}, and {_offered()}. {_train(name, None)}")
    if head is None:
        lacking = "The store has no head" if state.catalog.active_space else f"There is no store at {state.path}"
        logger.info("%s, so built-in estimates stand in for %s. They use none of your data.", lacking, ", ".join(names))
    return BuiltInEstimates(names, workers)


def _usable_card(state: State, key: str, head: str | None) -> saved.HeadCard:
    card = saved.read_card(state, key)
    name, fix = card.property, _train(card.property, head)
    if reason := saved.unusable(state, card):
        raise UnipolyError(f"The head for {name} cannot be used, as {reason} after it was trained. {fix}")
    if reason := state.cached(("stale", card.name()), partial(saved.staleness, state, card)):
        logger.warning("The head for %s is stale: %s after it was trained. %s", name, reason, fix)
    if card.reads_text():
        logger.info("The head for %s reads captions. For new polymers, go by its score on captions from SMILES.", name)
    return card


def _offered() -> str:
    return f"built-in estimates are of {', '.join(estimated_properties())}"


def _train(name: str, head: str | None) -> str:
    return f"Run: unipoly-store train --property {name}" + (f" --head {head.partition('+')[0]}" if head else "")
