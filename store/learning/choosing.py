"""Which head, model or built-in estimate predicts each property."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from unipoly.errors import UnipolyError
from unipoly.heads.kinds.registry import DEFAULT_HEAD, HEADS
from unipoly_store.learning import saved
from unipoly_store.learning.asked import Needs
from unipoly_store.learning.built_in import BUILT_IN, BuiltInEstimates, estimated_properties
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.defaults import default_head
from unipoly_store.learning.predictors import Columns, Finetuned, SavedHeads
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)


class Source(Protocol):
    """Predicts some properties. ``needs`` and the results have an item for each, in order."""

    properties: list[str]
    needs: list[Needs]
    uses_helpers: bool
    cards: Sequence[saved.HeadCard]  # Of the saved heads among its models.

    def __call__(self, candidates: Sequence[Candidate]) -> list[Columns]: ...


class Together:
    """Several sources as one, whose results are in the order of ``properties``."""

    def __init__(self, properties: list[str], sources: Sequence[Source]) -> None:
        self.properties, self._sources = properties, sources
        self.needs = [need for source in sources for need in source.needs]
        self.uses_helpers = any(source.uses_helpers for source in sources)
        self.cards: Sequence[saved.HeadCard] = [card for source in sources for card in source.cards]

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
    """The finetuned ``model``; or for each property its default head, or the one named, or else the estimate."""
    if evidence < 0:
        raise UnipolyError("--evidence is a number of polymers. Give 0 or more.")
    if model is not None:
        if head or evidence:
            raise UnipolyError(
                "--head and --evidence are for heads from 'train'. Leave them out, or leave out --model."
            )
        return Finetuned(state, Path(model).expanduser(), properties, device, workers)
    trained = [key.rpartition(":")[0] for key in state.catalog.heads]
    names = list(dict.fromkeys(_name(state, name) for name in properties))
    chosen = {name: card for name in dict.fromkeys(names or trained) if (card := _chosen_card(state, name, head))}
    names = names or list(chosen)
    if not names and head not in (None, BUILT_IN):
        raise UnipolyError(f"The store has no {head} head yet. {_train('NAME', head)}")
    names = names or list(estimated_properties())
    sources: list[Source] = []
    if cards := [_usable(state, card) for card in chosen.values()]:
        sources.append(SavedHeads(state, cards, evidence, device, workers))
    if untrained := [name for name in names if name not in chosen]:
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
            raise UnipolyError(f"There is no {head} head for {name}. {_others(state, name) or _train(name, head)}")
        if name not in estimated_properties():
            raise UnipolyError(f"There is no head for {name}, and {_offered()}. {_train(name, None)}")
    if head is None:
        lacking = "The store has no head" if state.catalog.active_space else f"There is no store at {state.path}"
        logger.info("%s, so built-in estimates stand in for %s. They use none of your data.", lacking, ", ".join(names))
    return BuiltInEstimates(names, workers)


def _chosen_card(state: State, name: str, head: str | None) -> saved.HeadCard | None:
    """The head of that name, or else the best of that kind. With no ``head``, the best of all."""
    keys = [key for key in state.catalog.heads if key.rpartition(":")[0] == name]
    if f"{name}:{head}" in keys:
        return saved.read_card(state, f"{name}:{head}")
    if not keys or head == BUILT_IN:
        return None
    cards = saved.read_cards(state, keys) if keys[1:] else []
    cards = cards or [saved.read_card(state, keys[-1])]  # It says what is damaged.
    if not (cards := [card for card in cards if head in (None, card.kind)]):
        return None
    return default_head(state, cards).card


def _others(state: State, name: str) -> str:
    heads = [key.rpartition(":")[2] for key in state.catalog.heads if key.rpartition(":")[0] == name]
    return f"It has {', '.join(heads)}." if heads else ""


def _usable(state: State, card: saved.HeadCard) -> saved.HeadCard:
    name, fix = card.property, _train(card.property, card.kind)
    if reason := saved.unusable(state, card):
        raise UnipolyError(f"The head for {name} cannot be used, as {reason} after it was trained. {fix}")
    if reason := saved.staleness(state, card):
        logger.warning("The head for %s is stale: %s after it was trained. %s", name, reason, fix)
    if not card.has_skill:
        logger.warning(saved.NO_SKILL, name)
    if card.where:
        logger.info("The head %s for %s learned only from measurements where %.200s", card.head, name, card.where)
    if card.reads_text():
        logger.info("The head for %s reads captions. For new polymers, go by its score on captions from SMILES.", name)
    return card


def _offered() -> str:
    return f"built-in estimates are of {', '.join(estimated_properties())}"


def _train(name: str, head: str | None) -> str:
    kind = (head or "").partition("+")[0]
    return f"Run: unipoly-store train --property {name}" + f" --head {kind}" * (kind in HEADS and kind != DEFAULT_HEAD)
