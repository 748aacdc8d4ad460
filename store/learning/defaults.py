"""Which of a property's heads predicts unless the user names one, and why."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from unipoly_store.learning import saved
from unipoly_store.storage.state import State

_NOT_OF_A_CANDIDATE = ("stored captions", "morgan")  # Scores of these inputs do not tell how a head will predict.


class Default(NamedTuple):
    """A property's default head."""

    card: saved.HeadCard
    why: str


def default_head(state: State, cards: Sequence[saved.HeadCard]) -> Default:
    """The best of one property's heads, which come oldest first.

    Scores are compared only among heads of the same labels, on a split and a scale that they share. Before that, a head
    gives way if it cannot be used, is stale, has no skill, or learned from fewer of the polymers.
    """
    if len(cards) == 1:
        return Default(cards[0], "its only head")
    merits: dict[str, Callable[[saved.HeadCard], Any]] = {
        "can be used": lambda card: not saved.unusable(state, card),
        "is not stale": lambda card: not saved.staleness(state, card),
        "has skill": lambda card: card.has_skill,
    }
    reasons = []
    for merit, measure in merits.items():
        if 0 < len(better := [card for card in cards if measure(card)]) < len(cards):
            reasons.append(f"{merit}, unlike {_names([card for card in cards if card not in better])}")
            cards = better
    widest = max(reversed(cards), key=lambda card: (card.polymers, card.rows))
    if others := [card for card in cards if card.data_version != widest.data_version]:
        tied = any((card.polymers, card.rows) == (widest.polymers, widest.rows) for card in others)
        ground = "is newer" if tied else f"learned from the most labels ({widest.rows:,})"
        reasons.append(f"{ground}; the scores of {_names(others)} are of other labels")
        cards = [card for card in cards if card not in others]
    best = Default(cards[0], "") if len(cards) == 1 else _best_scored(cards)
    return Default(best.card, "it " + ", and ".join(filter(None, [*reasons, best.why])))


def default_heads(state: State) -> dict[str, Default]:
    """By property, for each that has a head that can be read."""
    cards = saved.read_cards(state)
    return {
        name: state.cached(("default", name), partial(default_head, state, [c for c in cards if c.property == name]))
        for name in dict.fromkeys(card.property for card in cards)
    }


def _best_scored(cards: Sequence[saved.HeadCard]) -> Default:
    """By the MAE on the split and scale that most of them were scored on. A tie goes to the newest."""
    errors: dict[tuple[str, str | None, int], dict[str, float]] = {}
    for card in reversed(cards):
        own = [row for row in card.scores if row["n"] and row["inputs"] not in _NOT_OF_A_CANDIDATE]
        for row in (row for row in own if row["inputs"] == own[0]["inputs"]):
            errors.setdefault((row["split"], row["unit"], row["n"]), {})[card.head] = row["mae"]
    if not errors:
        return Default(cards[-1], "is the newest, and none was scored")
    (split, unit, _), by_name = max(errors.items(), key=lambda item: (len(item[1]), item[0][0] == "random"))
    best, *rest = sorted(by_name, key=by_name.__getitem__)
    beside = ", ".join(f"{by_name[name]:.4g} for {name}" for name in rest)
    figure = f"{by_name[best]:.4g} {unit or ''}".strip()
    reasons = [f"has the lowest MAE on the {split} split, {figure} against {beside}"] * bool(rest)
    if apart := [card for card in cards if card.head not in by_name]:
        reasons.append(f"was scored on the {split} split in a way that {_names(apart)} was not")
    return Default(next(card for card in cards if card.head == best), ", and ".join(reasons))


def _names(cards: Sequence[saved.HeadCard]) -> str:
    return ", ".join(card.head for card in cards)
